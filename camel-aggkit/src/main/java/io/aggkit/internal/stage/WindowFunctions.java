package io.aggkit.internal.stage;

import io.aggkit.AggkitException;
import io.aggkit.internal.aggregate.Accumulator;
import io.aggkit.internal.aggregate.WindowAggregate;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.SpillFile;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;

/**
 * Works out the calls of a {@link WindowStage} for whole partitions. It is given what they read: the partition's keys, the arguments of one
 * call after another, and the sort keys. It gives a column for each call, in the order of those rows.
 */
final class WindowFunctions {
    /** The rows, their sorted copy and their results; and the arrays that sort a row and find its frame. */
    private static final int COPIES = 3;

    private static final int BYTES_OF_ARRAYS = 64;

    final SortOrder order;

    private final List<WindowStage.Call> calls;
    private final Conventions conventions;
    private final Workspace space;

    WindowFunctions(List<WindowStage.Call> calls, Conventions conventions, Workspace space) {
        this.calls = calls;
        this.order = new SortOrder(calls.get(0).window().order());
        this.conventions = conventions;
        this.space = space;
    }

    boolean hasKeys() {
        return !calls.get(0).window().partitionBy().isEmpty();
    }

    /** About how much of the heap {@link #inHeap} takes. */
    static long bytesToWorkOn(BatchStore read) {
        return COPIES * read.bytes() + BYTES_OF_ARRAYS * read.rows();
    }

    private Batch argumentsOf(int call, Batch read) {
        int first =
                1 + calls.stream().limit(call).mapToInt(WindowStage.Call::width).sum();
        return read.slots(first, first + calls.get(call).width());
    }

    private Batch results(int size, IntFunction<Column> ofCall) {
        return space.ledger()
                .batchOf(
                        size,
                        null,
                        conventions,
                        IntStream.range(0, calls.size()).mapToObj(ofCall).toArray(Column[]::new));
    }

    Batch inHeap(Batch read) {
        KeyTable table = new KeyTable(calls.get(0).window().partitionBy().size(), conventions);
        int[] partitionOfRow = hasKeys() ? table.addAll((Keys) read.column(0)) : new int[read.size()];
        int partitions = Math.max(1, table.size());
        if (calls.stream().allMatch(WindowStage.Call::isTotal)) {
            return results(read.size(), call -> totals(call, read, partitionOfRow, partitions));
        }
        int[] starts = new int[partitions + 1];
        for (int partition : partitionOfRow) {
            starts[partition + 1]++;
        }
        for (int partition = 0; partition < partitions; partition++) {
            starts[partition + 1] += starts[partition];
        }
        List<long[]> keys = order.numbers(read);
        int[] nextPlace = starts.clone();
        int[] rows = new int[read.size()];
        int[] places = new int[read.size()];
        for (int row : keys.isEmpty() ? RowSets.all(read.size()) : Sorter.sort(keys, read.size())) {
            places[row] = nextPlace[partitionOfRow[row]]++;
            rows[places[row]] = row;
        }
        BitSet firstPeers = new BitSet();
        if (needsPeers()) {
            IntStream.of(starts).forEach(firstPeers::set);
            markChanges(keys, rows, 0, firstPeers);
        }
        return results(read.size(), call -> {
            if (calls.get(call).isTotal()) {
                return totals(call, read, partitionOfRow, partitions);
            }
            Batch sorted = argumentsOf(call, read).pick(rows);
            return new WindowValues(calls.get(call), starts, firstPeers, sorted::range, false)
                    .next(rows.length)
                    .pick(places);
        });
    }

    private boolean needsPeers() {
        return calls.stream().anyMatch(WindowValues::needsPeers);
    }

    /** Marks the places whose row the order does not tie with the one before. */
    private static void markChanges(List<long[]> keys, int[] rows, int firstPlace, BitSet firstPeers) {
        for (long[] key : keys) {
            for (int place = 1; place < rows.length; place++) {
                if (key[rows[place]] != key[rows[place - 1]]) {
                    firstPeers.set(firstPlace + place);
                }
            }
        }
    }

