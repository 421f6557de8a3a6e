package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.column.TimeColumn;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spares {@code distinct} the sort of all rows: it drops those that another of their key is sure to come before. It goes by the first sort
 * key, as a double, and keeps ties. At other values than numbers or times, and when memory is short, it lets all further rows pass.
 */
public final class BestRows {
    private static final int GRAINS_BETWEEN_PRUNINGS = 16;

    private final Rule rule;
    private final int sign;
    private final Workspace space;
    private final Workspace.Account account;
    private final Consumer<Batch> next;

    /** Null once it has given up. */
    private @Nullable KeyTable table;

    // By key
    private final DoubleArrayList least = new DoubleArrayList();
    private final DoubleArrayList most = new DoubleArrayList();

    private List<Held> held = new ArrayList<>();
    private @Nullable Object kind;
    private long heldRows;
    private long heldBytes;
    private long rowsAfterPruning;

    /** @param keepsLast whether a key's last row counts too. Its first decides its place in any case */
    public record Rule(List<Item> keys, boolean keepsLast, Conventions conventions) {}

    /** @param scores not a number for a row that stays in any case */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Held(Batch rows, int[] keys, double[] scores) {}

    BestRows(Rule rule, boolean descending, Workspace space, Consumer<Batch> next) {
        this.rule = rule;
        this.sign = descending ? -1 : 1;
        this.space = space;
        this.account = space.account();
        this.next = next;
        this.table = new KeyTable(rule.keys.size(), rule.conventions);
    }

    /** See {@link Sink#ahead}. */
    Runnable ahead(Batch rows, Column sortKey) {
        Keys keys = Item.keysOf(rule.keys, rows, rule.conventions);
        Column values = sortKey instanceof TimeColumn times ? times.seconds() : sortKey;
        if (!(values instanceof NumberColumn numbers)) {
            return () -> {
                flush();
                next.accept(rows);
            };
        }
        double[] scores = new double[rows.size()];
        Arrays.setAll(
                scores,
                row -> keys.isAllMissing(row)
                        ? Double.NaN
                        : numbers.isMissing(row) ? Double.POSITIVE_INFINITY : sign * numbers.toDouble(row));
        return () -> add(rows, keys, scores, sortKey instanceof TimeColumn times ? times.kind() : Rank.Kind.NUMBER);
    }

    private void add(Batch rows, Keys keys, double[] scores, Object ownKind) {
        if (kind != null && !kind.equals(ownKind)) {
            flush();
        }
        kind = ownKind;
        KeyTable known = table;
        if (known == null) {
            next.accept(rows);
            return;
        }
        int[] numbers = known.addAll(keys);
        while (least.size() < known.size()) {
            least.add(Double.POSITIVE_INFINITY);
            most.add(Double.NEGATIVE_INFINITY);
        }
        double[] lows = least.elements();
        double[] highs = most.elements();
        for (int row = 0; row < numbers.length; row++) {
            if (scores[row] < lows[numbers[row]]) {
                lows[numbers[row]] = scores[row];
            }
            if (rule.keepsLast && scores[row] > highs[numbers[row]]) {
                highs[numbers[row]] = scores[row];
            }
        }
        hold(new Held(rows, numbers, scores));
        if (heldRows > 2 * rowsAfterPruning + (long) GRAINS_BETWEEN_PRUNINGS * space.grain()) {
            prune();
        }
        long bytes = heldBytes + known.bytes() + 2L * Double.BYTES * known.size();
        account.set(bytes);
        if (bytes > space.roomOfTask(1)) {
            flush();
        }
    }

    private void hold(Held some) {
        int[] rows = new int[some.keys.length];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            double score = some.scores[row];
            if (!(score > least.getDouble(some.keys[row]))
                    || (rule.keepsLast && score >= most.getDouble(some.keys[row]))) {
                rows[count++] = row;
            }
        }
        if (count > 0) {
            int[] kept = Arrays.copyOf(rows, count);
            Held own = count == rows.length
                    ? some
                    : new Held(
                            some.rows.reshaped(count, some.rows.origin().select(kept), column -> column.select(kept)),
                            IntStream.of(kept).map(row -> some.keys[row]).toArray(),
                            IntStream.of(kept)
                                    .mapToDouble(row -> some.scores[row])
                                    .toArray());
            held.add(own);
            heldRows += count;
            heldBytes += own.rows.bytes() + (long) count * (Integer.BYTES + Double.BYTES);
        }
    }

    private void prune() {
        List<Held> all = held;
        held = new ArrayList<>();
        heldRows = 0;
        heldBytes = 0;
        all.forEach(this::hold);
        rowsAfterPruning = heldRows;
    }

    /** Passes on what it holds, and all further rows as they come. */
    void flush() {
        if (table != null) {
            prune();
            table = null;
            Stream.of(least, most).forEach(scores -> {
                scores.clear();
                scores.trim();
            });
            account.set(0);
            for (Queue<Held> all = new ArrayDeque<>(held); !all.isEmpty(); held.clear()) {
                next.accept(all.remove().rows);
            }
        }
    }
}
