package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** {@code case}, {@code coalesce} and {@code nullif}. Each part sees only the rows that reach it. */
public final class Choices {
    private final Batch batch;
    private final List<Column> parts = new ArrayList<>();
    private final List<int[]> rowsOfPart = new ArrayList<>();

    private Choices(Batch batch) {
        this.batch = batch;
    }

    /** @param branches conditions and results in turn, then the result for all other rows */
    public static Function<Batch, Column> firstThatHolds(List<Expr> branches) {
        return batch -> new Choices(batch).choose(branches, (condition, rows) -> RowSets.eval(condition, batch, rows));
    }

    public static Function<Batch, Column> firstEqual(Expr subject, List<Expr> branches) {
        return batch -> new Choices(batch).choose(branches, Equality.with(Operand.of(subject, batch)));
    }

    static Function<Batch, Column> coalesce(List<Expr> candidates) {
        return batch -> {
            Choices choices = new Choices(batch);
            int[] open = RowSets.all(batch.size());
            for (Expr candidate : candidates) {
                Column values = choices.add(candidate, open);
                open = RowSets.filter(open, values::isMissing);
            }
            return choices.result();
        };
    }

    static Function<Batch, Column> nullIf(Expr subject, Expr unwanted) {
        return batch -> {
            Operand values = Operand.of(subject, batch);
            Column equal = Equality.compare(values, Operand.of(unwanted, batch), true);
            int[] kept = RowSets.filter(RowSets.all(batch.size()), row -> !Boolean.TRUE.equals(equal.get(row)));
            Choices choices = new Choices(batch);
            choices.parts.add(values.column().select(kept));
            choices.rowsOfPart.add(kept);
            return choices.result();
        };
    }

    private Column choose(List<Expr> branches, BiFunction<Expr, int[], Operand> truthsAt) {
        int[] open = RowSets.all(batch.size());
        for (int branch = 0; branch + 1 < branches.size(); branch += 2) {
            Operand truths = truthsAt.apply(branches.get(branch), open);
            add(branches.get(branch + 1), RowSets.filter(open, place -> Boolean.TRUE.equals(truths.truth(place))));
            open = RowSets.filter(open, place -> !Boolean.TRUE.equals(truths.truth(place)));
        }
        add(branches.get(branches.size() - 1), open);
        return result();
    }

    /** Also for no rows, so that whether the result is verbatim does not depend on the batch. */
    private Column add(Expr part, int[] rows) {
        Column values = RowSets.eval(part, batch, rows).column();
        parts.add(values);
        rowsOfPart.add(rows);
        return values;
    }

    private Column result() {
        if (parts.stream().allMatch(NumberColumn.class::isInstance)) {
            return numbers();
        }
        Column values = ObjectColumn.scatter(batch.size(), parts, rowsOfPart);
        return parts.stream().anyMatch(Column::isVerbatim)
                ? new Operand(batch, values, "").verbatim().column()
                : values;
    }

    private NumberColumn numbers() {
        NumberColumn numbers = new NumberColumn(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            numbers.setMissing(row);
        }
        for (int part = 0; part < parts.size(); part++) {
            int[] rows = rowsOfPart.get(part);
            NumberColumn values = (NumberColumn) parts.get(part);
            for (int place = 0; place < rows.length; place++) {
                numbers.copy(rows[place], values, place);
            }
        }
        return numbers;
    }
}
