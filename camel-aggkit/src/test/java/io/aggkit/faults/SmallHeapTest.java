package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.internal.input.Body;
import io.aggkit.internal.store.TestStore;
import io.aggkit.internal.value.Unavailable;
import io.aggkit.testing.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Processes whose state is larger than their heap. */
final class SmallHeapTest {
    private static final String SUMS =
            "group?by=k&select=sum(v) as v, last(note) as note&batch=true&messageId=k&completionManual=true";
    private static final int GROUPS = 300_000;

    @TempDir
    Path folder;

    /** Takes a folder, or nothing for memory. Prints how many rows were taken, and how many groups came out. */
    public static void main(String[] arguments) {
        TestStore store = arguments.length == 0 ? null : new TestStore(arguments[0]);
        try (Aggregation live = new Aggregation(store, SUMS)) {
            AtomicInteger groups = new AtomicInteger();
            live.engine.attach((id, group) -> groups.incrementAndGet());
            try {
                // On disk they are one message.
                int rowsPerMessage = store == null ? 500 : GROUPS;
                for (int from = 0; from < GROUPS; from += rowsPerMessage) {
                    Stream<?> rows = IntStream.range(from, from + rowsPerMessage)
                            .mapToObj(k -> Map.of("k", k, "v", 1, "note", "n".repeat(100)));
                    live.engine.add(Body.of(rows.iterator())).await();
                }
            } catch (Unavailable e) {
                System.out.println(e.getMessage());
            }
            live.engine.flush();
            System.out.println(live.engine.status().rowsIn() + " " + groups);
        }
    }

    private static List<String> run(String... arguments) {
        try (ChildJvm child =
                ChildJvm.start(List.of("-Xmx64m", "-XX:+ExitOnOutOfMemoryError"), SmallHeapTest.class, arguments)) {
            assertThat(child.awaitExit())
                    .as(() -> String.join("\n", child.lines()))
                    .isZero();
            return child.lines();
        }
    }

    @Test
    void onDiskAllFit() {
        assertThat(run(folder.toString())).endsWith(GROUPS + " " + GROUPS);
    }

    @Test
    void inMemoryRowsAreRefusedBeforeTheHeapIsFullAndNoneIsLost() {
        List<String> lines = run();
        assertThat(lines).anyMatch(line -> line.contains("nearly filled the heap"));
        assertThat(lines.get(lines.size() - 1)).matches("(\\d{5,}) \\1");
    }
}
