package io.aggkit.internal.store;

import io.aggkit.internal.exec.Stopwatch;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Changes gather while a commit is written, and then share the next. One of the threads that wait writes for all. */
public final class GroupCommits {
    public final Stopwatch times = new Stopwatch();

    private final ReentrantLock lock;
    private final Condition written;
    private final Writer writer;
    private Commit gathering = new Commit();
    private volatile Commit latest = new Commit();
    private boolean writing;

    /** Its methods are called with the lock. */
    public interface Writer {
        /** False to have the next commit wait for a {@link #signal}. */
        default boolean isReady() {
            return true;
        }

        /** Takes what has gathered, and gives the work of writing it, which runs without the lock. */
        Runnable seal(Commit commit);

        default void ended(@Nullable RuntimeException failure) {}
    }

    /** What a failed commit has left in the store. */
    public enum Outcome {
        LOST,
        LANDED,
        UNKNOWN
    }

    /** Changes that become safe together. */
    public final class Commit {
        private volatile boolean done;
        private @Nullable RuntimeException failure;
        private Outcome outcome = Outcome.LOST;

        public boolean isDone() {
            return done;
        }

        /** Whether it failed, and as the store has shown since, in this way. Call it with the lock. */
        public boolean hasFailed(Outcome how) {
            return done && failure != null && outcome == how;
        }

        public void turnedOut(Outcome how) {
            outcome = how;
        }

        /** Returns when the changes are in the store, writing them if nobody else does. Do not call it with the lock. */
        public void await() {
            if (!done) {
                settle(this);
            }
            if (failure != null) {
                throw new StoreException(
                        failure.getMessage() + ". The change may not be stored: send it again", failure);
            }
        }

        private void end(@Nullable RuntimeException why) {
            failure = why;
            done = true;
        }
    }

    /** @param lock guards the changes, and is held for all calls but {@link Commit#await} */
    public GroupCommits(ReentrantLock lock, Writer writer) {
        this.lock = lock;
        this.written = lock.newCondition();
        this.writer = writer;
        latest.done = true;
    }

    /** Notes that there is a change, and gives its commit. */
    public Commit join() {
        latest = gathering;
        return gathering;
    }

    /** The commit after which all changes so far are safe. */
    public Commit latest() {
        return latest;
    }

    public boolean isWriting() {
        return writing;
    }

    /** Gives up the lock until a commit has ended, or {@link #signal} is called. */
    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    public void awaitChange() {
        written.awaitUninterruptibly();
    }

    public void signal() {
        written.signalAll();
    }

    /** Fails the changes that are not being written. */
    public void abandon(RuntimeException failure) {
        gathering.end(failure);
        gathering = new Commit();
        Commit none = new Commit();
        none.done = true;
        latest = none;
        written.signalAll();
    }

    private void settle(Commit commit) {
        lock.lock();
        try {
            while (!commit.done && (writing || !writer.isReady())) {
                awaitChange();
            }
            if (!commit.done) {
                write(commit);
            }
        } finally {
            lock.unlock();
        }
    }

    private void write(Commit commit) {
        gathering = new Commit();
        writing = true;
        RuntimeException failure = null;
        boolean ended = false;
        try {
            Runnable work = writer.seal(commit);
            lock.unlock();
            try {
                long began = System.nanoTime();
                work.run();
                times.stop(began);
            } finally {
                lock.lock();
            }
            ended = true;
        } catch (RuntimeException e) {
            failure = e;
        } finally {
            failure = ended || failure != null ? failure : new StoreException("A commit was broken off", null);
            commit.end(failure);
            writing = false;
            written.signalAll();
            writer.ended(failure);
        }
    }
}
