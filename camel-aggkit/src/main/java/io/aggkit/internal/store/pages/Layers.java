package io.aggkit.internal.store.pages;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.state.Memtable;
import io.aggkit.internal.state.SortedEntries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one name in layers, the newest first: changes that gather for a commit, those in the journal, those on
 * their way to a run, and the runs. It is used under its name's lock.
 */
final class Layers {
    Memtable gathering = new Memtable();
    Memtable journaled = new Memtable();

    /** The runs of the change that is under way. */
    List<SortedRun> spilled = List.of();

    /** Tables and runs that no manifest lists yet. */
    List<Object> unlisted = List.of();

    volatile List<SortedRun> runs;

    private final RunReader reader;

    Layers(RunReader reader, List<SortedRun> runs) {
        this.reader = reader;
        this.runs = runs;
    }

    static <T> List<T> joined(List<? extends T> first, List<? extends T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    static long bytesOf(List<SortedRun> runs) {
        return runs.stream().mapToLong(SortedRun::bytes).sum();
    }

    private List<Object> all() {
        List<Object> all = new ArrayList<>(spilled);
        all.add(gathering);
        all.add(journaled);
        all.addAll(unlisted);
        all.addAll(runs);
        return all;
    }

    List<SortedEntries> entriesOf(List<?> layers) {
        return layers.stream()
                .map(layer -> layer instanceof SortedRun run ? reader.entriesOf(run) : (SortedEntries) layer)
                .toList();
    }

    StoredValue get(byte[] key) {
        StoredValue value = find(spilled, key);
        value = value != null ? value : gathering.get(key);
        value = value != null ? value : journaled.get(key);
        value = value != null ? value : find(unlisted, key);
        value = value != null ? value : find(runs, key);
        return value != null ? value : StoredValue.GONE;
    }

    private @Nullable StoredValue find(List<?> layers, byte[] key) {
        long hash = layers.isEmpty() ? 0 : Digests.of(key);
        for (int age = 0; age < layers.size(); age++) {
            StoredValue value = layers.get(age) instanceof SortedRun run
                    ? reader.find(run, key, hash)
                    : ((Memtable) layers.get(age)).get(key);
            if (value != null) {
                return value;
            }
        }
        return null;
    }

    void getAll(List<byte[]> keys, Memtable found) {
        List<byte[]> left = new ArrayList<>(keys);
        for (Object layer : all()) {
            if (layer instanceof SortedRun run) {
                left = reader.findAll(run, left, found);
            } else {
                left.removeIf(key -> {
                    StoredValue value = ((Memtable) layer).get(key);
                    if (value != null) {
                        found.put(key, value);
                    }
                    return value != null;
                });
            }
        }
        left.forEach(key -> found.put(key, StoredValue.GONE));
    }

    List<Map.Entry<byte[], byte[]>> scan(byte[] from, int most) {
        return new MergedCursor(entriesOf(all()), from).take(Space.of(from), most);
    }

    /** Gives the changes that have gathered, which from now on count as journaled. */
    Memtable seal() {
        Memtable sealed = gathering;
        gathering = new Memtable();
        sealed.forEach(journaled::put);
        return sealed;
    }

    /** Ends the changes to what is journaled, so that another thread can write it to a run. */
    void freeze() {
        unlisted = joined(List.of(journaled), unlisted);
        journaled = new Memtable();
    }
}
