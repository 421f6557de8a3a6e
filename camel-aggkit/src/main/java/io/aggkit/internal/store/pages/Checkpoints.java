package io.aggkit.internal.store.pages;

import io.aggkit.internal.exec.Background;
import io.aggkit.internal.state.Expiry;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Turns changes into runs and merges those, on other threads, and lists each result in the manifest. */
final class Checkpoints {
    private static final int MOST_MERGES_AT_ONCE = 3;

    private final Journal journal;
    private final RunFiles files;
    private final Layers layers;
    private final Database database;
    private final ReentrantLock lock;
    private final Listener listener;
    private final long smallBytes;
    private final long cachedBytes;

    /** Keeps the manifest and {@link Layers#runs} in step. It comes before the name's lock. */
    private final ReentrantLock listing = new ReentrantLock();

    private final Set<Long> merging = new HashSet<>();
    private int merges;
    private final AtomicInteger jobs = new AtomicInteger();

    /** Whether unlisted layers are on their way to a run. */
    boolean isWriting;

    private volatile boolean stopping;
    volatile Expiry expiry = Expiry.NONE;

    /** Both methods are called with the name's lock. */
    interface Listener {
        void progressed();

        void failed(RuntimeException failure);
    }

    private static final class Stopped extends RuntimeException {}

    /** @param lock the name's, which is held for all calls but {@link #write} and {@link #inBackground} */
    Checkpoints(
            Journal journal, RunFiles files, Layers layers, StateCache cache, ReentrantLock lock, Listener listener) {
        this.journal = journal;
        this.files = files;
        this.layers = layers;
        this.database = journal.name.database();
        this.lock = lock;
        this.listener = listener;
        this.smallBytes = cache.changed.bytes / 4;
        this.cachedBytes = cache.pages.bytes / 4;
    }

    /** Whether all runs are written anew with each checkpoint, which leaves nothing that has expired. */
    boolean isSmall() {
        return Layers.bytesOf(layers.runs) <= smallBytes;
    }

    boolean isIdle() {
        return jobs.get() == 0;
    }

    /** Merges end early. What they leave is deleted after the next start. */
    void stop() {
        stopping = true;
    }

    void inBackground(Runnable job) {
        jobs.incrementAndGet();
        Background.run(() -> {
            RuntimeException failure = null;
            try {
                job.run();
            } catch (Stopped e) {
                failure = null;
            } catch (RuntimeException | Error e) {
                failure = e instanceof StoreException own
                        ? own
                        : new StoreException("Writing " + journal.name + " was broken off by " + e, e);
            }
            lock.lock();
            try {
                jobs.decrementAndGet();
                if (failure != null) {
                    listener.failed(failure);
                }
                listener.progressed();
            } finally {
                lock.unlock();
            }
        });
    }

    private <T> T locked(Supplier<T> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    /** Pages that an earlier session wrote, and no manifest lists, may be lost. */
    private Runnable sameSession() {
        journal.hold();
        long session = database.session();
        return () -> {
            if (database.session() != session) {
                throw new StoreException(
                        "The connection to " + database + " broke while " + Values.quote(journal.name.name())
                                + " was written",
                        null);
            }
        };
    }

    /**
     * Writes the oldest unlisted layers as a run. Call it without the lock, and for one list at a time.
     *
     * @param step makes the commit, of the work that lists the run
     * @param firstBlock where the journal begins after it
     */
    void write(List<Object> unlisted, Function<Runnable, Journal.Step> step, LongSupplier firstBlock) {
        List<SortedRun> older = locked(() -> reserve(merges == 0 && isSmall() ? layers.runs : List.of()));
        replace(
                unlisted,
                older,
                older.size() == layers.runs.size(),
                sameSession(),
                work -> step.apply(() -> {
                    work.run();
                    journal.name.beginAt(firstBlock.getAsLong());
                }));
    }

    private List<SortedRun> reserve(List<SortedRun> runs) {
        runs.forEach(run -> merging.add(run.id()));
        return List.copyOf(runs);
    }

    /** Begins the merges that are due. */
    void mergeDue() {
        while (!stopping && merges < MOST_MERGES_AT_ONCE) {
            List<SortedRun> due = reserve(Tiers.due(layers.runs, run -> !merging.contains(run.id())));
            if (due.isEmpty()) {
                return;
            }
            boolean isOldest = due.get(due.size() - 1).id()
                    == layers.runs.get(layers.runs.size() - 1).id();
            merges++;
            inBackground(() -> merge(due, isOldest));
        }
    }

    private void merge(List<SortedRun> due, boolean isOldest) {
        Runnable sameSession = sameSession();
        Runnable goOn = () -> {
            sameSession.run();
            if (stopping) {
                throw new Stopped();
            }
        };
        replace(List.of(), due, isOldest, goOn, Journal.Step::checkpoint);
    }

    private void replace(
            List<Object> unlisted,
            List<SortedRun> listed,
            boolean isOldest,
            Runnable goOn,
            Function<Runnable, Journal.Step> step) {
        List<Object> inputs = Layers.joined(unlisted, listed);
        List<SortedRun> replaced = inputs.stream()
                .filter(SortedRun.class::isInstance)
                .map(SortedRun.class::cast)
                .toList();
        List<SortedRun> made =
                files.merge(layers.entriesOf(inputs), isOldest, expiry, Layers.bytesOf(replaced) < cachedBytes, goOn);
        listing.lock();
        try {
            List<SortedRun> runs = new ArrayList<>(layers.runs);
            int place = listed.isEmpty()
                    ? 0
                    : runs.stream()
                            .map(SortedRun::id)
                            .toList()
                            .indexOf(listed.get(0).id());
            runs.subList(place, place + listed.size()).clear();
            runs.addAll(place, made);
            journal.write(step.apply(() -> {
                goOn.run();
                files.requireTenure();
                files.writeManifest(journal.checkpoints() + 1, runs);
            }));
            locked(() -> {
                layers.runs = List.copyOf(runs);
                layers.unlisted = List.copyOf(layers.unlisted.subList(0, layers.unlisted.size() - unlisted.size()));
                listed.forEach(run -> merging.remove(run.id()));
                merges -= unlisted.isEmpty() ? 1 : 0;
                isWriting &= unlisted.isEmpty();
                delete(replaced);
                mergeDue();
                listener.progressed();
                return runs;
            });
        } finally {
            listing.unlock();
        }
    }

    /** Small runs go also at a stop. */
    void delete(List<SortedRun> runs) {
        if (!runs.isEmpty()) {
            inBackground(() -> runs.forEach(run -> {
                files.reader.forget(run);
                files.delete(run.id(), run.id() + 1, () -> !stopping || run.bytes() <= 8 * smallBytes);
            }));
        }
    }

    /**
     * Deletes the runs that a process wrote or replaced before it ended, and that the manifest does not list. Those that
     * a migration has spilled since are not listed either, but have later numbers.
     */
    void deleteUnlisted() {
        long last = files.lastIdFound();
        long[] kept = LongStream.concat(layers.runs.stream().mapToLong(SortedRun::id), LongStream.of(0, last + 1))
                .sorted()
                .toArray();
        if (last > layers.runs.size()) {
            inBackground(() -> {
                for (int place = 1; place < kept.length; place++) {
                    files.delete(kept[place - 1] + 1, kept[place], () -> !stopping);
                }
            });
        }
    }
}
