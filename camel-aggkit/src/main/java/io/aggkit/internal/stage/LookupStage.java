package io.aggkit.internal.stage;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.SideBySide;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Values;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Fills a slot with each row and, after its own columns, those that the {@link LookupTable} has for its key. */
public final class LookupStage implements Stage.Stateless {
    private final List<Item> keys;
    private final Expr rows;
    private final int slot;
    private final Unmatched unmatched;
    private final Conventions conventions;
    private final SideBySide joining = new SideBySide(name -> {
        throw new AggkitException("Both tables have a column " + Values.quote(name)
                + ". Say in select what to take of the" + " other table, as in: * exclude (" + name + "), " + name
                + " as other_" + name + "; or add it to on");
    });

    /** What becomes of a row whose key the table does not have. */
    public enum Unmatched {
        KEEP,
        DROP,
        FAIL
    }

    /** @param conventions the plan's */
    public LookupStage(List<Item> keys, Expr rows, int slot, Unmatched unmatched, Conventions conventions) {
        this.keys = keys;
        this.rows = rows;
        this.slot = slot;
        this.unmatched = unmatched;
        this.conventions = conventions;
    }

    @Override
    public Batch apply(Batch input) {
        LookupTable table = (LookupTable)
                Objects.requireNonNull(input.conventions().occasion().table());
        Keys wanted = Item.keysOf(keys, input, conventions);
        int[] found = table.find(
                wanted, part -> input.conventions().of(keys.get(part).expr().text()));
        Batch batch = input;
        if (unmatched != Unmatched.KEEP) {
            IntArrayList matched = new IntArrayList(found.length);
            for (int row = 0; row < found.length; row++) {
                if (found[row] != table.noRow()) {
                    found[matched.size()] = found[row];
                    matched.add(row);
                } else if (unmatched == Unmatched.FAIL) {
                    throw input.badValue(
                            row,
                            keys.stream().map(Item::name).collect(Collectors.joining(", ")),
                            keys.size() == 1 ? wanted.part(0).get(row) : wanted.tuple(row),
                            "is not in the other table. To let such rows pass, set unmatched to keep or drop");
                }
            }
            if (matched.size() < found.length) {
                batch = input.select(matched.toIntArray());
                found = Arrays.copyOf(found, matched.size());
            }
        }
        return batch.withColumn(slot, joining.of(rows.eval(batch), table.rows(found)));
    }
}
