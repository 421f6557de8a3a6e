package io.aggkit.internal.stage;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.ShiftedColumn;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.value.Conventions;
import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of {@code row_number}, {@code lag} and {@code ntile}: it fills their slots, batch after batch. */
public final class Positions implements Stage.State {
    private final List<Call> calls;
    private final List<Item> partitionBy;
    private final Conventions conventions;
    private KeyTable table;
    private final Consumer<Batch> next;

    /** With {@code ntile}, the batches that wait until the size of each partition is known. */
    private final @Nullable Queue<Batch> counted;

    private final List<Partition> partitions = new ArrayList<>();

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

    public record Call(Scope.PositionCall function, int slot) {}

    private static final class Partition {
        StoredKey key = StoredKey.EMPTY;
        long rowsSeen;
        long rowsInAll;
        /** By call: the last values that a {@code lag} may still need. */
        final List<List<@Nullable Object>> recent = new ArrayList<>();

        Runnable restorer() {
            long seen = rowsSeen;
            List<List<@Nullable Object>> values = new ArrayList<>();
            recent.forEach(own -> values.add(new ArrayList<>(own)));
            return () -> {
                rowsSeen = seen;
                Collections.copy(recent, values);
            };
        }
    }

    Positions(List<Call> calls, List<Item> partitionBy, Conventions conventions, Consumer<Batch> next) {
        this.next = next;
        this.counted = needWholeInput(calls) ? new ArrayDeque<>() : null;
        this.calls = calls;
        this.partitionBy = partitionBy;
        this.conventions = conventions;
        this.table = new KeyTable(partitionBy.size(), conventions);
    }

    public static boolean needWholeInput(List<Call> calls) {
        return calls.stream().anyMatch(call -> call.function.kind() == Scope.PositionCall.Kind.NTILE);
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
        return !partitions.isEmpty();
    }

    @Override
    public void accept(Batch batch) {
        if (counted == null) {
            next.accept(fill(batch));
        } else {
            rowsByPartition(batch).forEach((partition, rows) -> partitions.get(partition).rowsInAll += rows.size());
            counted.add(batch);
        }
    }

    @Override
    public void end() {
        while (counted != null && !counted.isEmpty()) {
            next.accept(fill(counted.remove()));
        }
    }

    /** Until the next mark, {@link #reset} can take back the one batch that follows. */
    void mark() {
        undo = new ArrayList<>();
    }

    void reset() {
        Objects.requireNonNull(undo).forEach(Runnable::run);
    }

    private Batch fill(Batch input) {
        forgetStored();
        Int2ObjectMap<IntArrayList> members = rowsByPartition(input);
        if (store != null) {
            load(store);
        }
        List<Runnable> log = undo;
        if (log != null) {
            members.keySet().forEach(number -> log.add(partitions.get(number).restorer()));
        }
        Batch batch = input;
        for (int place = 0; place < calls.size(); place++) {
            Call call = calls.get(place);
            Expr argument = call.function.argument();
            batch = batch.withColumn(
                    call.slot,
                    argument == null
                            ? numbered(call.function, members, batch.size())
                            : lagged(place, argument.eval(batch), members));
        }
        members.forEach((partition, rows) -> partitions.get(partition).rowsSeen += rows.size());
        save();
        return batch;
    }

    /**
     * Counts rows whose values are not at hand, so that a later {@code lag} finds them missing, and no row before them.
     *
     * @param keys their partitions; null without {@code partitionBy}
     */
    public void skip(@Nullable Keys keys, int rows) {
        forgetStored();
        Int2ObjectMap<IntArrayList> members = rowsByPartition(keys, rows);
        load(Objects.requireNonNull(store));
        for (int place = 0; place < calls.size(); place++) {
            if (calls.get(place).function.argument() != null) {
                lagged(place, ObjectColumn.repeat(null, rows), members);
            }
        }
        members.forEach((partition, own) -> partitions.get(partition).rowsSeen += own.size());
        save();
    }

    private void forgetStored() {
        if (store != null && !partitions.isEmpty()) {
            table = new KeyTable(partitionBy.size(), conventions);
            partitions.clear();
        }
    }

    private void load(Store kept) {
        kept.fetch(() -> partitions.stream().map(partition -> partition.key).toList());
        for (Partition partition : partitions) {
            Decoder in = kept.get(partition.key);
            if (in != null) {
                partition.rowsSeen = in.readLong();
                in.repeat(() -> {
                    int place = callNames.indexOf(in.readText());
                    List<@Nullable Object> recent = in.readValues();
                    if (place >= 0) {
                        partition.recent.set(place, recent);
                    }
                });
            }
        }
    }

