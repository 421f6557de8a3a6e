package io.aggkit.internal.value;

import io.aggkit.AggkitException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of one input. They settle the spellings that read two ways, such as {@code 1.234} and {@code 03/04/2024},
 * for each column in which they prove one reading. A column is looked at only when such a spelling turns up in it.
 */
public final class OpeningRows {
    public static final int ROWS = 1000;

    /** For a single message, which has no rows beside it. */
    public static final OpeningRows NONE = new OpeningRows(List.of(), null).ready();

    static final int POINT = 1;
    static final int COMMA = 2;
    static final int DAY_FIRST = 4;
    static final int MONTH_FIRST = 8;
    static final int MARKS = POINT | COMMA;
    static final int ORDERS = DAY_FIRST | MONTH_FIRST;
    private static final int WRITES_COMMA = 16;

    private final List<String> columns;
    private final @Nullable OpeningRows earlier;
    private final List<Part> parts = new ArrayList<>(1);
    private final Map<String, Integer> proofs = new ConcurrentHashMap<>();
    private final Set<String> namesInFiles = ConcurrentHashMap.newKeySet();
    private final Map<String, Boolean> known = new ConcurrentHashMap<>();
    private @Nullable OpeningRows joined;
    /** For one of many files, what they all prove. That settles what is computed, if it may stem from another. */
    private @Nullable OpeningRows allFiles;

    private int rows;
    private volatile boolean hintsAtCommas;
    private volatile boolean ready;

    /** Some of the rows. */
    public interface Part {
        /** @param column null for the rows as they came; there are no values if it was not read */
        List<@Nullable Object> valuesOf(@Nullable String column);
    }

    /**
     * @param columns those in use
     * @param earlier that of the step whose result this input is
     */
    public OpeningRows(List<String> columns, @Nullable OpeningRows earlier) {
        this.columns = columns;
        this.earlier = earlier;
    }

    /** Says that some columns of the result come from another input. Call it before any row is read. */
    public void follow(OpeningRows other) {
        joined = other;
    }

    public boolean isFull() {
        return rows >= ROWS;
    }

    public void add(int size, Part part) {
        if (!isFull() && size > 0) {
            parts.add(part);
            rows += size;
            proofs.clear();
            known.clear();
        }
    }

    /**
     * For an input of many files, which has no rows of its own: a reading is proved as long as each file proves it.
     *
     * @param names the columns that the file has
     * @param crossesRows whether a function such as {@code lag} takes values from row to row, and so from file to file
     */
    public void addFile(OpeningRows file, Collection<String> names, boolean crossesRows) {
        file.allFiles = crossesRows ? this : null;
        for (String name : names) {
            int proof = file.ofColumn(name);
            namesInFiles.add(Names.loose(name));
            hintsAtCommas = hintsAtCommas || (proof & COMMA) != 0;
            int twoWays = ((proof & MARKS) == MARKS ? MARKS : 0) | ((proof & ORDERS) == ORDERS ? ORDERS : 0);
            proofs.merge(name, proof & ~twoWays, (others, own) -> others & own);
        }
        hintsAtCommas = hintsAtCommas || file.hintsAtCommas;
    }

    /** Notes a sign of decimal commas outside the columns in use, such as semicolons between the cells. */
    public void hintAtCommas() {
        hintsAtCommas = true;
    }

    /** From now on it is asked. Rows may still be added if only one thread reads the input. */
    public OpeningRows ready() {
        ready = true;
        return this;
    }

    public boolean isReady() {
        return ready;
    }

    /** The rows as they came, if the step reads them whole. */
    public List<@Nullable Object> wholeRows() {
        return valuesOf(null);
    }

    private List<@Nullable Object> valuesOf(@Nullable String column) {
        List<@Nullable Object> all = new ArrayList<>();
        for (Part part : parts) {
            List<@Nullable Object> values = part.valuesOf(column);
            all.addAll(values.subList(0, Math.min(values.size(), ROWS - all.size())));
        }
        return all;
    }

    /** The column's decimal mark as far as it is proved, else {@link Conventions#UNDECLARED}. */
    char markOf(String column) {
        int proved = proved(column, MARKS);
        return proved == POINT ? '.' : proved == COMMA ? ',' : Conventions.UNDECLARED;
    }

    /** Whether {@code 1.234} has three decimals in this column, as it has unless something speaks against that. */
    public boolean readsPointsPlainly(String column) {
        int proved = proved(column, MARKS);
        OpeningRows judge = judgeOf(column);
        return proved == POINT
                || (proved == 0
                        && !(judge.has(column)
                                ? judge.doubtsPoints()
                                : judge.sources().anyMatch(OpeningRows::doubtsPoints)));
    }

    private OpeningRows judgeOf(String column) {
        if (joined != null && !has(column) && joined.has(column)) {
            return joined;
        }
        return allFiles != null && !columns.contains(column) ? allFiles : this;
    }

    /** Whether it is a column of this input, and not what was computed from those. */
    private boolean has(String column) {
        return columns.contains(column)
                || namesInFiles.contains(Names.loose(column))
                || known.computeIfAbsent(
                        column,
                        name -> wholeRows().stream()
                                .anyMatch(row -> row != null && Names.spellingIn(row, name) != null));
    }

    /** What its step makes of a column or, under another name, of several. */
    private int ofResult(String column) {
        return sources()
                .filter(source -> source.has(column))
                .findFirst()
                .map(source -> source.ofColumn(column))
                .orElseGet(() -> sources().mapToInt(OpeningRows::ofAllColumns).reduce(0, (all, one) -> all | one));
    }

    private boolean doubtsPoints() {
        return hintsAtCommas
                || (ofAllColumns() & WRITES_COMMA) != 0
                || (earlier != null && earlier.sources().anyMatch(OpeningRows::doubtsPoints));
    }

    /** Those of the asked readings that the rows prove. What is computed from columns follows them all. */
    int proved(String column, int asked) {
        if (!ready) {
            throw new AggkitException("The opening rows are not known yet");
        }
        boolean isColumn = columns.contains(column);
        int own = (isColumn ? ofColumn(column) : judgeOf(column).ofResult(column)) & asked;
        return own != 0 || !isColumn ? own : inherited(column, asked);
    }

    private int inherited(String column, int asked) {
        if (earlier == null) {
            return 0;
        }
        int proved = earlier.ofResult(column) & asked;
        return proved != 0 ? proved : earlier.inherited(column, asked);
    }

    /** The inputs that the result of its step is made of. */
    private Stream<OpeningRows> sources() {
        return joined == null ? Stream.of(this) : Stream.of(this, joined);
    }

    private int ofAllColumns() {
        return columns.stream().mapToInt(this::ofColumn).reduce(0, (all, one) -> all | one);
    }

    private int ofColumn(String column) {
        return proofs.computeIfAbsent(
                column,
                name -> valuesOf(name).stream()
                        .mapToInt(value -> value instanceof String text ? proofOf(text) : 0)
                        .reduce(0, (all, one) -> all | one));
    }

    private static int proofOf(String text) {
        char mark = SpelledNumber.provedMark(text);
        if (mark == ',') {
            return text.indexOf(',') >= 0 ? COMMA | WRITES_COMMA : COMMA;
        }
        return mark == '.' ? POINT : Dates.provedOrder(text);
    }
}
