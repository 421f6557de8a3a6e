package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.Values;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Texts are equal as keys are. Next to a real number, date or boolean, the other side is read as one. */
public final class Equality {
    /** Up to this length, comparing with each literal is quicker than making an object to look up. */
    private static final int SHORT_LIST = 3;

    private Equality() {}

    public static Function<Batch, Column> of(Expr left, Expr right, boolean equal) {
        return batch -> compare(Operand.of(left, batch), Operand.of(right, batch), equal);
    }

    public static Function<Batch, Column> distinct(Expr left, Expr right) {
        return batch -> {
            Operand a = Operand.of(left, batch);
            Operand b = Operand.of(right, batch);
            Column differ = compare(a, b, false);
            return ObjectColumn.of(
                    batch.size(),
                    row -> differ.isMissing(row) ? (a.isMissing(row) != b.isMissing(row)) : differ.get(row));
        };
    }

    public static Function<Batch, Column> in(Expr subject, List<Expr> candidates) {
        Set<String> texts = new HashSet<>();
        Set<BigDecimal> numbers = new TreeSet<>();
        boolean literals = candidates.size() > SHORT_LIST;
        for (Expr candidate : candidates) {
            Object value = candidate.constant().orElse(null);
            if (value instanceof String text) {
                texts.add(Values.composed(text));
            } else if (value instanceof Number number) {
                numbers.add(Objects.requireNonNull(Numbers.decimal(number)));
            } else {
                literals = false;
            }
        }
        boolean allTexts = literals && numbers.isEmpty();
        boolean allNumbers = literals && texts.isEmpty();
        return batch -> {
            Operand values = Operand.of(subject, batch);
            if (allTexts && values.isText()) {
                return ObjectColumn.of(
                        batch.size(), row -> values.isMissing(row) ? null : texts.contains(values.text(row)));
            }
            if (allNumbers && !values.column().isVerbatim() && values.isNumeric()) {
                NumberColumn read = values.numbers();
                return ObjectColumn.of(
                        batch.size(), row -> read.isMissing(row) ? null : numbers.contains(read.decimal(row)));
            }
            return Logic.decide(true, batch.size(), candidates, with(values));
        };
    }

    /** Compares a subject, which is computed once, with candidates at some of its rows. */
    static BiFunction<Expr, int[], Operand> with(Operand subject) {
        return (candidate, rows) -> {
            Operand values = subject.select(rows);
            Column equal = compare(values, Operand.of(candidate, values.batch()), true);
            return new Operand(values.batch(), equal, candidate.text());
        };
    }

    /** @param equal the result for two equal values */
    static Column compare(Operand a, Operand b, boolean equal) {
        if (a.column().isVerbatim() || b.column().isVerbatim()) {
            return asKeys(a.verbatim(), b.verbatim(), equal);
        }
        if ((a.column() instanceof NumberColumn || b.column() instanceof NumberColumn)
                && a.isNumeric()
                && b.isNumeric()) {
            return asNumbers(a, b, equal);
        }
        return a.isText() && b.isText() ? asKeys(a, b, equal) : byTypeOfRow(a, b, equal);
    }

    private static Column asKeys(Operand a, Operand b, boolean equal) {
        return ObjectColumn.of(
                a.size(), row -> (a.isMissing(row) || b.isMissing(row)) ? null : a.hasSameKey(row, b) == equal);
    }

    private static Column asNumbers(Operand a, Operand b, boolean equal) {
        return Ordering.numbers(a.numbers(), b.numbers(), equal ? SqlOperator.EQUAL : SqlOperator.NOT_EQUAL);
    }

    private static Column byTypeOfRow(Operand a, Operand b, boolean equal) {
        @Nullable Object[] results = new Object[a.size()];
        int[] numeric = RowSets.filter(RowSets.all(a.size()), row -> {
            if (a.isMissing(row) || b.isMissing(row)) {
                return false;
            }
            Object x = a.value(row);
            Object y = b.value(row);
            if (Shape.of(x).isList() != Shape.of(y).isList()) {
                throw (Shape.of(x).isList() ? a : b)
                        .bad(row, "is a list, which equals no single value. Use list_contains, or unnest");
            }
            if (x instanceof Boolean || y instanceof Boolean) {
                results[row] = Objects.equals(a.truth(row), b.truth(row)) == equal;
            } else if (Dates.temporal(x) != null || Dates.temporal(y) != null) {
                results[row] = isSameTime(a, b, row) == equal;
            } else if (x instanceof Number || y instanceof Number) {
                return true;
            } else {
                results[row] = a.hasSameKey(row, b) == equal;
            }
            return false;
        });
        Column ofNumbers = asNumbers(a.select(numeric), b.select(numeric), equal);
        for (int place = 0; place < numeric.length; place++) {
            results[numeric[place]] = ofNumbers.get(place);
        }
        return ObjectColumn.of(results);
    }

    private static boolean isSameTime(Operand a, Operand b, int row) {
        Temporal time = a.time(row);
        return (time instanceof LocalTime && b.time(row) instanceof LocalTime)
                ? time.equals(b.time(row))
                : a.dates().instant(a.date(row)).equals(a.dates().instant(b.date(row)));
    }
}
