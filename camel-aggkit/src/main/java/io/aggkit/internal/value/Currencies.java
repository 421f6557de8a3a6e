package io.aggkit.internal.value;

import io.aggkit.AggkitException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The one currency of each column that has any. Any thread may use it. */
public final class Currencies {
    private static final char SEPARATOR = 0;
    private static final Map<String, String> CODES =
            Map.of("\u20ac", "EUR", "\u00a3", "GBP", "US$", "USD", "\u20b9", "INR", "R$", "BRL", "kr.", "kr");

    private volatile Map<String, String> ofColumn = Map.of();

    public static boolean areOne(String unit, String other) {
        return CODES.getOrDefault(unit, unit).equals(CODES.getOrDefault(other, other));
    }

    public static String mixed(String unit, String other) {
        return "has two currencies, " + unit + " and " + other
                + ". Keep one with where, or take the signs off with replace";
    }

    /** @throws AggkitException if the column has had another */
    public synchronized void add(String column, String unit) {
        ofColumn = ofColumn.isEmpty() ? new HashMap<>() : ofColumn;
        String known = ofColumn.putIfAbsent(column, unit);
        if (known != null && !areOne(known, unit)) {
            throw new AggkitException("The column " + column + " " + mixed(known, unit));
        }
    }

    /** A text for each column, to be stored among the names of columns. */
    public synchronized List<String> entries() {
        return ofColumn.isEmpty()
                ? List.of()
                : ofColumn.entrySet().stream()
                        .map(entry -> SEPARATOR + entry.getValue() + SEPARATOR + entry.getKey())
                        .toList();
    }

    public static boolean isEntry(String text) {
        return !text.isEmpty() && text.charAt(0) == SEPARATOR && text.indexOf(SEPARATOR, 1) > 0;
    }

    /** @throws AggkitException if the column has had another currency */
    public void add(String entry) {
        int end = entry.indexOf(SEPARATOR, 1);
        add(entry.substring(end + 1), entry.substring(1, end));
    }

    /** Takes in a stored entry. Of two instances that began with different currencies, the first prevails. */
    public synchronized void restore(String entry) {
        if (!ofColumn.containsKey(entry.substring(entry.indexOf(SEPARATOR, 1) + 1))) {
            add(entry);
        }
    }

    public void clear() {
        if (!ofColumn.isEmpty()) {
            ofColumn = Map.of();
        }
    }
}
