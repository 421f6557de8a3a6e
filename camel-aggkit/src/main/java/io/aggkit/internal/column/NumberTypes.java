package io.aggkit.internal.column;

import io.aggkit.internal.value.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives a column that holds numbers of several Java types the one type that holds them all. */
public final class NumberTypes {

    /** What some of a column's values are. */
    private static final int LONG = 1;

    private static final int OTHER_INTEGER = 2;
    private static final int DOUBLE = 4;
    private static final int DECIMAL = 8;
    private static final int NO_NUMBER = 16;

    private final Predicate<String> isComputed;
    private final Map<String, Integer> kinds = new HashMap<>();

    /** @param isComputed tells the columns that it is for by their names */
    public NumberTypes(Predicate<String> isComputed) {
        this.isComputed = isComputed;
    }

    /** Looks at some whole rows, and gives them in the form that {@link #unified} takes without further work. */
    public Column see(Column rows) {
        Column tables = Tables.of(rows);
        Tables.change(tables, (table, matching) -> {
            List<String> names = table.schema().names();
            for (int place = 0; place < names.size(); place++) {
                String name = names.get(place);
                int known = kinds.getOrDefault(name, 0);
                if ((known & NO_NUMBER) == 0 && isComputed.test(name)) {
                    kinds.put(name, known | kindsIn(table.column(place)));
                }
            }
            return table;
        });
        return tables;
    }

    /** Call it once all rows have been seen. */
    public Column unified(Column rows) {
        Column unified = rows;
        for (Map.Entry<String, Integer> column : kinds.entrySet()) {
            int all = column.getValue();
            if ((all & NO_NUMBER) == 0 && Integer.bitCount(all) > 1) {
                unified = Tables.change(unified, (table, matching) -> {
                    int place = table.schema().placeOf(column.getKey());
                    return place < 0 ? table : table.withColumn(place, widened(table.column(place), all));
                });
            }
        }
        return unified;
    }

    private static int kindsIn(Column column) {
        int kinds = 0;
        if (column instanceof DoubleColumn reals) {
            for (double value : reals.values) {
                kinds |= Double.isNaN(value) ? 0 : Double.isFinite(value) ? DOUBLE : NO_NUMBER;
            }
            return kinds;
        }
        if (column instanceof NumberColumn numbers) {
            for (byte scale : numbers.scales) {
                kinds |= scale == 0 ? LONG : scale == NumberColumn.MISSING ? 0 : DECIMAL;
            }
            return kinds;
        }
        for (int row = 0; row < column.size() && (kinds & NO_NUMBER) == 0; row++) {
            kinds |= kindOf(column.get(row));
        }
        return kinds;
    }

    private static int kindOf(@Nullable Object value) {
        if (value instanceof Long) {
            return LONG;
        }
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return OTHER_INTEGER;
        }
        if (value instanceof Double || value instanceof Float) {
            return Double.isFinite(((Number) value).doubleValue()) ? DOUBLE : NO_NUMBER;
        }
        return value == null ? 0 : value instanceof BigDecimal || value instanceof BigInteger ? DECIMAL : NO_NUMBER;
    }

    private static Column widened(Column source, int kinds) {
        return Column.view(source.size(), row -> {
            if (!(source.get(row) instanceof Number number)) {
                return null;
            }
            BigDecimal exact = (kinds & (DECIMAL | DOUBLE)) == 0 ? null : Numbers.decimal(number);
            return exact == null
                    ? (Object) number.longValue()
                    : (kinds & DECIMAL) != 0 ? exact : (Object) exact.doubleValue();
        });
    }
}
