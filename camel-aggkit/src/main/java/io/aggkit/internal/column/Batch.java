package io.aggkit.internal.column;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Currencies;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some rows, as columns in numbered slots. It is used by one thread at a time. */
public final class Batch {

    private final int size;
    private final @Nullable Column[] columns;
    private final Origin origin;
    private final Conventions conventions;
    private final BatchFindings findings;
    private final @Nullable IntFunction<Column> derive;
    /** What was worked out for this batch, or for one that it was made from. Null while there is nothing. */
    private @Nullable Function<Object, @Nullable Column> remembered;

    /** Takes the array over. */
    public Batch(int size, @Nullable Column[] columns, Origin origin, Conventions conventions, BatchFindings findings) {
        this(size, columns, origin, conventions, findings, null);
    }

    private Batch(
            int size,
            @Nullable Column[] columns,
            Origin origin,
            Conventions conventions,
            BatchFindings findings,
            @Nullable IntFunction<Column> derive) {
        this.size = size;
        this.columns = columns;
        this.origin = origin;
        this.conventions = conventions;
        this.findings = findings;
        this.derive = derive;
    }

    public static Batch of(int size, Conventions conventions, Column... columns) {
        return new Batch(size, columns, Origin.after(0), conventions, new BatchFindings(0));
    }

    public int size() {
        return size;
    }

    public int width() {
        return columns.length;
    }

    public Origin origin() {
        return origin;
    }

    public Conventions conventions() {
        return conventions;
    }

    public BatchFindings findings() {
        return findings;
    }

    public Column column(int slot) {
        Column column = columns[slot];
        if (column == null) {
            column = derive == null ? new Repeated(null, size) : derive.apply(slot);
            columns[slot] = column;
        }
        return column;
    }

    public boolean wasReadAsNumbers(int slot) {
        Column column = columns[slot];
        return column != null && column.wasReadAsNumbers();
    }

    /** The same batch, without a hold on the one that it was selected from, or on the cells of other columns. */
    public Batch detached() {
        Column[] all = new Column[columns.length];
        boolean wholeRows = IntStream.range(0, all.length).anyMatch(slot -> column(slot) instanceof RowColumn);
        Arrays.setAll(
                all, slot -> !wholeRows && column(slot) instanceof TextColumn text ? text.compact() : column(slot));
        return withColumns(all);
    }

    /** The same with each column changed, at once, into one of another size. */
    public Batch reshaped(int rows, Origin theirs, UnaryOperator<Column> change) {
        Column[] changed = new Column[columns.length];
        for (int slot = 0; slot < changed.length; slot++) {
            changed[slot] = change.apply(column(slot));
        }
        return new Batch(rows, changed, theirs, conventions, findings);
    }

    /** As {@link #select}, at once: see {@link Column#pick}. */
    public Batch pick(int[] rows) {
        return reshaped(rows.length, origin.select(rows), column -> column.pick(rows));
    }

    /** The given rows, without a hold on any others. */
    public Batch copyOf(int[] rows) {
        return reshaped(
                rows.length, origin.select(rows), column -> column.pick(rows).compact());
    }

    /** Some neighbouring rows, at once. */
    public Batch range(int from, int to) {
        return to - from == size ? this : reshaped(to - from, origin.slice(from, to), column -> column.slice(from, to));
    }

    /** The same rows with these columns after their own. */
    public Batch plus(Column... more) {
        Column[] all = new Column[columns.length + more.length];
        Arrays.setAll(all, slot -> slot < columns.length ? column(slot) : more[slot - columns.length]);
        return withColumns(all);
    }

    /** The same rows with only some neighbouring columns. */
    public Batch slots(int from, int to) {
        Column[] some = new Column[to - from];
        Arrays.setAll(some, slot -> column(from + slot));
        return withColumns(some);
    }

    /** About how much of the heap it takes. */
    public long bytes() {
        long bytes = origin.equals(Origin.RESULT) ? 0 : (long) size * Long.BYTES;
        for (int slot = 0; slot < columns.length; slot++) {
            bytes += Sizes.COLUMN + column(slot).bytes();
        }
        return bytes;
    }

    public Batch row(int index) {
        return size == 1 ? this : select(new int[] {index});
    }

    /** The given rows, in the given order. */
    public Batch select(int[] rows) {
        Batch selected = new Batch(
                rows.length,
                new Column[columns.length],
                origin.select(rows),
                conventions,
                findings,
                slot -> column(slot).select(rows));
        Function<Object, @Nullable Column> known = remembered;
        if (known != null) {
            selected.remembered = key -> {
                Column all = known.apply(key);
                return all == null ? null : all.select(rows);
            };
        }
        return selected;
    }

    /** Works a column out once for these rows, however many expressions ask under this key. */
    public Column remember(Object key, Function<Batch, Column> work) {
        Column known = remembered == null ? null : remembered.apply(key);
        Column column = known != null ? known : work.apply(this);
        Function<Object, @Nullable Column> others = remembered;
        if (column != known) {
            remembered = asked -> asked == key ? column : others == null ? null : others.apply(asked);
        }
        return column;
    }

    /** Some neighbouring rows with findings of their own, so that an attempt on them leaves no trace here. */
    public Batch slice(int from, int to) {
        return to - from == size
                ? new Batch(size, columns, origin, conventions, findings.ofSlice(), derive)
                : new Batch(
                        to - from,
                        new Column[columns.length],
                        origin.slice(from, to),
                        conventions,
                        findings.ofSlice(),
                        slot -> column(slot).slice(from, to));
    }

    /** The same, to try expressions on while some slots are still empty. What those give is not remembered here. */
    public Batch forTrial() {
        return withOrigin(origin);
    }

