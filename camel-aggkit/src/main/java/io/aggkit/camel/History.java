package io.aggkit.camel;

import io.aggkit.operator.Plan;
import io.aggkit.operator.Run;
import io.aggkit.value.Batch;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What it takes to rebuild a run: a checkpoint, and the batches since. It is immutable; later ones share its parts. */
final class History {
    static final History NONE = new History(null, List.of(), null);

    private static final int FEWEST_ROWS_BETWEEN_CHECKPOINTS = 256;
    /** A checkpoint is due after a row for so many bytes of the last, which keeps the cost per row constant. */
    private static final int CHECKPOINT_BYTES_PER_ROW = 16;

    private final byte @Nullable [] checkpoint;
    private final List<Object> references;
    private final @Nullable Entry last;

    /** Not a record, whose equals and toString would recurse down the whole log. */
    private static final class Entry {
        final Batch batch;
        final @Nullable Entry previous;
        final long rowsSinceCheckpoint;

        Entry(Batch batch, @Nullable Entry previous) {
            this.batch = batch;
            this.previous = previous;
            this.rowsSinceCheckpoint =
                    Math.max(1, batch.size()) + (previous == null ? 0 : previous.rowsSinceCheckpoint);
        }
    }

    private History(byte @Nullable [] checkpoint, List<Object> references, @Nullable Entry last) {
        this.checkpoint = checkpoint;
        this.references = references;
        this.last = last;
    }

    static History from(byte[] checkpoint) {
        return new History(checkpoint, List.of(), null);
    }

    Run replay(Plan plan) {
        Run run = checkpoint == null ? plan.start() : plan.resume(new Decoder(checkpoint, references));
        Deque<Entry> oldestFirst = new ArrayDeque<>();
        for (Entry entry = last; entry != null; entry = entry.previous) {
            oldestFirst.push(entry);
        }
        for (Entry entry : oldestFirst) {
            // A batch is for one thread at a time, and other threads may replay it too.
            synchronized (entry) {
                run.add(entry.batch);
            }
        }
        return run;
    }

    /** @param writable whether the run can write a checkpoint; if not, the log keeps every batch */
    Recorder recorder(boolean writable) {
        long rowsBySize = checkpoint == null ? 0 : checkpoint.length / CHECKPOINT_BYTES_PER_ROW;
        return new Recorder(writable ? Math.max(FEWEST_ROWS_BETWEEN_CHECKPOINTS, rowsBySize) : Long.MAX_VALUE);
    }

    /** Makes the history that follows from one more message. */
    final class Recorder {
        private final long rowsUntilCheckpoint;
        private @Nullable Entry newest = last;

        private Recorder(long rowsUntilCheckpoint) {
            this.rowsUntilCheckpoint = rowsUntilCheckpoint;
        }

        /** Once a checkpoint is due nothing is logged, so a large file is not held. */
        void add(Batch batch) {
            if (!isCheckpointDue()) {
                newest = new Entry(batch, newest);
            }
        }

        private boolean isCheckpointDue() {
            return newest != null && newest.rowsSinceCheckpoint >= rowsUntilCheckpoint;
        }

        History finish(Run run) {
            if (!isCheckpointDue()) {
                return new History(checkpoint, references, newest);
            }
            List<Object> objects = new ArrayList<>();
            Encoder out = new Encoder(objects);
            run.write(out);
            return new History(out.toBytes(), objects, null);
        }
    }
}
