package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.aggkit.internal.input.Body;
import io.aggkit.internal.store.TestStore.Kind;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An {@link Error} strikes at each point of a message at which foreign code runs. */
final class ErrorTest {
    private static final String DEFINITION =
            "group?by=key&select=count(*) as n, list(id) as ids, last(note) as note&messageId=id&maxAge=1h";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"", "&batch=true"})
    void theRetryCountsOnce(String batch) {
        try (Aggregation live = new Aggregation(Kind.SQLITE.create(folder), DEFINITION + batch)) {
            int strikes = 0;
            for (boolean struck = true; struck; strikes++) {
                AtomicInteger calls = new AtomicInteger(strikes + 1);
                // Its items are read when it is looked into, compared and stored.
                List<Integer> note = new AbstractList<>() {
                    @Override
                    public Integer get(int index) {
                        return index;
                    }

                    @Override
                    public int size() {
                        if (calls.decrementAndGet() == 0) {
                            throw new OutOfMemoryError("On purpose");
                        }
                        return 1;
                    }
                };
                Map<String, ?> row = Map.of("key", "a", "id", strikes, "note", note);
                Body message = Body.of(batch.isEmpty() ? row : List.of(row));
                struck = catchThrowable(() -> live.engine.add(message).await()) instanceof OutOfMemoryError;
                calls.set(-1);
                live.engine.add(message).await();
            }
            assertThat(strikes).isGreaterThan(4);
            assertThat(live.drainRows())
                    .containsExactly(Map.of(
                            "key",
                            "a",
                            "n",
                            (long) strikes,
                            "ids",
                            IntStream.range(0, strikes).boxed().toList(),
                            "note",
                            List.of(0)));
        }
    }
}
