package io.aggkit.internal.column;

import com.fasterxml.jackson.databind.JsonNode;
import io.aggkit.internal.object.Shape;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Estimates how much of the heap values take. */
public final class Sizes {
    public static final int REFERENCE = 4;

    /** What a column takes beside its values. */
    static final int COLUMN = 96;

    private static final int OBJECT = 24;
    private static final int MAP_ENTRY = 40;
    private static final int DEEPEST = 6;
    private static final int SAMPLES = 8;

    private Sizes() {}

    public static long of(@Nullable Object value) {
        return of(value, 0);
    }

    /** What one of a column's values takes as an object, judged by a few. */
    public static long ofOne(Column column) {
        return mean(column.size(), row -> of(column.get(row)));
    }

    static long mean(int size, IntToLongFunction sizeOfRow) {
        int samples = Math.min(size, SAMPLES);
        long all = 0;
        for (int sample = 0; sample < samples; sample++) {
            all += sizeOfRow.applyAsLong((int) ((long) sample * size / samples));
        }
        return samples == 0 ? 0 : (all + samples - 1) / samples;
    }

    private static long of(@Nullable Object value, int depth) {
        if (value == null || value instanceof Boolean) {
            return 0;
        }
        if (value instanceof String text) {
            return 2L * OBJECT + text.length();
        }
        if (value instanceof Number) {
            return value instanceof BigDecimal ? 2L * OBJECT : OBJECT;
        }
        if (value instanceof byte[] bytes) {
            return (long) OBJECT + bytes.length;
        }
        return depth == DEEPEST ? OBJECT : 2L * OBJECT + ofContents(value, depth + 1);
    }

    /** A user's own collection may load lazily, so it is not looked into. */
    private static long ofContents(Object value, int depth) {
        if (value instanceof Rank rank) {
            return of(rank.value(), depth) + OBJECT;
        }
        if (value instanceof List<?> items && (value instanceof ArrayList || value instanceof WatchedList)) {
            return items.size() * (REFERENCE + mean(items.size(), place -> of(items.get(place), depth)));
        }
        if (value instanceof JsonNode tree) {
            return tree.size() * 4L * MAP_ENTRY;
        }
        long[] cells = {0};
        if (value instanceof Row || value instanceof HashMap || value instanceof Record) {
            int entry = value instanceof HashMap ? MAP_ENTRY : REFERENCE;
            Shape.of(value).forEach(value, (name, cell) -> cells[0] += entry + of(cell, depth));
        }
        return cells[0];
    }
}
