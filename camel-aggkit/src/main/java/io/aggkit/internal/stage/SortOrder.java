package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.value.UnusableValue;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** An order of batches whose last columns are its keys, as {@link #keysOf} gives them. */
record SortOrder(List<Item> items) {
    /** By one column of whole numbers. */
    static final SortOrder BY_PLACE = new SortOrder(List.of(new Item("place", Expr.slot("place", 0), "", false)));

    int width() {
        return items.size();
    }

    Column[] keysOf(Batch batch) {
        Column[] keys = new Column[items.size()];
        Arrays.setAll(keys, key -> SortKeys.typed(batch, items.get(key).expr()));
        return keys;
    }

    Batch withoutKeys(Batch keyed) {
        return keyed.slots(0, keyed.width() - width());
    }

    private Column key(Batch keyed, int key) {
        return keyed.column(keyed.width() - width() + key);
    }

    private String name(int key) {
        return items.get(key).expr().text();
    }

    /** See {@link SortKeys}. */
    List<long[]> numbers(Batch keyed) {
        return IntStream.range(0, width())
                .mapToObj(key -> SortKeys.of(
                        keyed, key(keyed, key), name(key), items.get(key).descending()))
                .toList();
    }

    /** The first rows in this order. */
    int[] sort(Batch keyed, long limit) {
        int most = (int) Math.min(limit, keyed.size());
        return items.isEmpty() ? RowSets.all(most) : Sorter.sort(numbers(keyed), most);
    }

    int compare(Batch one, int row, Batch other, int otherRow) {
        for (int key = 0; key < width(); key++) {
            Column own = key(one, key);
            Column others = key(other, key);
            int order = own.isMissing(row) || others.isMissing(otherRow)
                    ? Boolean.compare(own.isMissing(row), others.isMissing(otherRow))
                    : (items.get(key).descending() ? -1 : 1) * comparePresent(key, one, row, other, otherRow);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private int comparePresent(int key, Batch one, int row, Batch other, int otherRow) {
        if (key(one, key) instanceof NumberColumn own && key(other, key) instanceof NumberColumn others) {
            return own.compare(row, others, otherRow);
        }
        Rank rank = rankOf(key, one, row);
        try {
            return Integer.signum(rank.compareWith(rankOf(key, other, otherRow)));
        } catch (UnusableValue e) {
            throw one.badValue(row, name(key), rank.value(), e);
        }
    }

    private Rank rankOf(int key, Batch keyed, int row) {
        return Objects.requireNonNull(Rank.at(
                keyed.row(row).ranks(key(keyed, key).slice(row, row + 1), name(key)), 0));
    }
}