    public Batch withOrigin(Origin other) {
        return new Batch(size, columns, other, conventions, findings, derive);
    }

    /** The same rows with other columns. */
    public Batch withColumns(Column... others) {
        return new Batch(size, others, origin, conventions, findings);
    }

    /** The same rows with other columns, which are to be read in another way. */
    public Batch withColumns(Conventions reading, Column... others) {
        return new Batch(size, others, origin, reading, findings);
    }

    /** @throws AggkitException if one of the rows looks like the footer of its file */
    public void requireNoFooter() {
        for (int row = 0; !findings.footer.isEmpty() && row < size; row++) {
            AggkitException fault = findings.footer.get(origin.row(row));
            if (fault != null) {
                SourceFile file = origin.file(row);
                String advice = file != null && file.isOneOfMany()
                        ? ". The option holds for each file, so use where unless all have such a line"
                        : "";
                throw new RowFault(this, row, fault.getMessage() + advice, null);
            }
        }
    }

    public Batch withColumn(int slot, Column column) {
        @Nullable Column[] changed = columns.clone();
        changed[slot] = column;
        Batch batch = new Batch(size, changed, origin, conventions, findings, derive);
        batch.remembered = remembered;
        return batch;
    }

    /** The rows where a condition holds, which one that is null does not. */
    public int[] rowsWhere(Column condition, String name) {
        if (condition instanceof TruthColumn truths) {
            return truths.trueRows();
        }
        int[] rows = new int[size];
        int count = 0;
        for (int row = 0; row < size; row++) {
            Object value = condition.get(row);
            try {
                if (value != null && Values.truth(value)) {
                    rows[count++] = row;
                }
            } catch (UnusableValue e) {
                throw badValue(row, name, value, e);
            }
        }
        return count == size ? rows : Arrays.copyOf(rows, count);
    }

    /** A column of this batch as numbers; anything else in it is an error. {@code name} is for the message. */
    public NumberColumn numbers(Column column, String name) {
        NumberColumn numbers = readNumbers(column, name);
        if (numbers.hasWords()) {
            Object word = Objects.requireNonNull(column.get(numbers.firstWord));
            try {
                Numbers.of(word, conventions.of(name));
            } catch (UnusableValue e) {
                throw badValue(numbers.firstWord, name, word, e);
            }
            throw badValue(
                    numbers.firstWord,
                    name,
                    word,
                    "is not a number. If it stands for no value, name it in missing; take a unit off with replace");
        }
        return numbers;
    }

    /**
     * A column of this batch by what its values mean: a {@link NumberColumn} if all are numbers, else one of
     * {@link Rank}s. {@link Rank#at} reads both.
     */
    public Column ranks(Column column, String name) {
        if (column.isVerbatim()) {
            return ObjectColumn.of(size, row -> column.get(row) instanceof String text ? Rank.verbatim(text) : null);
        }
        if (!column.beginsWithWord(conventions.of(name))) {
            NumberColumn numbers = readNumbers(column, name);
            if (!numbers.hasWords()) {
                return numbers;
            }
        }
        Conventions own = conventions.of(name);
        return ObjectColumn.of(size, column.firstEqualRows(), row -> {
            Object value = column.get(row);
            try {
                return value == null ? null : Rank.of(value, own);
            } catch (UnusableValue e) {
                throw badValue(row, name, value, e);
            }
        });
    }

    /** The numbers among a column's values. Their decimal marks and currencies have to agree throughout the input. */
    public NumberColumn readNumbers(Column column, String name) {
        NumberColumn numbers = column.readNumbers(conventions.of(name));
        String first = null;
        for (Map.Entry<String, Integer> currency : numbers.currencies.entrySet()) {
            first = first == null ? currency.getKey() : first;
            if (!Currencies.areOne(first, currency.getKey())) {
                throw badInput(
                        currency.getValue(),
                        name,
                        column.get(currency.getValue()),
                        "shows that the column " + Currencies.mixed(first, currency.getKey()));
            }
            findings.noteCurrency(name, first);
        }
        if (numbers != column && conventions.decimalMark() == Conventions.UNDECLARED) {
            noteMark(column, name, numbers.firstWithPoint, '.');
            noteMark(column, name, numbers.firstWithComma, ',');
        }
        return numbers;
    }

    private void noteMark(Column column, String name, int row, char mark) {
        if (row >= 0) {
            findings.marks.add(new BatchFindings.Mark(
                    name,
                    mark,
                    origin.file(row),
                    () -> origin.row(row),
                    () -> badInput(
                            row,
                            name,
                            column.get(row),
                            "has another decimal mark than the values before it. Set decimalMark to . or ,")));
        }
    }

    public AggkitException badValue(int row, String name, @Nullable Object value, UnusableValue problem) {
        String text = String.valueOf(problem.getMessage());
        return problem.needsOption() ? badInput(row, name, value, text) : badValue(row, name, value, text);
    }

    /** @param problem continues a sentence that starts with the value */
    public AggkitException badValue(int row, String name, @Nullable Object value, String problem) {
        return new RowFault(this, row, about(row, name, value, problem), null).about(name, value);
    }

    /** As {@link #badValue}, for a value that shows a fault of the whole input. Its row is never set aside. */
    public AggkitException badInput(int row, String name, @Nullable Object value, String problem) {
        return new AggkitException(about(row, name, value, problem)).inFile(origin.fileName(row));
    }

    /** @param problem continues a sentence that starts with the row */
    public AggkitException badRow(int row, String problem, Throwable cause) {
        return new RowFault(this, row, "In " + origin.describe(row) + ", " + problem, cause);
    }

    private String about(int row, String name, @Nullable Object value, String problem) {
        return "In " + origin.describe(row) + ", column " + name + ": " + Values.quote(value) + " " + problem;
    }
}
