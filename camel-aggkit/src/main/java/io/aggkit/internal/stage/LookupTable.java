package io.aggkit.internal.stage;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.column.Tables;
import io.aggkit.internal.input.FieldReader;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Occasion;
import io.aggkit.internal.value.OpeningRows;
import io.aggkit.internal.value.Values;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The other table of a look-up, by its keys. It does not change, so any number of threads can use it. */
public final class LookupTable implements Occasion.Table {
    private static final int ROWS_AT_ONCE = 4096;

    private final KeyTable keys;
    /** By the number of a key, and then a row of missing values. */
    private final RowColumn rows;

    private final OpeningRows opening;
    private final TypedKeys typed;

    /**
     * @param all its rows, which begin with the keys
     * @param names the columns of those if there is no row
     * @param repeated columns that only repeat the keys, and are left out
     * @param keyNames how the table knows its keys
     */
    public LookupTable(
            Column all, List<String> names, List<String> repeated, List<String> keyNames, Conventions conventions) {
        int width = keyNames.size();
        this.keys = new KeyTable(width, conventions);
        this.opening = conventions.opening();
        Column tables = Tables.of(all);
        Map<String, String> spellings = new LinkedHashMap<>();
        Tables.change(tables, (table, matching) -> {
            table.schema()
                    .names()
                    .forEach(name -> spellings.putIfAbsent(tables == table ? name : Names.loose(name), name));
            return table;
        });
        List<String> columns = (all.size() == 0 ? names : spellings.values())
                .stream().filter(name -> Names.indexOf(name, repeated) < 0).toList();
        List<Column> cells = columns.stream()
                .map(name -> FieldReader.valuesOf(List.of(name), tables, conventions))
                .toList();
        int[] keyed = index(cells.subList(0, Math.min(width, cells.size())), all.size(), conventions);
        this.typed =
                new TypedKeys(IntStream.range(0, width).mapToObj(keys::column).toList(), keyNames, conventions);
        this.rows = new RowColumn(
                new Schema(columns.stream().skip(width).toList()),
                cells.stream()
                        .skip(width)
                        .map(column -> withMissing(column, keyed))
                        .toList(),
                keyed.length + 1);
    }

    /** Gives the rows that have a key. */
    private int[] index(List<Column> parts, int size, Conventions conventions) {
        IntArrayList keyed = new IntArrayList(size);
        for (int from = 0; from < size; from += ROWS_AT_ONCE) {
            int[] own =
                    IntStream.range(from, Math.min(size, from + ROWS_AT_ONCE)).toArray();
            Keys some = new Keys(
                    own.length,
                    conventions,
                    parts.stream().map(part -> part.select(own)).toArray(Column[]::new));
            for (int row = 0; row < own.length; row++) {
                int number = lacksPart(some, row) ? -1 : keys.add(some, row);
                if (number == keyed.size()) {
                    keyed.add(own[row]);
                } else if (number >= 0) {
                    throw new AggkitException(
                            "The key " + spelled(some, row) + " stands twice, in rows "
                                    + (keyed.getInt(number) + 1) + " and " + (own[row] + 1)
                                    + ", so a row would be multiplied. Keep one row for each key with distinct, or add a key to on");
                }
            }
        }
        return keyed.toIntArray();
    }

    private static Column withMissing(Column column, int[] keyed) {
        return ObjectColumn.of(keyed.length + 1, row -> row < keyed.length ? column.get(keyed[row]) : null);
    }

    private static boolean lacksPart(Keys keys, int row) {
        for (int part = 0; part < keys.width(); part++) {
            if (keys.part(part).isMissing(row)) {
                return true;
            }
        }
        return false;
    }

    private static String spelled(Keys keys, int row) {
        return keys.tuple(row).stream().map(Values::quote).collect(Collectors.joining(", "));
    }

    /** For each key the number of its row, or {@link #noRow}. */
    int[] find(Keys wanted, IntFunction<Conventions> reading) {
        int[] found = keys.findAll(wanted);
        for (int row = 0; row < found.length; row++) {
            if (found[row] < 0) {
                int number = typed.find(wanted, row, reading);
                found[row] = number < 0 ? noRow() : number;
            }
        }
        return found;
    }

    int noRow() {
        return rows.size() - 1;
    }

    RowColumn rows(int[] numbers) {
        return rows.select(numbers);
    }

    @Override
    public List<String> columns() {
        return rows.schema().names();
    }

    @Override
    public OpeningRows opening() {
        return opening;
    }
}
