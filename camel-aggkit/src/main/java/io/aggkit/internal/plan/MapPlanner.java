package io.aggkit.internal.plan;

import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.RowMaker;
import io.aggkit.internal.expr.Star;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.stage.HavingStage;
import io.aggkit.internal.stage.SortStage;
import io.aggkit.internal.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Compiles {@code map}. It applies {@code having} and {@code orderBy} to its input rows, so they can use all of those. */
final class MapPlanner {
    private final DefinitionCompiler compiler;
    private final List<Item> items;
    private final RowMaker rows;

    MapPlanner(DefinitionCompiler compiler) {
        this.compiler = compiler;
        this.items = Sql.select(
                Option.SELECT.toString(),
                Objects.requireNonNullElse(compiler.definition().get(Option.SELECT), "*"),
                compiler.rows(),
                compiler.conventions().limits());
        this.rows = new RowMaker(items);
    }

    OperatorPlan compile() {
        MapResultScope results = new MapResultScope(compiler.rows(), items, rows);
        Expr having = compiler.condition(Option.HAVING, results);
        List<Item> order = compiler.order(Option.ORDER_BY, results);
        List<Stage> stages = new ArrayList<>();
        if (having != null) {
            stages.add(new HavingStage(having));
        }
        if (!order.isEmpty()) {
            stages.add(new SortStage(order, (int) compiler.definition().number(Option.LIMIT, Integer.MAX_VALUE)));
        }
        return OperatorPlan.ofRows(compiler.prepare(rows::eval), rows.schema()).with(List.of(), stages);
    }

    List<String> columnsFor(List<String> input) {
        return rows.columns(input);
    }

    /** The columns that are not those of the input as they came. */
    Set<String> computedColumns() {
        return items.stream()
                .filter(item -> !(item.expr() instanceof Star))
                .filter(item -> !(item.expr() instanceof Expr.Slot slot
                        && compiler.inputs().get(slot.slot()) instanceof Input.Field))
                .map(Item::name)
                .collect(Collectors.toSet());
    }
}
