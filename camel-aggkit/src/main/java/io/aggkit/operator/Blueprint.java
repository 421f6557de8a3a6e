package io.aggkit.operator;

import io.aggkit.expr.Item;
import io.aggkit.value.Schema;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A compiled operation.
 *
 * @param closing when its groups close
 * @param schema the result's columns, if the definition alone tells them
 * @param groups what {@code having} and {@code orderBy} add their aggregates to, if they may have any
 * @param keys what tells groups apart: for {@code runs}, the partition
 */
record Blueprint(
        Supplier<Operator> operators,
        Closing closing,
        @Nullable Schema schema,
        @Nullable GroupScope groups,
        KeyColumns keys) {

    enum Closing {
        AT_THE_END,
        IN_ORDER,
        /** Early, but not in the order in which they began. */
        OUT_OF_ORDER
    }

    /** Keys in a prepared slot. Without items, there is no such slot. */
    record KeyColumns(List<Item> items, int slot) {
        static final KeyColumns NONE = new KeyColumns(List.of(), RunGrouper.UNUSED);

        static KeyColumns of(List<Item> items, Compiler compiler) {
            return items.isEmpty() ? NONE : new KeyColumns(items, compiler.prepareKeys(items));
        }

        int width() {
            return items.size();
        }

        List<String> names() {
            return items.stream().map(Item::name).toList();
        }
    }
}
