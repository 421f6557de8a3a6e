package io.aggkit.internal.aggregate;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.Sizes;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.Ranks;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function with its arguments.
 *
 * @param arguments they convert and check each value, so a bad one is refused before any group changes
 */
public record Aggregate(List<Expr> arguments, Supplier<Accumulator> accumulators) {

    /** The row that {@code distinct} keeps. */
    public static Aggregate keptRow(Expr row, boolean last, boolean fill, Conventions conventions) {
        return new Aggregate(List.of(row), () -> fill ? new FilledRow(last, conventions) : new Pick(last, false));
    }

    public static Aggregate fold(Fold fold, Expr row) {
        return new Aggregate(List.of(row), () -> new Folding(fold));
    }

    public boolean followsOrder() {
        return accumulators.get().followsOrder();
    }

    /** The same, for groups that are combined in any order. It takes each row's place in the input after its arguments. */
    public Aggregate inOrder(Conventions conventions) {
        List<InOrder.Key> place = List.of(new InOrder.Key("place", false));
        return new Aggregate(arguments, () -> new InOrder(accumulators, place, conventions));
    }

    /** The same, of a group's rows in this order. Those that it ties stay in the order of the input. */
    public Aggregate orderedBy(List<Item> order, Conventions conventions) {
        if (order.isEmpty() || !followsOrder()) {
            return this;
        }
        List<InOrder.Key> keys = order.stream()
                .map(item -> new InOrder.Key(item.expr().text(), item.descending()))
                .toList();
        return new Aggregate(
                Stream.concat(arguments.stream(), order.stream().map(item -> new Ranks(item.expr())))
                        .toList(),
                () -> new InOrder(accumulators, keys, conventions));
    }

    /** Its arguments and, with a filter, one more column that is missing where that turns the row away unread. */
    public static Column[] evaluate(List<Expr> arguments, @Nullable Expr filter, Batch batch) {
        int[] rows = filter == null ? null : filter.rowsWhere(batch);
        Batch passing = rows == null ? batch : batch.select(rows);
        Column[] columns = new Column[arguments.size() + (rows == null ? 0 : 1)];
        for (int place = 0; place < columns.length; place++) {
            Column values =
                    place < arguments.size() ? arguments.get(place).eval(passing) : new NumberColumn(passing.size());
            columns[place] = rows == null ? values : values.spread(rows, batch.size());
        }
        return columns;
    }

    /** Adds the rows of what {@link #evaluate} gave, or those of them that have passed its filter. */
    public static void add(Accumulator accumulator, int[] groups, Batch arguments, @Nullable Column passed) {
        if (passed == null) {
            accumulator.add(groups, arguments);
            return;
        }
        int[] rows = passed.presentRows();
        int[] passing = new int[rows.length];
        Arrays.setAll(passing, i -> groups[rows[i]]);
        accumulator.add(passing, arguments.select(rows));
    }

    /** The result for all these rows as one group. */
    static @Nullable Object ofAll(Supplier<Accumulator> accumulators, Batch arguments) {
        Accumulator one = accumulators.get();
        one.grow(1);
        if (arguments.size() > 0) {
            one.add(new int[arguments.size()], arguments);
        }
        return one.finish(new int[1]).get(0);
    }

    /** Some values, and then the first arguments of later rows. Each batch is read when it is asked for. */
    static Stream<Column> valuesOf(Column earlier, Iterable<Batch> later) {
        return Stream.concat(
                Stream.of(earlier),
                StreamSupport.stream(later.spliterator(), false).map(batch -> batch.column(0)));
    }

    /** The arguments of the rows that have passed the filter. */
    public static Batch passing(Batch arguments, @Nullable Column passed) {
        return passed == null ? arguments : arguments.select(passed.presentRows());
    }

    /** The result of a group with these later rows, which may be more than the heap holds. */
    public static Column finishLarge(
            Accumulator accumulator, int group, Iterable<Batch> later, long rows, Workspace space) {
        Column result = accumulator.finishLarge(group, later, rows, space);
        if (result != null) {
            return result;
        }
        long added = 0;
        for (Batch arguments : later) {
            int[] groups = new int[arguments.size()];
            Arrays.fill(groups, group);
            accumulator.add(groups, arguments);
            added += groups.length;
            Workspace.requireHeap(accumulator.bytes(1, added, bytesOfRow(arguments)), "The values of one group");
        }
        return accumulator.finish(new int[] {group});
    }

    /** What the arguments of one row take as objects. */
    public static long bytesOfRow(Batch arguments) {
        return IntStream.range(0, arguments.width())
                .mapToLong(slot -> Sizes.ofOne(arguments.column(slot)))
                .sum();
    }
}
