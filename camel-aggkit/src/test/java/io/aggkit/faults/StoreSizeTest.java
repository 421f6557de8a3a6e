package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.internal.input.Body;
import io.aggkit.internal.store.OnBothDatabases;
import io.aggkit.internal.store.TestStore;
import io.aggkit.internal.store.TestStore.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is no longer needed gives up its room. */
final class StoreSizeTest {
    private static final String SUMS = "group?by=key&select=sum(id) as total&completionSize=70&completionManual=true";
    private static final int CACHE_BYTES = 16 << 10;
    private static final int ROWS_PER_COMMIT = 100;

    @TempDir
    Path folder;

    private final SetClock clock = new SetClock();
    private int nextId;

    private Aggregation start(TestStore store, String definition) {
        return start(store, definition, Aggregation.USUAL_CACHE);
    }

    private Aggregation start(TestStore store, String definition, int cacheBytes) {
        Aggregation live = new Aggregation(store, "totals", definition, clock, cacheBytes);
        live.engine.attach((id, group) -> {});
        return live;
    }

    private void send(Aggregation live, int rows) {
        for (int i = 0; i < rows; i++) {
            live.engine.add(Body.of(Map.of("key", nextId % 10, "id", nextId++)));
            if (nextId % ROWS_PER_COMMIT == 0) {
                live.engine.tick();
            }
        }
    }

    /** The journal grows and is cut again, so sizes are compared at their peaks. */
    private long peakBytes(TestStore store, Aggregation live) {
        long peak = 0;
        for (int i = 0; i < 8; i++) {
            send(live, ROWS_PER_COMMIT);
            peak = Math.max(peak, store.bytes());
        }
        return peak;
    }

    @OnBothDatabases
    void aRunningStoreDoesNotGrowWithHistory(Kind kind) {
        TestStore store = kind.create(folder);
        try (Aggregation live = start(store, SUMS, CACHE_BYTES)) {
            long early = peakBytes(store, live);
            send(live, 20_000);
            assertThat(peakBytes(store, live)).isLessThan(3 * early);
        }
    }

    @OnBothDatabases
    void identitiesTakeRoomOnlyWhileTheyAreKept(Kind kind) {
        TestStore store = kind.create(folder);
        String definition = SUMS + "&messageId=id&idRetention=1h";
        try (Aggregation live = start(store, definition)) {
            send(live, 5000);
            live.engine.flush();
        }
        assertThat(store.bytes()).isBetween(5000 * 16L, 5000 * 40L);
        clock.advance(Duration.ofHours(2));
        start(store, definition).close();
        assertThat(store.bytes()).isLessThan(500);
    }

    @Test
    void theSqliteFileShrinksWhenGroupsClose() throws IOException {
        TestStore store = Kind.SQLITE.create(folder);
        Path file = Path.of(store.location(), "aggkit.db");
        String definition = "group?select=list(text) as texts&completionManual=true";
        start(store, definition).close();
        long empty = Files.size(file);
        try (Aggregation live = start(store, definition)) {
            live.send(Map.of("text", "x".repeat(500_000)));
        }
        assertThat(Files.size(file)).isGreaterThan(500_000);
        try (Aggregation live = start(store, definition)) {
            live.engine.flush();
        }
        assertThat(Files.size(file)).isEqualTo(empty);
    }
}
