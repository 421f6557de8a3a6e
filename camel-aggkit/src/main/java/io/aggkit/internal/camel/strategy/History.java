package io.aggkit.internal.camel.strategy;

import io.aggkit.internal.codec.CheckpointRule;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.stage.Run;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What it takes to rebuild a run: a checkpoint, and the batches since. It is immutable; later ones share its parts. */
final class History {
    static final History NONE = new History(null, List.of(), null);

    /** The log counts in rows. */
    private static final CheckpointRule RULE = new CheckpointRule(256, 16);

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
        return new Recorder(writable);
    }

    /** Makes the history that follows from one more message. */
    final class Recorder {
        private final boolean writable;
        private @Nullable Entry newest = last;

        private Recorder(boolean writable) {
            this.writable = writable;
        }

        /** Once a checkpoint is due nothing is logged, so a large file is not held. */
        void add(Batch batch) {
            if (!isCheckpointDue()) {
                newest = new Entry(batch, newest);
            }
        }

        private boolean isCheckpointDue() {
            return writable
                    && newest != null
                    && RULE.isDue(checkpoint == null ? 0 : checkpoint.length, newest.rowsSinceCheckpoint);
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
