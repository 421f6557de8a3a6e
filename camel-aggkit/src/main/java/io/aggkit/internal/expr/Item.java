package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One entry of a list of expressions.
 *
 * @param name its alias, else its text as written, a quoted column name without its quotes
 * @param canonical the same for two expressions that differ only in spacing or in the letter case of keywords
 * @param descending whether {@code desc} follows it in a sort
 */
public record Item(String name, Expr expr, String canonical, boolean descending) {
    /** The columns of a result. */
    public static Schema schemaOf(List<String> names) {
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw new AggkitException(
                        "The result would have two columns " + Values.quote(name) + ". Rename one with as");
            }
        }
        return new Schema(names);
    }

    public static List<String> canonical(List<Item> items) {
        return items.stream().map(Item::canonical).toList();
    }

    /** @param conventions the plan's, so that a key is the same whatever input it came in */
    public static Keys keysOf(List<Item> items, Batch batch, Conventions conventions) {
        Column[] parts = new Column[items.size()];
        for (int part = 0; part < parts.length; part++) {
            parts[part] = items.get(part).expr().eval(batch);
        }
        return new Keys(batch.size(), conventions, parts);
    }
}
