package io.aggkit.internal.input;

import com.fasterxml.jackson.databind.JsonNode;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Copies what a sender may change and send again: the JDK's own maps, lists, arrays and dates, and JSON trees. */
public final class Snapshots {
    /** A value that holds itself is refused later, where that matters. */
    private static final int DEEPEST = 16;

    private Snapshots() {}

    /** The same batch if none of its values can change. */
    @SuppressWarnings("ReferenceEquality")
    public static Batch of(Batch batch) {
        Batch result = batch;
        for (int slot = 0; slot < batch.width(); slot++) {
            Column column = batch.column(slot);
            @Nullable Object[] copies = null;
            for (int row = 0; column instanceof ObjectColumn && row < column.size(); row++) {
                Object copy = of(column.get(row));
                if (copy != column.get(row)) {
                    copies = copies != null
                            ? copies
                            : IntStream.range(0, column.size())
                                    .mapToObj(column::get)
                                    .toArray();
                    copies[row] = copy;
                }
            }
            result = copies == null ? result : result.withColumn(slot, ObjectColumn.of(copies));
        }
        return result;
    }

    public static @Nullable Object of(@Nullable Object value) {
        return value == null || value instanceof String || value instanceof Number ? value : of(value, 0);
    }

    @SuppressWarnings("JavaUtilDate")
    private static @Nullable Object of(@Nullable Object value, int depth) {
        Class<?> type = value == null || depth == DEEPEST ? Void.class : value.getClass();
        if (value instanceof HashMap<?, ?> map && (type == HashMap.class || type == LinkedHashMap.class)) {
            Map<Object, @Nullable Object> copy = new LinkedHashMap<>(map);
            copy.replaceAll((name, cell) -> of(cell, depth + 1));
            return copy;
        }
        if (value instanceof TreeMap<?, ?> map && type == TreeMap.class) {
            return map.clone();
        }
        if (value instanceof ArrayList<?> list && type == ArrayList.class) {
            List<@Nullable Object> copy = new ArrayList<>(list);
            copy.replaceAll(item -> of(item, depth + 1));
            return copy;
        }
        if (value instanceof java.util.Date date) {
            return date.clone();
        }
        if (value instanceof Object[] array) {
            return array.clone();
        }
        return value instanceof JsonNode tree ? tree.deepCopy() : value;
    }
}
