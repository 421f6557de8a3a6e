package io.aggkit.internal.store;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.CheckpointRule;
import io.aggkit.internal.codec.Decoder;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * State in memory, kept safe by a journal. A change is made in memory and recorded; whoever needs it to be safe waits
 * for its {@link Commit}. One of the waiting threads writes for all, so senders share commits. If a commit fails,
 * memory is ahead of the store: every change since fails too, and the state is loaded again when it is next used.
 */
public final class JournaledState<S extends JournaledState.State> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JournaledState.class);

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition written = lock.newCondition();
    private final @Nullable Journal journal;
    private final Supplier<S> empty;
    private final SnapshotRule rule;
    private @Nullable S state;
    private Commit gathering = new Commit();
    private Commit latest = new Commit();
    private @Nullable Commit failedInWriting;
    private boolean writing;
    private boolean closed;
    private long recordsSinceSnapshot;
    private long snapshotRefusedAt;
    private volatile @Nullable RuntimeException fault;

    public interface State {
        /** Takes in a stored record: one of a snapshot, or a change. */
        void apply(Decoder record);

        /** Gives records from which {@link #apply} makes this state again. */
        void snapshot(Consumer<byte[]> records);

        /** Follows the last stored record. */
        default void loaded() {}
    }

    /**
     * A snapshot is due after this many records or bytes, but not before the journal has grown by a part of the last
     * snapshot's size. That keeps the cost of a change flat, however large the state is.
     */
    public record SnapshotRule(long records, long bytes) {
        public static final SnapshotRule USUAL = new SnapshotRule(10_000, 4 << 20);
    }

    /** Changes that become safe together. */
    public final class Commit {
        private @Nullable Blocks records;
        private boolean withSnapshot;
        private volatile boolean done;
        private @Nullable RuntimeException failure;
        private boolean landed;

        public boolean isDone() {
            return done;
        }

        /** Whether it failed and, as the state that was loaded since shows, left nothing. Call it inside {@link #change}. */
        public boolean isLost() {
            return done && failure != null && !landed;
        }

        /** Returns when the changes are in the store, writing them if nobody else does. Do not call it inside {@link #change}. */
        public void await() {
            if (!done) {
                settle(this);
            }
            if (failure != null) {
                throw new StoreException(
                        failure.getMessage() + ". The change may not be stored: send it again", failure);
            }
        }

        private void end(@Nullable RuntimeException outcome) {
            failure = outcome;
            records = null;
            done = true;
        }

        /** The size of the changes, while they wait. */
        public long bytes() {
            Blocks waiting = records;
            return waiting == null ? 0 : waiting.bytes();
        }
    }

    /** @param journal null to keep the state in memory alone */
    public JournaledState(@Nullable Journal journal, Supplier<S> empty, SnapshotRule rule) {
        this.journal = journal;
        this.empty = empty;
        this.rule = rule;
        latest.done = true;
    }

    public boolean isDurable() {
        return journal != null;
    }

    /** Why the store could not be used when it was last tried. */
    public Optional<RuntimeException> fault() {
        return Optional.ofNullable(fault);
    }

    /**
     * Reads or changes the state, alone. A change calls {@link #record} before it returns, and throws an exception only
     * if it changed nothing. An {@link Error} can strike anywhere, so after one the state is loaded again.
     */
    public <T> T change(Function<S, T> change) {
        lock.lock();
        try {
            while (state == null && writing) {
                written.awaitUninterruptibly();
            }
            if (closed) {
                throw new StoreException("The store is stopped", null);
            }
            return change.apply(state == null ? load() : state);
        } catch (Error e) {
            if (journal != null) {
                state = null;
                abandon(new StoreException("A change to " + journal + " was broken off by " + e, e));
            }
            throw e;
        } finally {
            lock.unlock();
        }
    }

    private S load() {
        S loading = empty.get();
        recordsSinceSnapshot = 0;
        try {
            if (journal != null) {
                journal.open(record -> {
                    loading.apply(record);
                    recordsSinceSnapshot++;
                });
            }
            if (journal != null && failedInWriting != null) {
                failedInWriting.landed = journal.hasFailedWrite();
                failedInWriting = null;
            }
            loading.loaded();
            state = loading;
        } catch (RuntimeException e) {
            fault = e;
            throw e;
        }
        fault = null;
        return loading;
    }

    /** Notes a change that was just made, inside {@link #change}. */
    public void record(byte[] record) {
        if (journal != null) {
            if (gathering.records == null) {
                gathering.records = new Blocks();
            }
            gathering.records.add(record);
            recordsSinceSnapshot++;
            latest = gathering;
        }
    }

    /** Has the next commit write a snapshot. Call it inside {@link #change}. */
    public void requestSnapshot() {
        if (journal != null) {
            gathering.withSnapshot = true;
            latest = gathering;
        }
    }

    /** The commit after which all changes so far are safe. Call it inside {@link #change}. */
    public Commit latest() {
        return latest;
    }

    private void settle(Commit commit) {
        lock.lock();
        try {
            while (writing && !commit.done) {
                written.awaitUninterruptibly();
            }
            if (!commit.done) {
                write(commit, Objects.requireNonNull(journal));
            }
        } finally {
            lock.unlock();
        }
    }

    /** Changes go on in memory while the database works. */
    private void write(Commit commit, Journal target) {
        gathering = new Commit();
        writing = true;
        RuntimeException failure = new StoreException("Writing " + target + " was broken off", null);
        try {
            Blocks snapshot = commit.withSnapshot || isSnapshotDue(commit, target)
                    ? snapshot(commit.withSnapshot && !closed)
                    : null;
            lock.unlock();
            try {
                if (snapshot == null) {
                    target.append(Objects.requireNonNullElseGet(commit.records, Blocks::new));
                } else {
                    target.replace(snapshot);
                }
            } finally {
                lock.lock();
            }
            failure = null;
        } catch (RuntimeException e) {
            failure = e;
        } finally {
            finish(commit, failure);
        }
    }

    private boolean isSnapshotDue(Commit commit, Journal target) {
        long journalBytes = target.bytesSinceSnapshot() + commit.bytes();
        return new CheckpointRule(recordsSinceSnapshot >= rule.records ? 0 : rule.bytes, 2)
                        .isDue(target.snapshotBytes(), journalBytes)
                && recordsSinceSnapshot >= 2 * snapshotRefusedAt;
    }

    /** Null if the state holds something that cannot be stored. The journal then goes on, and loses nothing. */
    private @Nullable Blocks snapshot(boolean required) {
        Blocks blocks = new Blocks();
        try {
            Objects.requireNonNull(state).snapshot(blocks::add);
        } catch (AggkitException e) {
            if (required) {
                throw e;
            }
            LOG.warn("{} gets no snapshot, so its journal grows: {}", journal, e.getMessage());
            snapshotRefusedAt = recordsSinceSnapshot;
            return null;
        }
        recordsSinceSnapshot = 0;
        snapshotRefusedAt = 0;
        return blocks;
    }

    private void finish(Commit commit, @Nullable RuntimeException failure) {
        commit.end(failure);
        if (failure != null) {
            failedInWriting = commit;
            abandon(failure);
        }
        fault = failure;
        writing = false;
        written.signalAll();
    }

    /** Memory is ahead of the store, so it goes, with every change that is not being written. */
    private void abandon(RuntimeException failure) {
        state = null;
        gathering.end(failure);
        latest = new Commit();
        latest.done = true;
        gathering = new Commit();
        written.signalAll();
    }

    /** Leaves a snapshot, so that the next start has no journal to go through, and gives up the name. */
    @Override
    public void close() {
        Commit last;
        lock.lock();
        try {
            if (closed) {
                return;
            }
            closed = true;
            if (state != null && recordsSinceSnapshot > 0) {
                requestSnapshot();
            }
            last = latest;
        } finally {
            lock.unlock();
        }
        try (Journal held = journal) {
            if (held != null) {
                last.await();
            }
        }
    }
}
