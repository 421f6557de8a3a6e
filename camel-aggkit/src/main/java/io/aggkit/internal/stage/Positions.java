package io.aggkit.internal.stage;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The state of the functions that look back in a partition: it fills their slots, batch after batch. */
public final class Positions implements Stage.State {
    private final List<Call> calls;
    private final List<Item> partitionBy;
    private final Conventions conventions;
    private final Consumer<Batch> next;
    /** With {@code ntile}, the batches that wait until the size of each partition is known. */
    private final @Nullable BatchStore counted;

    private int passed;

    private KeyTable table;
    private List<Tracker> trackers;

    // By partition
    private final LongArrayList rowsSeen = new LongArrayList();
    private final LongArrayList rowsInAll = new LongArrayList();
    private final List<StoredKey> storedKeys = new ArrayList<>();

    private @Nullable Store store;
    private List<String> callNames = List.of();
    /** What takes back the rows since {@link #mark}; null without one. */
    private @Nullable List<Runnable> undo;

    /** Keeps partitions between batches, in place of the heap. */
    public interface Store {
        void fetch(Supplier<List<StoredKey>> partitions);

        @Nullable
        Decoder get(StoredKey partition);

        void put(StoredKey partition, Consumer<Encoder> content);
    }

    /**
     * @param lagged what it passes on from an earlier row, if it does
     * @param needsCount whether it has to know how many rows a partition has in all
     */
    public record Call(
            String canonical,
            int slot,
            Supplier<Tracker> trackers,
            @Nullable Expr lagged,
            boolean needsCount) {}

    Positions(
            List<Call> calls, List<Item> partitionBy, Conventions conventions, Workspace space, Consumer<Batch> next) {
        this.next = next;
        this.counted = needWholeInput(calls) ? new BatchStore(space, space.newFile()) : null;
        this.calls = calls;
        this.partitionBy = partitionBy;
        this.conventions = conventions;
        this.table = new KeyTable(partitionBy.size(), conventions);
        this.trackers = newTrackers();
    }

    private List<Tracker> newTrackers() {
        return calls.stream().map(call -> call.trackers.get()).toList();
    }

    public static boolean needWholeInput(List<Call> calls) {
        return calls.stream().anyMatch(Call::needsCount);
    }

    public List<Call> calls() {
        return calls;
    }

    /** @param names by which the calls know their stored values, whatever other calls there are */
    public void keepIn(Store kept, List<String> names) {
        store = kept;
        callNames = names;
    }

    public boolean hasSeenRows() {
        return table.size() > 0;
    }

    @Override
    public void accept(Batch batch) {
        if (counted == null) {
            next.accept(fill(batch));
        } else {
            for (int partition : partitionsOf(keysOf(batch), batch.size())) {
                rowsInAll.elements()[partition]++;
            }
            counted.add(batch);
        }
    }

    @Override
    public boolean passMore() {
        if (counted == null || passed == counted.size()) {
            return false;
        }
        next.accept(fill(counted.take(passed++)));
        return true;
    }

    /** Until the next mark, {@link #reset} can take back the one batch that follows. */
    void mark() {
        undo = new ArrayList<>();
    }

    void reset() {
        Objects.requireNonNull(undo).forEach(Runnable::run);
    }

    private Batch fill(Batch input) {
        Tracker.Places places = place(keysOf(input), input.size());
        Batch batch = input;
        for (int call = 0; call < calls.size(); call++) {
            batch = batch.withColumn(calls.get(call).slot, trackers.get(call).next(batch, places));
        }
        save();
        return batch;
    }

    /**
     * Counts rows whose values are not at hand, so that what looks back at them is missing.
     *
     * @param keys their partitions; null without any
     */
    public void skip(@Nullable Keys keys, int rows) {
        Tracker.Places places = place(keys, rows);
        trackers.forEach(tracker -> tracker.next(null, places));
        save();
    }

    private @Nullable Keys keysOf(Batch batch) {
        return partitionBy.isEmpty() ? null : Item.keysOf(partitionBy, batch, conventions);
    }

    private Tracker.Places place(@Nullable Keys keys, int rows) {
        forgetStored();
        int[] partitions = partitionsOf(keys, rows);
        if (store != null) {
            load(store);
        }
        if (undo != null) {
            IntStream.of(partitions).distinct().mapToObj(this::restorer).forEach(undo::add);
        }
        long[] places = new long[rows];
        long[] seen = rowsSeen.elements();
        for (int row = 0; row < rows; row++) {
            places[row] = seen[partitions[row]]++;
        }
        return new Tracker.Places(partitions, places, table.size(), rowsInAll::getLong);
    }

    private Runnable restorer(int partition) {
        long seen = rowsSeen.getLong(partition);
        List<List<@Nullable Object>> states =
                trackers.stream().map(tracker -> tracker.stateOf(partition)).toList();
        return () -> {
            rowsSeen.set(partition, seen);
            IntStream.range(0, states.size()).forEach(call -> trackers.get(call).restore(partition, states.get(call)));
        };
    }

    private int[] partitionsOf(@Nullable Keys given, int rows) {
        Keys keys = given != null ? given : Keys.ofTuple(List.of(), conventions);
        int[] numbers = table.addAll(keys);
        for (int row = 0; store != null && row < numbers.length; row++) {
            if (numbers[row] == storedKeys.size()) {
                storedKeys.add(StoredKey.of(keys, row));
            }
        }
        rowsSeen.size(table.size());
        rowsInAll.size(counted == null ? 0 : table.size());
        return given != null ? numbers : new int[rows];
    }

    private void forgetStored() {
        if (store != null && table.size() > 0) {
            table = new KeyTable(partitionBy.size(), conventions);
            trackers = newTrackers();
            rowsSeen.clear();
            storedKeys.clear();
        }
    }

    private void load(Store kept) {
        kept.fetch(() -> storedKeys);
        for (int partition = 0; partition < storedKeys.size(); partition++) {
            Decoder in = kept.get(storedKeys.get(partition));
            if (in != null) {
                rowsSeen.set(partition, in.readLong());
                Map<String, List<@Nullable Object>> states = new HashMap<>();
                in.repeat(() -> states.put(in.readText(), in.readValues()));
                for (int call = 0; call < calls.size() && rowsSeen.getLong(partition) > 0; call++) {
                    trackers.get(call).restore(partition, states.getOrDefault(callNames.get(call), List.of()));
                }
            }
        }
    }

    private void save() {
        for (int number = 0; store != null && number < storedKeys.size(); number++) {
            int partition = number;
            store.put(storedKeys.get(partition), out -> {
                out.writeLong(rowsSeen.getLong(partition));
                out.writeLong(calls.size());
                for (int call = 0; call < calls.size(); call++) {
                    out.writeText(callNames.get(call));
                    out.writeValues(trackers.get(call).stateOf(partition));
                }
            });
        }
    }

    @Override
    public void write(Encoder out) {
        out.writeLong(table.size());
        for (int partition = 0; partition < table.size(); partition++) {
            out.writeValues(table.tuple(partition));
            out.writeLong(rowsSeen.getLong(partition));
            for (Tracker tracker : trackers) {
                out.writeValues(tracker.stateOf(partition));
            }
        }
    }

    @Override
    public void read(Decoder in) {
        forgetStored();
        in.repeat(() -> {
            int partition = partitionsOf(Keys.ofTuple(in.readValues(partitionBy.size()), conventions), 1)[0];
            rowsSeen.set(partition, in.readLong());
            trackers.forEach(tracker -> tracker.restore(partition, in.readValues()));
        });
        save();
    }
}
