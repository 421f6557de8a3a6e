package io.aggkit.internal.store;

import io.aggkit.internal.exec.Stopwatch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Items that do not depend on each other, written in shared commits and in order. Any thread may use it. */
public final class SharedWrites<T> {
    private final ReentrantLock lock = new ReentrantLock();
    private final GroupCommits commits;
    private List<T> gathered = new ArrayList<>();

    public SharedWrites(Consumer<List<T>> writer) {
        this.commits = new GroupCommits(lock, commit -> {
            List<T> items = gathered;
            gathered = new ArrayList<>();
            return () -> writer.accept(items);
        });
    }

    /** Nothing is written until somebody waits for the commit. */
    public GroupCommits.Commit add(T item) {
        lock.lock();
        try {
            gathered.add(item);
            return commits.join();
        } finally {
            lock.unlock();
        }
    }

    /** Returns when all items so far are written, or have failed, of which their senders hear. */
    public void settle() {
        try {
            commits.latest().await();
        } catch (StoreException e) {
            LoggerFactory.getLogger(SharedWrites.class).debug("An earlier commit has failed", e);
        }
    }

    public boolean isSettled() {
        return commits.latest().isDone();
    }

    public Stopwatch.Reading commitTimes() {
        return commits.times.read();
    }
}
