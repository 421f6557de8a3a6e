package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.sql.WindowCall;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The partitions of a whole input, for the window functions that divide and order it alike. */
final class Partitions {
    private final HeldRows rows;
    private final WindowCall window;
    private final int[] ofRows;
    private final int count;
    private @Nullable SortedPartitions sorted;

    Partitions(HeldRows rows, WindowCall window) {
        this.rows = rows;
        this.window = window;
        List<Item> keys = window.partitionBy();
        KeyTable table = new KeyTable(keys.size(), rows.conventions());
        this.ofRows = keys.isEmpty() ? new int[rows.size()] : rows.number(keys, table);
        this.count = keys.isEmpty() ? 1 : table.size();
    }

    boolean serves(WindowCall other) {
        return spelled(window.partitionBy()).equals(spelled(other.partitionBy()))
                && spelled(window.order()).equals(spelled(other.order()));
    }

    private static List<String> spelled(List<Item> items) {
        return items.stream().map(item -> item.descending() + item.canonical()).toList();
    }

    /** The number of each row's partition. */
    int[] ofRows() {
        return ofRows;
    }

    int count() {
        return count;
    }

    SortedPartitions sorted() {
        if (sorted == null) {
            List<long[]> keys = new ArrayList<>();
            for (Item item : window.order()) {
                Batch values = rows.read(batch -> batch.withColumns(item.expr().eval(batch)));
                keys.add(SortKeys.of(values, new Item("", Expr.slot(item.expr().text(), 0), "", item.descending())));
            }
            sorted = new SortedPartitions(rows, ofRows, count, keys);
        }
        return sorted;
    }
}
