package io.aggkit.internal.format;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Values;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of a table that is being written. They are fixed before its first row. */
public final class OutputColumns {
    private final Map<String, Integer> places = new HashMap<>();
    private final String format;
    private final Consumer<Collection<String>> header;

    /**
     * @param names if there are none, the first row's
     * @param header gets the names once they are known
     */
    public OutputColumns(Collection<String> names, String format, Consumer<Collection<String>> header) {
        this.format = format;
        this.header = header;
        fix(names);
    }

    /** All that the rows have, in the order in which they first come. */
    public static Collection<String> of(Iterable<@Nullable Object> rows) {
        Set<String> columns = new LinkedHashSet<>();
        rows.forEach(row -> Shape.of(row).forEach(row, (name, value) -> columns.add(name)));
        return columns;
    }

    public static Collection<String> of(Column rows) {
        return rows instanceof RowColumn table && table.size() > 0
                ? table.schema().names()
                : of(() -> IntStream.range(0, rows.size())
                        .<@Nullable Object>mapToObj(rows::get)
                        .iterator());
    }

    private void fix(Collection<String> names) {
        names.forEach(name -> places.put(name, places.size()));
        if (!names.isEmpty()) {
            header.accept(names);
        }
    }

    /** A row's values, each at the place of its column. */
    public @Nullable Object[] cellsOf(@Nullable Object row) {
        if (places.isEmpty()) {
            fix(of(Collections.singletonList(row)));
        }
        @Nullable Object[] cells = new Object[places.size()];
        Shape.of(row).forEach(row, (name, value) -> {
            Integer place = places.get(name);
            if (place == null) {
                throw new AggkitException(
                        "A row has the column " + Values.quote(name) + ", which the " + format
                                + " header that is already written lacks. Leave outputType=StreamList out, or use outputFormat=jsonl");
            }
            cells[place] = value;
        });
        return cells;
    }
}