    private Column totals(int call, Batch read, int[] partitionOfRow, int partitions) {
        WindowAggregate aggregate = Objects.requireNonNull(calls.get(call).aggregate());
        Accumulator totals = aggregate.accumulator(partitions);
        aggregate.add(totals, partitionOfRow, argumentsOf(call, read));
        return totals.finish(RowSets.all(partitions)).pick(partitionOfRow);
    }

    /** For one partition that the heap cannot hold. Its rows are sorted on disk, worked on a part at a time, and sorted back. */
    void onDisk(BatchStore read, BatchStore results) {
        if (read.rows() >= Integer.MAX_VALUE) {
            throw new AggkitException("A partition of a window function has " + Integer.MAX_VALUE + " rows or more");
        }
        int size = (int) read.rows();
        BitSet firstPeers = new BitSet();
        firstPeers.set(0);
        firstPeers.set(size);
        try (SpillFile file = space.newFile()) {
            BatchStore sorted = order.width() == 0 ? read : sorted(read, new BatchStore(space, file), firstPeers);
            List<IntFunction<Column>> values = IntStream.range(0, calls.size())
                    .mapToObj(call -> valuesOnDisk(call, sorted, firstPeers))
                    .toList();
            SpillingSort back = new SpillingSort(SortOrder.BY_PLACE, Long.MAX_VALUE, conventions, space);
            int step = (int) Math.max(1, Math.min(size, space.roomOfTask(2) / (bytesToWorkOn(sorted) / size)));
            for (long from = 0; from < size; from += step) {
                int count = (int) Math.min(step, size - from);
                Batch some =
                        results(count, call -> values.get(call).apply(count).compact());
                if (order.width() == 0) {
                    results.addInBlocks(some);
                } else {
                    back.add(some.plus(sorted.range(from, from + count).column(0)));
                }
            }
            sorted.clear();
            drain(back.finish(batch -> results.addInBlocks(SortOrder.BY_PLACE.withoutKeys(batch))));
        }
    }

    private static void drain(BooleanSupplier passMore) {
        for (boolean hasMore = true; hasMore; ) {
            hasMore = passMore.getAsBoolean();
        }
    }

    /** Each row's place in the input stands in place of its partition. */
    private BatchStore sorted(BatchStore read, BatchStore sorted, BitSet firstPeers) {
        SpillingSort sort = new SpillingSort(order, Long.MAX_VALUE, conventions, space);
        for (int block = 0; block < read.size(); block++) {
            long first = read.startOf(block);
            Batch batch = read.take(block);
            sort.add(batch.withColumn(
                    0,
                    NumberColumn.of(
                            LongStream.range(first, first + batch.size()).toArray())));
        }
        read.clear();
        List<Batch> last = new ArrayList<>();
        int[] done = {0};
        drain(sort.finish(batch -> {
            if (needsPeers()) {
                last.add(batch);
                Batch both = space.ledger().join(last, conventions);
                markChanges(order.numbers(both), RowSets.all(both.size()), Math.max(0, done[0] - 1), firstPeers);
                last.clear();
                last.add(batch.range(batch.size() - 1, batch.size()));
            }
            done[0] += batch.size();
            sorted.addInBlocks(order.withoutKeys(batch));
        }));
        return sorted;
    }

    /** Gives the results of so many further rows. */
    private IntFunction<Column> valuesOnDisk(int number, BatchStore sorted, BitSet firstPeers) {
        WindowStage.Call call = calls.get(number);
        WindowAggregate aggregate = call.aggregate();
        int size = (int) sorted.rows();
        if (aggregate != null && call.window().frame().isAll()) {
            Iterable<Batch> all = () -> StreamSupport.stream(sorted.spliterator(), false)
                    .map(batch -> argumentsOf(number, batch))
                    .iterator();
            Column total = aggregate.ofAll(all, size, space);
            return count -> total.select(new int[count]);
        }
        long rowBytes = bytesToWorkOn(sorted) / size;
        WindowValues.Rows rows = (from, to) -> {
            Workspace.requireHeap((to - from) * rowBytes, "The rows of a frame");
            return argumentsOf(number, sorted.range(from, to));
        };
        return new WindowValues(call, new int[] {0, size}, firstPeers, rows, true)::next;
    }
}
