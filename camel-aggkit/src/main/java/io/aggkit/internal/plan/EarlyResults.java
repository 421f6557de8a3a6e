package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.expr.Expr;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message cannot be stored, so a row that travels before it is prepared takes along what functions made of its message. */
final class EarlyResults {
    private static final String FAILED = "\0";

    private EarlyResults() {}

    /** For each row, a map that takes the place of its envelope. */
    static Column of(List<Expr> functions, Batch input) {
        return ObjectColumn.of(input.size(), row -> {
            Map<String, @Nullable Object> results = new LinkedHashMap<>();
            for (Expr function : functions) {
                try {
                    results.put(function.text(), function.eval(input.row(row)).get(0));
                } catch (AggkitException e) {
                    // where may keep the row from it.
                    results.put(FAILED + function.text(), e.getMessage());
                }
            }
            return results;
        });
    }

    static @Nullable Object of(String name, Map<?, ?> results) {
        String plain = StateLayout.withoutCodeNumber(name);
        // Another definition may have numbered it otherwise.
        String function = results.containsKey(name) || results.containsKey(FAILED + name)
                ? name
                : results.keySet().stream()
                        .map(key -> key.toString().replace(FAILED, ""))
                        .filter(other -> StateLayout.withoutCodeNumber(other).equals(plain))
                        .findFirst()
                        .orElse(name);
        if (results.get(FAILED + function) instanceof String failure) {
            throw new AggkitException(failure);
        }
        return results.get(function);
    }
}
