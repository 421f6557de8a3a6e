package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.faults.Aggregation.Delivery;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.store.OnBothDatabases;
import io.aggkit.internal.store.TestStore;
import io.aggkit.internal.store.TestStore.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every version goes on from a store of each format as if it had never stopped. */
final class FormatOneTest {
    private static final int LAST_ROW = 30;

    @TempDir
    Path folder;

    private TestStore fixture(Kind kind, int format) throws IOException {
        TestStore store = kind.create(folder);
        try (InputStream script = getClass().getResourceAsStream("format-" + format + ".sql")) {
            store.execute(new String(script.readAllBytes(), StandardCharsets.UTF_8));
        }
        return store;
    }

    /** Sends all the stored rows again, and some new ones. */
    private static List<Delivery> continued(TestStore store, String name) {
        SetClock clock = new SetClock();
        clock.advance(FormatOneHistory.AGE);
        try (Aggregation live = FormatOneHistory.open(store, name, clock)) {
            FormatOneHistory.send(live, 0, LAST_ROW);
            assertThat(live.engine.status().duplicates()).isEqualTo(FormatOneHistory.ROWS);
            return live.drain();
        }
    }

    private static List<FinishedGroup> uninterrupted(String name) {
        SetClock clock = new SetClock();
        try (Aggregation live = FormatOneHistory.open(null, name, clock)) {
            FormatOneHistory.beforeTheSnapshot(live);
            FormatOneHistory.afterTheSnapshot(live, clock);
            FormatOneHistory.send(live, FormatOneHistory.ROWS, LAST_ROW);
            return live.drain().stream().map(Delivery::group).toList();
        }
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, 1", "POSTGRES, 1", "SQLITE, 2", "POSTGRES, 2"})
    void itGivesWhatAnUninterruptedRunGives(Kind kind, int format) throws IOException {
        TestStore store = fixture(kind, format);
        for (String name : FormatOneHistory.DEFINITIONS.keySet()) {
            assertThat(continued(store, name))
                    .as(name)
                    .extracting(Delivery::group)
                    .isNotEmpty()
                    .isEqualTo(uninterrupted(name));
        }
    }

    @OnBothDatabases
    void itKeepsItsMessageIdsAndTotals(Kind kind) throws IOException {
        List<Delivery> deliveries = continued(fixture(kind, 1), "aggregates");
        assertThat(deliveries.get(0).id()).isEqualTo("aggregates-33cddb5e-d9d8-4fb2-918d-94a9273363de-1");
        assertThat(deliveries)
                .map(delivery -> (BigDecimal) ((Map<?, ?>) delivery.group().row()).get("total"))
                .usingElementComparator(BigDecimal::compareTo)
                .containsExactly(
                        new BigDecimal("30.6"),
                        new BigDecimal("30.6"),
                        new BigDecimal("0.1"),
                        new BigDecimal("28.6"),
                        new BigDecimal("17.3"),
                        new BigDecimal("15.2"));
    }

    @Test
    void aDefinitionCanChangeWithTheFormat() throws IOException {
        SetClock clock = new SetClock();
        clock.advance(FormatOneHistory.AGE);
        String changed = "pivot?by=SHOP as place&on=item&select=sum(amount)&messageId=id&completionTimeout=1h";
        try (Aggregation live =
                new Aggregation(fixture(Kind.SQLITE, 1), "pivot", changed, clock, Aggregation.TINY_CACHE)) {
            FormatOneHistory.send(live, 0, FormatOneHistory.ROWS);
            assertThat(live.drainRows()).last().asString().startsWith("{place=");
            assertThat(live.engine.status().rowsIn()).isZero();
        }
    }
}
