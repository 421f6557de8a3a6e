package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.column.TruthColumn;
import io.aggkit.internal.value.UnusableValue;
import java.util.List;
import java.util.function.Function;

/** Compares values by what they mean: {@code <} and its kin, {@code between}, {@code greatest} and {@code least}. */
public final class Ordering {
    private Ordering() {}

    public static Function<Batch, Column> of(SqlOperator operator, Expr left, Expr right) {
        return batch -> compare(Operand.of(left, batch), Operand.of(right, batch), operator);
    }

    public static Function<Batch, Column> between(Expr subject, Expr low, Expr high) {
        return batch -> {
            Operand values = Operand.of(subject, batch);
            Column above = compare(values, Operand.of(low, batch), SqlOperator.AT_LEAST);
            Column below = compare(values, Operand.of(high, batch), SqlOperator.AT_MOST);
            return ObjectColumn.of(batch.size(), row -> {
                Object first = above.get(row);
                Object second = below.get(row);
                return Boolean.TRUE.equals(first) || Boolean.FALSE.equals(second) ? second : first;
            });
        };
    }

    /** The value that beats all others by the operator. Missing values are skipped. */
    static Function<Batch, Column> extreme(SqlOperator beats, List<Expr> candidates) {
        return batch -> {
            List<Operand> given =
                    candidates.stream().map(expr -> Operand.of(expr, batch)).toList();
            boolean verbatim =
                    given.stream().anyMatch(operand -> operand.column().isVerbatim());
            List<Operand> operands =
                    verbatim ? given.stream().map(Operand::verbatim).toList() : given;
            ObjectColumn results = ObjectColumn.of(batch.size(), row -> {
                Rank best = null;
                for (Operand operand : operands) {
                    Rank rank = operand.rank(row);
                    if (rank != null && (best == null || holds(beats, order(operand, row, rank, best)))) {
                        best = rank;
                    }
                }
                return best == null ? null : best.value();
            });
            return verbatim ? results.verbatim() : results;
        };
    }

    private static Column compare(Operand a, Operand b, SqlOperator operator) {
        if (a.column().isVerbatim() || b.column().isVerbatim()) {
            return ranks(a.verbatim(), b.verbatim(), operator);
        }
        return a.isNumeric() && b.isNumeric() ? numbers(a.numbers(), b.numbers(), operator) : ranks(a, b, operator);
    }

    static Column numbers(NumberColumn a, NumberColumn b, SqlOperator operator) {
        byte[] bySign = new byte[3];
        for (int sign = -1; sign <= 1; sign++) {
            bySign[sign + 1] = holds(operator, sign) ? TruthColumn.TRUE : TruthColumn.FALSE;
        }
        byte[] results = new byte[a.size()];
        for (int row = 0; row < results.length; row++) {
            results[row] = a.isMissing(row) || b.isMissing(row)
                    ? TruthColumn.MISSING
                    : bySign[Integer.signum(a.compare(row, b, row)) + 1];
        }
        return new TruthColumn(results);
    }

    private static Column ranks(Operand a, Operand b, SqlOperator operator) {
        return ObjectColumn.of(a.size(), row -> {
            Rank x = a.rank(row);
            Rank y = b.rank(row);
            if (x == null || y == null) {
                return null;
            }
            // A mix is blamed on the side that is more likely the data.
            boolean blameRight = a.isRepeated() || a.column() instanceof NumberColumn;
            return holds(operator, blameRight && !b.isRepeated() ? -order(b, row, y, x) : order(a, row, x, y));
        });
    }

    private static int order(Operand operand, int row, Rank its, Rank other) {
        try {
            return Integer.signum(its.compareWith(other));
        } catch (UnusableValue e) {
            throw operand.bad(row, e);
        }
    }

    private static boolean holds(SqlOperator operator, int order) {
        return switch (operator) {
            case LESS -> order < 0;
            case AT_MOST -> order <= 0;
            case GREATER -> order > 0;
            case AT_LEAST -> order >= 0;
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            default -> throw new IllegalArgumentException(operator + " is no comparison");
        };
    }
}
