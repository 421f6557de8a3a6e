package io.aggkit.internal.spill;

import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The threads of a run. */
public interface Workers {
    /** The caller alone. */
    Workers ONE = new Workers() {
        @Override
        public int threads() {
            return 1;
        }

        @Override
        public void forEach(int tasks, IntConsumer task) {
            for (int number = 0; number < tasks; number++) {
                task.accept(number);
            }
        }
    };

    int threads();

    /** Runs the tasks from 0 on, and waits for them. If some fail, it throws the fault of the first. */
    void forEach(int tasks, IntConsumer task);

    /** The result for each item, in their order. */
    default <T, R> List<R> map(List<T> items, Function<T, R> work) {
        AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
        forEach(items.size(), place -> results.set(place, work.apply(items.get(place))));
        return IntStream.range(0, items.size()).mapToObj(results::get).toList();
    }
}
