package io.aggkit.internal.plan;

import io.aggkit.internal.column.Schema;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.operator.Grouper;
import io.aggkit.internal.operator.Operator;
import io.aggkit.internal.operator.RowOperator;
import io.aggkit.internal.stage.OperateStage;
import io.aggkit.internal.stage.Stage;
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
record OperatorPlan(
        Supplier<Operator> operators,
        OperateStage.Closing closing,
        @Nullable Schema schema,
        @Nullable GroupScope groups,
        KeyColumns keys,
        List<Stage> beforeSort,
        List<Stage> beforePreparing) {
    OperatorPlan(
            Supplier<Operator> operators,
            OperateStage.Closing closing,
            @Nullable Schema schema,
            @Nullable GroupScope groups,
            KeyColumns keys) {
        this(operators, closing, schema, groups, keys, List.of(), List.of());
    }

    /** One whose result rows are a prepared column. */
    static OperatorPlan ofRows(int slot, @Nullable Schema schema) {
        return new OperatorPlan(
                () -> new RowOperator(batch -> batch.column(slot)),
                OperateStage.Closing.IN_ORDER,
                schema,
                null,
                KeyColumns.NONE);
    }

    /** With stages of its own, which come just after the filter, or just before the rows are prepared. */
    OperatorPlan with(List<Stage> early, List<Stage> late) {
        return new OperatorPlan(operators, closing, schema, groups, keys, early, late);
    }

    /** How many key columns a finished batch begins with. */
    int resultKeys() {
        return groups != null ? groups.keyCount() : keys.width();
    }

    /** Keys in a prepared slot. Without items, there is no such slot. */
    record KeyColumns(List<Item> items, int slot) {
        static final KeyColumns NONE = new KeyColumns(List.of(), Grouper.UNUSED);

        static KeyColumns of(List<Item> items, DefinitionCompiler compiler) {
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
