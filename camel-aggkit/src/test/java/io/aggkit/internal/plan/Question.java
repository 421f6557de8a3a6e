package io.aggkit.internal.plan;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A definition, a table, and the way to DuckDB's answer.
 *
 * @param closesOutOfOrder whether a lazy result may come in another order, since its groups overlap
 */
record Question(
        String definition,
        List<Map<String, Object>> rows,
        Function<DuckDb, List<Object>> answer,
        boolean closesOutOfOrder) {
    @Override
    public String toString() {
        return definition + "\n" + Tables.csv(rows, "\n");
    }
}
