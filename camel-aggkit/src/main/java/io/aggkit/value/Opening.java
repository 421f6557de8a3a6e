package io.aggkit.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of one input. They settle the spellings that read two ways, such as {@code 1.234} and {@code 03/04/2024},
 * for each column in which they prove one reading. A column is looked at only when such a spelling turns up in it.
 */
public final class Opening {
    public static final int ROWS = 1000;

    /** For a single message, which has no rows beside it. */
    public static final Opening NONE = new Opening(List.of(), null).ready();

    static final int POINT = 1;
    static final int COMMA = 2;
    static final int DAY_FIRST = 4;
    static final int MONTH_FIRST = 8;
    static final int MARKS = POINT | COMMA;
    static final int ORDERS = DAY_FIRST | MONTH_FIRST;
    private static final int WRITES_COMMA = 16;

    private final List<Input> inputs;
    private final @Nullable Opening earlier;
    private final List<Batch> batches = new ArrayList<>(1);
    private final Map<String, Integer> proofs = new ConcurrentHashMap<>();
    private int rows;
    private boolean hintsAtCommas;
    private volatile boolean ready;

    /** @param earlier that of the step whose result this input is */
    public Opening(List<Input> inputs, @Nullable Opening earlier) {
        this.inputs = inputs;
        this.earlier = earlier;
    }

    public boolean isFull() {
        return rows >= ROWS;
    }

    public void add(Batch batch) {
        if (!isFull() && batch.size() > 0) {
            batches.add(batch);
            rows += batch.size();
            proofs.clear();
        }
    }

    /** Notes a sign of decimal commas outside the columns in use, such as semicolons between the cells. */
    public void hintAtCommas() {
        hintsAtCommas = true;
    }

    /** From now on it is asked. Rows may still be added if only one thread reads the input. */
    public Opening ready() {
        ready = true;
        return this;
    }

    public boolean isReady() {
        return ready;
    }

    /** The rows as they came, if the step reads them whole. */
    public List<@Nullable Object> wholeRows() {
        int slot = inputs.indexOf(Input.Whole.ROW);
        List<@Nullable Object> all = new ArrayList<>();
        if (slot >= 0) {
            values(batch -> batch.column(slot)).forEach(all::add);
        }
        return all;
    }

    private Stream<@Nullable Object> values(Function<Batch, Column> columnOf) {
        return batches.stream()
                .map(columnOf)
                .<@Nullable Object>flatMap(column ->
                        IntStream.range(0, Math.min(ROWS, column.size())).<@Nullable Object>mapToObj(column::get))
                .limit(ROWS);
    }

    /** The column's decimal mark as far as it is proved, else {@link Conventions#UNDECLARED}. */
    char markOf(String column) {
        int proved = proved(column, MARKS);
        return proved == POINT ? '.' : proved == COMMA ? ',' : Conventions.UNDECLARED;
    }

    /** Whether {@code 1.234} has three decimals in this column, as it has unless something speaks against that. */
    boolean readsPointsPlainly(String column) {
        int proved = proved(column, MARKS);
        return proved == POINT || (proved == 0 && !doubtsPoints());
    }

    private boolean doubtsPoints() {
        return hintsAtCommas || (ofAllColumns() & WRITES_COMMA) != 0 || (earlier != null && earlier.doubtsPoints());
    }

    /** Those of the asked readings that the rows prove. What is computed from columns follows them all. */
    int proved(String column, int asked) {
        if (!ready) {
            throw new AggkitException("The opening rows are not known yet");
        }
        if (inputs.isEmpty()) {
            return 0;
        }
        boolean isColumn = slotOf(column) >= 0;
        int own = (isColumn ? ofColumn(column) : ofAllColumns()) & asked;
        return own != 0 || !isColumn ? own : inherited(column, asked);
    }

    private int inherited(String column, int asked) {
        if (earlier == null) {
            return 0;
        }
        int proved = earlier.ofColumn(column) & asked;
        return proved != 0 ? proved : earlier.inherited(column, asked);
    }

    private int slotOf(String column) {
        for (int slot = 0; slot < inputs.size(); slot++) {
            if (inputs.get(slot) instanceof Input.Field field && field.name().equals(column)) {
                return slot;
            }
        }
        return -1;
    }

    private int ofAllColumns() {
        int all = 0;
        for (Input input : inputs) {
            all |= input instanceof Input.Field field ? ofColumn(field.name()) : 0;
        }
        return all;
    }

    private int ofColumn(String column) {
        return proofs.computeIfAbsent(
                column,
                name -> values(batch -> find(name, batch))
                        .mapToInt(value -> value instanceof String text ? proofOf(text) : 0)
                        .reduce(0, (all, one) -> all | one));
    }

    /** A later step may ask about a column that this one only passed on. */
    private Column find(String name, Batch batch) {
        int slot = slotOf(name);
        int row = inputs.indexOf(Input.Whole.ROW);
        if (slot >= 0 || row < 0) {
            return slot >= 0 ? batch.column(slot) : ObjectColumn.repeat(null, 0);
        }
        return new FieldReader(Input.Field.of(List.of(name.split("\\.", -1))), Conventions.DEFAULT, new Evidence(0))
                .read(batch.column(row));
    }

    private static int proofOf(String text) {
        char mark = SpelledNumber.provedMark(text);
        if (mark == ',') {
            return text.indexOf(',') >= 0 ? COMMA | WRITES_COMMA : COMMA;
        }
        return mark == '.' ? POINT : Dates.provedOrder(text);
    }
}
