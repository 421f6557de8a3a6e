package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.column.Repeated;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An expression's values for one batch. What cannot be read as asked is an error with row, column and value. */
final class Operand {
    private final Batch batch;
    private final Column column;
    private final String name;
    private @Nullable NumberColumn numbers;
    private @Nullable Column ranks;
    private @Nullable Keys keys;
    private @Nullable Conventions conventions;
    private boolean isLiteral;

    Operand(Batch batch, Column column, String name) {
        this.batch = batch;
        this.column = column;
        this.name = name;
    }

    static Operand of(Expr expr, Batch batch) {
        Operand operand = new Operand(batch, expr.eval(batch), expr.text());
        operand.isLiteral = expr instanceof Literal;
        return operand;
    }

    boolean isLiteral() {
        return isLiteral;
    }

    Batch batch() {
        return batch;
    }

    Column column() {
        return column;
    }

    int size() {
        return batch.size();
    }

    /** How its values are read. */
    Conventions conventions() {
        if (conventions == null) {
            conventions = batch.conventions().of(name);
        }
        return conventions;
    }

    Dates dates() {
        return batch.conventions().dates();
    }

    /** Notes how its numbers are spelled, so that a column that mixes spellings is refused. */
    void noteNumbers() {
        if (column.size() > 0 && isText()) {
            batch.readNumbers(column, name);
        }
    }

    /** The given rows, which ascend. */
    Operand select(int[] rows) {
        return rows.length == size() ? this : new Operand(batch.select(rows), column.select(rows), name);
    }

    boolean isMissing(int row) {
        return column.isMissing(row);
    }

    /** The value of a row that has one. */
    Object value(int row) {
        return Objects.requireNonNull(column.get(row));
    }

    boolean isRepeated() {
        return column instanceof Repeated && size() > 0;
    }

    /** Whether no value has another type than text. */
    boolean isText() {
        int rows = column instanceof TextColumn ? 0 : isRepeated() ? 1 : size();
        for (int row = 0; row < rows; row++) {
            Object value = column.get(row);
            if (value != null && !(value instanceof String)) {
                return false;
            }
        }
        return true;
    }

    /** Whether every value can be read as a number. */
    boolean isNumeric() {
        return !column.beginsWithWord(conventions())
                && !once().column.readNumbers(conventions()).hasWords();
    }

    NumberColumn numbers() {
        if (numbers == null) {
            numbers = batch.numbers(column, name);
        }
        return numbers;
    }

    @Nullable
    Rank rank(int row) {
        if (ranks == null) {
            Operand read = once();
            ranks = read.batch.ranks(read.column, name);
        }
        return Rank.at(ranks, isRepeated() ? 0 : row);
    }

    boolean hasSameKey(int row, Operand other) {
        return keys().same(isRepeated() ? 0 : row, other.keys(), other.isRepeated() ? 0 : row);
    }

    private Keys keys() {
        if (keys == null) {
            Operand read = once();
            keys = new Keys(read.size(), batch.conventions(), read.column);
        }
        return keys;
    }

    private Operand once() {
        return isRepeated() ? select(new int[] {0}) : this;
    }

    /** The values as text that is ordered by code point. */
    Operand verbatim() {
        if (column.isVerbatim()) {
            return this;
        }
        ObjectColumn texts = ObjectColumn.of(size(), row -> isMissing(row) ? null : Values.text(value(row)));
        return new Operand(batch, texts.verbatim(), name);
    }

    String text(int row) {
        return Values.composed(Values.text(value(row)));
    }

    @Nullable
    Boolean truth(int row) {
        Object value = column.get(row);
        try {
            return value == null ? null : Values.truth(value);
        } catch (UnusableValue e) {
            throw bad(row, e);
        }
    }

    /** A count or a position, held within the range of an {@code int}. */
    int integer(int row) {
        double number = numbers().isMissing(row) ? Double.NaN : numbers().toDouble(row);
        if (number != Math.rint(number)) {
            throw bad(row, "is not a whole number");
        }
        return (int) number;
    }

    /** A date, a timestamp or a time of day. */
    Temporal time(int row) {
        try {
            return time(value(row), conventions());
        } catch (UnusableValue e) {
            throw bad(row, e);
        }
    }

    /** A date or a timestamp. */
    Temporal date(int row) {
        Temporal time = time(row);
        if (time instanceof LocalTime) {
            throw bad(row, "is a time of day without a date");
        }
        return time;
    }

    static Temporal time(Object value, Conventions conventions) {
        Temporal time = Dates.temporal(value);
        if (time == null) {
            time = conventions.time(Values.text(value));
        }
        if (time == null) {
            throw new UnusableValue(
                    "is not a date or time. Set dateFormat; if it stands for no value, name it in missing");
        }
        return time;
    }

    AggkitException bad(int row, UnusableValue problem) {
        return batch.badValue(row, name, column.get(row), problem);
    }

    AggkitException bad(int row, String problem) {
        return batch.badValue(row, name, column.get(row), problem);
    }
}
