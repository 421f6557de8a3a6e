package io.aggkit.internal.store.pages;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.exec.Stopwatch;
import io.aggkit.internal.state.MemoryStore;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.state.StateStore;
import io.aggkit.internal.store.GroupCommits;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.store.StoredName;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * State over the entries of a name, kept safe by its journal. A change is made on the heap; whoever needs it to be safe
 * waits for its commit. If a commit fails, the heap is ahead of the store: every change since fails too, and the state
 * is read again when it is next used.
 */
public final class JournaledState<S extends JournaledState.State> implements AutoCloseable {
    private final ReentrantLock lock = new ReentrantLock();
    private final GroupCommits commits = new GroupCommits(lock, new Committer());
    private final @Nullable Journal journal;
    private final StateCache cache;
    private final Loader<S> loader;
    private final boolean writes;
    private volatile @Nullable PagedStore store;
    private volatile @Nullable S state;
    private volatile @Nullable RuntimeException fault;
    private @Nullable Runnable settleFailedCommit;
    private volatile boolean closed;

    public interface State {
        /** Gives back the room that it has taken. */
        default void release() {}
    }

    public interface Loader<S> {
        /** @param formatOne passes on the records of a name that has that format, and so no entries yet; else null */
        S load(StateStore store, @Nullable Consumer<Consumer<Decoder>> formatOne);
    }

    /** @param name null to keep the state on the heap alone */
    public JournaledState(@Nullable StoredName name, StateCache cache, Loader<S> loader) {
        this(name, cache, loader, true);
    }

    private JournaledState(@Nullable StoredName name, StateCache cache, Loader<S> loader, boolean writes) {
        this.journal = name == null ? null : new Journal(name, writes);
        this.cache = cache;
        this.loader = loader;
        this.writes = writes;
    }

    /** Reads the state as it is stored. It writes nothing, and works while another process has the name. */
    public static <S extends JournaledState.State, T> T peek(
            StoredName name, StateCache cache, Loader<S> loader, Function<S, T> reader) {
        while (true) {
            StoredName.Head before = name.head();
            try (JournaledState<S> stored = new JournaledState<>(name, cache, loader, false)) {
                return stored.change(reader);
            } catch (StoreException e) {
                // What a checkpoint has deleted meanwhile looks like damage.
                if (name.head().checkpoints() == before.checkpoints()) {
                    throw e;
                }
            }
        }
    }

    /** Why the store could not be used when it was last tried. */
    public Optional<RuntimeException> fault() {
        return Optional.ofNullable(fault);
    }

    public boolean isClosed() {
        return closed;
    }

    /** The state, for what any thread may read of it. Null while it is not loaded. */
    public @Nullable S loaded() {
        return state;
    }

    /** Reads or changes the state, alone. An {@link Error} can strike anywhere, so after one the state is read again. */
    public <T> T change(Function<S, T> change) {
        lock.lock();
        try {
            while (hasToWait()) {
                commits.awaitChange();
            }
            if (closed) {
                throw new StoreException("The store is stopped", null);
            }
            S current = state;
            return apply(change, current != null ? current : load());
        } finally {
            lock.unlock();
        }
    }

    private <T> T apply(Function<S, T> change, S current) {
        try {
            return change.apply(current);
        } catch (StoreException | Error e) {
            if (store != null) {
                drop(e instanceof StoreException own ? own : new StoreException("A change was broken off by " + e, e));
            }
            throw e;
        }
    }

    private boolean hasToWait() {
        PagedStore current = store;
        if (current != null && !current.isCurrent()) {
            drop(new StoreException("The store has lost a checkpoint, as after a failover", null));
            return commits.isWriting();
        }
        return current == null ? commits.isWriting() : current.isFull();
    }

    private S load() {
        if (journal == null) {
            S made = loader.load(new MemoryStore(), null);
            state = made;
            return made;
        }
        try {
            Upkeep upkeep = new Upkeep();
            PagedStore opened = new PagedStore(journal, cache, writes, lock, upkeep, this::noteChange);
            upkeep.own = opened;
            store = opened;
            Consumer<Consumer<Decoder>> records =
                    reader -> journal.name.replay(opened.head, block -> block.forEachRecord(reader));
            S made = loader.load(opened, opened.head.format() == 1 ? records : null);
            state = made;
            fault = null;
            if (writes) {
                opened.beginUpkeep();
            }
            return made;
        } catch (RuntimeException | Error e) {
            drop(
                    e instanceof RuntimeException own
                            ? own
                            : new StoreException("Reading " + journal.name + " was broken off by " + e, e));
            if (writes && journal.name.database().isServer()) {
                // Another replica may be able to use it.
                journal.release();
            }
            throw e;
        } finally {
            if (settleFailedCommit != null) {
                settleFailedCommit.run();
            }
        }
    }

