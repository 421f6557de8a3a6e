package io.aggkit.internal.value;

import io.aggkit.AggkitException;

/** Bounds on what one input may ask of memory and time. Sizes are in bytes. Each is the option of its name. */
public record Limits(
        int maxCellSize,
        int maxRecordSize,
        int maxColumns,
        int maxPivotColumns,
        int maxNesting,
        int maxDigits,
        int maxGroups) {

    public static final Limits DEFAULT = new Limits(4 << 20, 8 << 20, 20_000, 20_000, 200, 1000, 100_000_000);

    public static AggkitException exceeded(String what, String option, int limit) {
        return new AggkitException(describe(what, option, limit));
    }

    public static String describe(String what, String option, int limit) {
        return what + " is over the limit " + option + "=" + limit + ". Raise it if that is intended";
    }
}