    private void save() {
        for (int number = 0; store != null && number < partitions.size(); number++) {
            Partition partition = partitions.get(number);
            store.put(partition.key, out -> {
                out.writeLong(partition.rowsSeen);
                out.writeLong(calls.size());
                for (int place = 0; place < calls.size(); place++) {
                    out.writeText(callNames.get(place));
                    out.writeValues(partition.recent.get(place));
                }
            });
        }
    }

    private Int2ObjectMap<IntArrayList> rowsByPartition(Batch batch) {
        return rowsByPartition(
                partitionBy.isEmpty() ? null : Item.keysOf(partitionBy, batch, conventions), batch.size());
    }

    private Int2ObjectMap<IntArrayList> rowsByPartition(@Nullable Keys keys, int size) {
        Int2ObjectMap<IntArrayList> members = new Int2ObjectLinkedOpenHashMap<>();
        if (keys == null) {
            members.put(partition(Keys.ofTuple(List.of(), conventions), 0), IntArrayList.wrap(RowSets.all(size)));
        } else {
            for (int row = 0; row < size; row++) {
                members.computeIfAbsent(partition(keys, row), number -> new IntArrayList())
                        .add(row);
            }
        }
        return members;
    }

    private int partition(Keys keys, int row) {
        int number = table.add(keys, row);
        if (number == partitions.size()) {
            Partition partition = new Partition();
            partition.key = store == null ? partition.key : StoredKey.of(keys, row);
            calls.forEach(call -> partition.recent.add(new ArrayList<>()));
            partitions.add(partition);
        }
        return number;
    }

    private Column numbered(Scope.PositionCall function, Int2ObjectMap<IntArrayList> members, int size) {
        NumberColumn numbers = new NumberColumn(size);
        boolean tiles = function.kind() == Scope.PositionCall.Kind.NTILE;
        members.forEach((number, rows) -> {
            Partition partition = partitions.get(number);
            for (int i = 0; i < rows.size(); i++) {
                long index = partition.rowsSeen + i;
                numbers.set(rows.getInt(i), 1 + (tiles ? tile(index, partition.rowsInAll, function.n()) : index), 0);
            }
        });
        return numbers;
    }

    /** The first tiles take one row more where the rows do not divide evenly. */
    private static long tile(long index, long rows, int tiles) {
        long small = rows / tiles;
        long inLarger = rows % tiles * (small + 1);
        return index < inLarger ? index / (small + 1) : rows % tiles + (index - inLarger) / small;
    }

    private Column lagged(int place, Column values, Int2ObjectMap<IntArrayList> members) {
        int distance = calls.get(place).function.n();
        int[] sourceRows = new int[values.size()];
        @Nullable Object[] earlier = new Object[values.size()];
        members.forEach((number, rows) -> {
            List<@Nullable Object> recent = partitions.get(number).recent.get(place);
            for (int i = 0; i < rows.size(); i++) {
                int back = i - distance;
                sourceRows[rows.getInt(i)] = back >= 0 ? rows.getInt(back) : -1;
                if (back < 0 && recent.size() + back >= 0) {
                    earlier[rows.getInt(i)] = recent.get(recent.size() + back);
                }
            }
            for (int i = Math.max(0, rows.size() - distance); i < rows.size(); i++) {
                recent.add(values.get(rows.getInt(i)));
            }
            recent.subList(0, Math.max(0, recent.size() - distance)).clear();
        });
        return new ShiftedColumn(values, sourceRows, ObjectColumn.of(earlier));
    }

    @Override
    public void write(Encoder out) {
        out.writeLong(partitions.size());
        for (int number = 0; number < partitions.size(); number++) {
            out.writeValues(table.tuple(number));
            out.writeLong(partitions.get(number).rowsSeen);
            partitions.get(number).recent.forEach(recent -> out.writeValues(recent));
        }
    }

    @Override
    public void read(Decoder in) {
        forgetStored();
        in.repeat(() -> {
            Partition partition =
                    partitions.get(partition(Keys.ofTuple(in.readValues(partitionBy.size()), conventions), 0));
            partition.rowsSeen = in.readLong();
            partition.recent.replaceAll(earlier -> in.readValues());
        });
        save();
    }
}
