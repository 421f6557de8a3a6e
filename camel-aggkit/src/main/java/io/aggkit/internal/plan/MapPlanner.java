package io.aggkit.internal.plan;

import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.RowMaker;
import io.aggkit.internal.expr.Star;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.stage.HavingStage;
import io.aggkit.internal.stage.SortStage;
import io.aggkit.internal.stage.Stage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Compiles {@code map}. It applies {@code having} and {@code orderBy} to its input rows, so they can use all of those. */
final class MapPlanner {
    private final DefinitionCompiler compiler;
    private final List<Item> items;

    /** By named item, how many inputs had been asked for at its end. */
    private final List<Integer> requestsUpTo = new ArrayList<>();

    private final RowMaker rows;

    /** The places of the window functions on which {@code having} may depend. */
    final BitSet usedByHaving = new BitSet();

    MapPlanner(DefinitionCompiler compiler) {
        this.compiler = compiler;
        this.items = Sql.select(
                Option.SELECT.toString(),
                Objects.requireNonNullElse(compiler.definition().get(Option.SELECT), "*"),
                new RowScope(compiler.rows()) {
                    @Override
                    public void endItem() {
                        requestsUpTo.add(compiler.requests().size());
                    }

                    @Override
                    public Scope insideAggregate() {
                        return compiler.rows();
                    }
                },
                compiler.conventions().limits());
        this.rows = new RowMaker(items);
    }

    OperatorPlan compile() {
        MapResultScope results = new MapResultScope(compiler.rows(), items, rows);
        int earlier = compiler.requests().size();
        Expr having = compiler.condition(Option.HAVING, results);
        List<Integer> requests = compiler.requests();
        usedByHaving.or(compiler.functions.placesOf(requests.subList(earlier, requests.size())));
        // An item may use those before it by their aliases.
        if (results.lastItemUsed >= 0) {
            long named = items.stream()
                    .limit(results.lastItemUsed)
                    .filter(item -> !(item.expr() instanceof Star))
                    .count();
            usedByHaving.or(compiler.functions.placesOf(requests.subList(0, requestsUpTo.get((int) named))));
        }
        List<Item> order = compiler.order(Option.ORDER_BY, results);
        List<Stage> stages = new ArrayList<>();
        if (having != null) {
            stages.add(new HavingStage(having));
        }
        if (!order.isEmpty()) {
            stages.add(new SortStage(order, compiler.definition().number(Option.LIMIT, Long.MAX_VALUE), null));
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
