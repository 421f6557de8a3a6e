package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.SpillFile;
import io.aggkit.internal.spill.Workspace;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The batches of a whole input, which are passed on at the end with more of their slots filled. */
final class HeldRows {
    private final Workspace space;
    private final SpillFile file;
    private final BatchStore batches;
    private int passed;

    HeldRows(Workspace space) {
        space.ledger();
        this.space = space;
        this.file = space.newFile();
        this.batches = new BatchStore(space, file);
    }

    /** @param batch {@linkplain Batch#detached detached} */
    void add(Batch batch) {
        batches.add(batch);
    }

    /** Passes on some batches, and tells whether there are more. Any thread may be asked to fill one, given the rows before it. */
    boolean passMore(BiFunction<Batch, Long, Batch> fill, Sink next) {
        int count = Math.min(batches.size() - passed, 4 * space.workers().threads());
        List<Integer> blocks = IntStream.range(passed, passed + count).boxed().toList();
        passed += count;
        space.workers()
                .map(blocks, block -> next.tryAhead(fill.apply(batches.take(block), batches.startOf(block))))
                .forEach(Runnable::run);
        if (passed == batches.size()) {
            batches.clear();
            file.close();
        }
        return passed < batches.size();
    }
}