    private void noteChange() {
        if (writes) {
            commits.join();
        }
    }

    private void drop(RuntimeException failure) {
        forget();
        commits.abandon(failure);
        fault = failure;
    }

    private void forget() {
        S current = state;
        PagedStore opened = store;
        state = null;
        store = null;
        if (opened != null) {
            opened.drop();
        }
        if (current != null) {
            current.release();
        }
    }

    private final class Upkeep implements Checkpoints.Listener {
        @Nullable
        PagedStore own;

        @Override
        public void progressed() {
            commits.signal();
        }

        @Override
        public void failed(RuntimeException failure) {
            if (own != null && own.equals(store)) {
                drop(failure);
            }
        }
    }

    private final class Committer implements GroupCommits.Writer {
        private @Nullable PagedStore sealed;
        private GroupCommits.@Nullable Commit commit;

        @Override
        public boolean isReady() {
            PagedStore current = store;
            return current == null || !current.holdsUpCommit();
        }

        @Override
        public Runnable seal(GroupCommits.Commit next) {
            PagedStore current = Objects.requireNonNull(store);
            sealed = current;
            commit = next;
            return current.seal();
        }

        @Override
        public void ended(@Nullable RuntimeException failure) {
            Journal.Step step = Objects.requireNonNull(sealed).lastStep();
            GroupCommits.Commit ended = Objects.requireNonNull(commit);
            sealed = null;
            if (failure != null) {
                settleFailedCommit = () -> ended.turnedOut(step == null ? GroupCommits.Outcome.LOST : step.outcome);
                settleFailedCommit.run();
                drop(failure);
            }
        }
    }

    /** The commit after which all changes so far are safe. Call it inside {@link #change}. */
    public GroupCommits.Commit latest() {
        return commits.latest();
    }

    public Stopwatch.Reading commitTimes() {
        return commits.times.read();
    }

    /** The size of the changes that wait for a commit. Call it inside {@link #change}. */
    public long gatheredBytes() {
        PagedStore current = store;
        return current == null ? 0 : current.gatheredBytes();
    }

    /** Has the commit of the changes so far delete this block of the inbox. Call it inside {@link #change}. */
    public void takeFromInbox(long block) {
        Objects.requireNonNull(store).takeFromInbox(block);
    }

    /** Has the next commit leave no journal. Call it inside {@link #change}. */
    public void requestCheckpoint() {
        PagedStore current = store;
        if (current != null) {
            current.requestCheckpoint();
        }
    }

    /** Whether {@link #keepUp} has something to do. Any thread may ask. */
    public boolean needsUpkeep() {
        PagedStore current = store;
        return journal != null
                && (current == null || !commits.latest().isDone() || !journal.isHeld() || current.takesTooMuch());
    }

    /** Commits what nobody waits for, gives back room that other names need, and notices a lost name. */
    public void keepUp() {
        change(current -> {
                    PagedStore opened = store;
                    if (journal != null && opened != null && !journal.isHeld()) {
                        journal.hold();
                    } else if (opened != null && opened.takesTooMuch()) {
                        noteChange();
                    }
                    return latest();
                })
                .await();
    }

    /** Leaves a checkpoint, so that the next start has no journal to go through, and gives up the name. */
    @Override
    public void close() {
        PagedStore last;
        lock.lock();
        try {
            last = closed || !writes ? null : store;
            closed = true;
            if (last != null) {
                last.stopMerging();
                if (last.canShrink()
                        && last.isCurrent()
                        && Objects.requireNonNull(journal).isHeld()) {
                    last.requestCheckpoint();
                }
            }
        } finally {
            lock.unlock();
        }
        try {
            if (last != null) {
                commits.latest().await();
            }
        } finally {
            release(last);
        }
    }

    private void release(@Nullable PagedStore last) {
        lock.lock();
        try {
            while (last != null && !last.isIdle()) {
                commits.awaitChange();
            }
            forget();
            if (journal != null) {
                journal.close();
            }
        } finally {
            lock.unlock();
        }
    }
}
