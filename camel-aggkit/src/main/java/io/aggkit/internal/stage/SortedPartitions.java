package io.aggkit.internal.stage;

import io.aggkit.internal.aggregate.WindowAggregate;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ShiftedColumn;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.sql.WindowCall;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a whole input, one partition after the other and each in its order. Its results are in that order too. */
final class SortedPartitions {
    private final HeldRows rows;
    private final List<long[]> keys;
    /** The row at each place. */
    private final int[] order;

    private final int[] places;
    /** By partition, its first place. */
    private final int[] starts;
    /** The places of the rows that the order does not tie with the row before. Null until it is needed. */
    private @Nullable BitSet firstPeers;

    SortedPartitions(HeldRows rows, int[] partitionOfRow, int partitions, List<long[]> keys) {
        this.rows = rows;
        this.keys = keys;
        starts = new int[partitions + 1];
        for (int partition : partitionOfRow) {
            starts[partition + 1]++;
        }
        for (int partition = 0; partition < partitions; partition++) {
            starts[partition + 1] += starts[partition];
        }
        int[] next = starts.clone();
        order = new int[rows.size()];
        places = new int[rows.size()];
        for (int row : keys.isEmpty() ? RowSets.all(rows.size()) : Sorter.sort(keys, rows.size())) {
            int place = next[partitionOfRow[row]]++;
            order[place] = row;
            places[row] = place;
        }
    }

    int[] placesOfRows() {
        return places;
    }

    private BitSet firstPeers() {
        if (firstPeers == null) {
            BitSet firsts = new BitSet(order.length + 1);
            IntStream.of(starts).forEach(firsts::set);
            for (long[] key : keys) {
                long before = 0;
                for (int place = 0; place < order.length; place++) {
                    long own = key[order[place]];
                    if (own != before) {
                        firsts.set(place);
                    }
                    before = own;
                }
            }
            firstPeers = firsts;
        }
        return firstPeers;
    }

    /** A row, with the places of its partition and of its peers, each up to but not including the end. */
    private static final class Cursor {
        int place;
        int start;
        int end;
        int firstPeer;
        int endOfPeers;
        int peerGroups;
    }

    private void forEach(boolean needsPeers, Consumer<Cursor> action) {
        BitSet firsts = needsPeers ? firstPeers() : null;
        Cursor at = new Cursor();
        for (int partition = 0; partition + 1 < starts.length; partition++) {
            at.start = starts[partition];
            at.end = starts[partition + 1];
            at.peerGroups = 0;
            for (at.place = at.start; at.place < at.end; at.place++) {
                if (firsts != null && at.place == at.endOfPeers) {
                    at.firstPeer = at.place;
                    at.endOfPeers = firsts.nextSetBit(at.place + 1);
                    at.peerGroups++;
                }
                action.accept(at);
            }
        }
    }

    Column aggregated(WindowAggregate aggregate, WindowCall.Frame frame) {
        int[] from = new int[order.length];
        int[] to = new int[order.length];
        forEach(frame.takesPeers(), at -> {
            from[at.place] = within(at, at.place + frame.from());
            to[at.place] = frame.takesPeers() ? at.endOfPeers : within(at, at.place + frame.to() + 1);
        });
        return aggregate.ofFrames(rows.read(aggregate::read).select(order), from, to);
    }

    private static int within(Cursor at, long place) {
        return (int) Math.max(at.start, Math.min(at.end, place));
    }

    /** For the functions that are no aggregates. */
    Column placed(WindowCall call) {
        return switch (call.kind()) {
            case ROW_NUMBER -> numbers(false, at -> at.place - at.start + 1);
            case RANK -> numbers(true, at -> at.firstPeer - at.start + 1);
            case DENSE_RANK -> numbers(true, at -> at.peerGroups);
            case NTILE -> numbers(false, at -> Tracker.tile(at.place - at.start, at.end - at.start, call.n()));
            case PERCENT_RANK -> shares(at -> (at.firstPeer - at.start) / Math.max(1.0, at.end - at.start - 1));
            case CUME_DIST -> shares(at -> (at.endOfPeers - at.start) / (double) (at.end - at.start));
            case LAG -> shifted(Objects.requireNonNull(call.argument()), -call.n());
            case LEAD -> shifted(Objects.requireNonNull(call.argument()), call.n());
            case AGGREGATE -> throw new IllegalArgumentException(call.canonical());
        };
    }

    private Column numbers(boolean needsPeers, ToLongFunction<Cursor> number) {
        NumberColumn numbers = new NumberColumn(order.length);
        forEach(needsPeers, at -> numbers.set(at.place, number.applyAsLong(at), 0));
        return numbers;
    }

    private Column shares(ToDoubleFunction<Cursor> share) {
        double[] shares = new double[order.length];
        forEach(true, at -> shares[at.place] = share.applyAsDouble(at));
        return Column.view(shares.length, place -> shares[place]);
    }

    private Column shifted(Expr argument, long distance) {
        int[] sourceRows = new int[order.length];
        forEach(false, at -> {
            long place = at.place + distance;
            sourceRows[at.place] = place >= at.start && place < at.end ? order[(int) place] : -1;
        });
        Column values =
                rows.read(batch -> batch.withColumns(argument.eval(batch))).column(0);
        return new Shifted(values, sourceRows);
    }

    /** Each batch that picks its rows gets the values in the form that they have. */
    private static final class Shifted extends Column {
        private final Column values;
        private final int[] sourceRows;

        Shifted(Column values, int[] sourceRows) {
            this.values = values;
            this.sourceRows = sourceRows;
        }

        @Override
        public int size() {
            return sourceRows.length;
        }

        @Override
        public @Nullable Object get(int row) {
            return sourceRows[row] < 0 ? null : values.get(sourceRows[row]);
        }

        @Override
        public Column select(int[] rows) {
            IntArrayList found = new IntArrayList(rows.length);
            int[] among = new int[rows.length];
            for (int i = 0; i < rows.length; i++) {
                int source = sourceRows[rows[i]];
                among[i] = source < 0 ? -1 : found.size();
                if (source >= 0) {
                    found.add(source);
                }
            }
            return new ShiftedColumn(values.select(found.toIntArray()), among, Column.view(rows.length, row -> null));
        }
    }
}
