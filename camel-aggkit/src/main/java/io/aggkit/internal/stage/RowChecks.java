package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Ranks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What an operator would refuse of a prepared row, so that the row can be set aside before it has counted anywhere. */
public final class RowChecks {
    private final List<Consumer<Batch>> checks = new ArrayList<>();
    private final Map<Integer, String> orderedSlots = new LinkedHashMap<>();

    /** @param check changes nothing, and reports through {@link Batch#badValue} */
    public void add(Consumer<Batch> check) {
        checks.add(check);
    }

    /** Notes those of an aggregate's arguments that it orders. */
    public void addArguments(int firstSlot, List<Expr> arguments) {
        for (int place = 0; place < arguments.size(); place++) {
            if (arguments.get(place) instanceof Ranks ranks) {
                orderedSlots.put(firstSlot + place, ranks.text());
            }
        }
    }

    boolean ordersValues() {
        return !orderedSlots.isEmpty();
    }

    /** Runs the checks, and gives the columns whose values have to be of one kind. */
    List<OneKind.Ordered> inspect(Batch prepared) {
        checks.forEach(check -> check.accept(prepared));
        List<OneKind.Ordered> columns = new ArrayList<>();
        orderedSlots.forEach((slot, name) -> columns.add(new OneKind.Ordered(prepared, prepared.column(slot), name)));
        return columns;
    }
}
