package io.aggkit.internal.plan;

import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.ListFunctions;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.value.Names;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The names in {@code having} and {@code orderBy} of a map: the items of its select, and else those of the input row. */
final class MapResultScope extends RowScope {
    private final RowScope rows;
    private final List<Item> items;
    private final Expr results;
    int lastItemUsed = -1;

    MapResultScope(RowScope rows, List<Item> items, Expr results) {
        super(rows);
        this.rows = rows;
        this.items = items;
        this.results = results;
    }

    private Optional<Expr> item(String name) {
        int place = Names.indexOf(name, items.stream().map(Item::name).toList());
        lastItemUsed = Math.max(lastItemUsed, place);
        return place < 0 ? Optional.empty() : Optional.of(items.get(place).expr());
    }

    @Override
    public Expr column(List<String> path) {
        String name = String.join(".", path);
        return item(name)
                .or(() ->
                        item(path.get(0)).map(parent -> ListFunctions.path(name, parent, path.subList(1, path.size()))))
                .or(() -> name.startsWith(Option.HAVING + LivePlan.CODE_MARK) ? code(name, results) : Optional.empty())
                .orElseGet(() -> super.column(path));
    }

    @Override
    public @Nullable Scope ofLet(String name) {
        return item(name).isPresent() ? null : super.ofLet(name);
    }

    @Override
    public Scope insideAggregate() {
        return rows;
    }
}
