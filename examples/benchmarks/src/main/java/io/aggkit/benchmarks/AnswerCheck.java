package io.aggkit.benchmarks;

import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares aggkit's rows with a peer's, in any order. Peers type their columns and sum in doubles. */
final class AnswerCheck {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final double TOLERANCE = 1e-9;

    private final List<String> keys;
    private final Map<String, Map<?, ?>> unmatched = new HashMap<>();

    AnswerCheck(List<String> keys, List<?> rows) {
        this.keys = keys;
        for (Object element : rows) {
            Map<?, ?> row = (Map<?, ?>) element;
            if (unmatched.put(keyOf(row), row) != null) {
                throw difference("aggkit repeats the key of " + row);
            }
        }
    }

    void requireSame(List<?> peerRows) {
        peerRows.forEach(row -> match((Map<?, ?>) row));
        requireAllMatched();
    }

    void match(Map<?, ?> peerRow) {
        Map<?, ?> row = unmatched.remove(keyOf(peerRow));
        boolean same = row != null
                && row.keySet().equals(peerRow.keySet())
                && row.entrySet().stream().allMatch(cell -> same(cell.getValue(), peerRow.get(cell.getKey())));
        if (!same) {
            throw difference("aggkit has " + row + " and the peer " + peerRow);
        }
    }

    void requireAllMatched() {
        if (!unmatched.isEmpty()) {
            throw difference("the peer lacks " + unmatched.values().iterator().next());
        }
    }

    private String keyOf(Map<?, ?> row) {
        return keys.stream().map(key -> String.valueOf(typed(row.get(key)))).collect(Collectors.joining(","));
    }

    private static boolean same(@Nullable Object ours, @Nullable Object theirs) {
        if (ours instanceof List<?> left && theirs instanceof List<?> right) {
            return left.size() == right.size()
                    && IntStream.range(0, left.size()).allMatch(i -> same(left.get(i), right.get(i)));
        }
        if (typed(ours) instanceof Double left && typed(theirs) instanceof Double right) {
            return Math.abs(left - right) <= TOLERANCE * Math.max(1, Math.abs(right));
        }
        return Objects.equals(typed(ours), typed(theirs));
    }

    /** A number as a double. NaN, such as the correlation of a constant, counts as no value. */
    private static @Nullable Object typed(@Nullable Object value) {
        if (value instanceof LocalDate day) {
            return day.toString();
        }
        if (value instanceof Number number) {
            return Double.isNaN(number.doubleValue()) ? null : number.doubleValue();
        }
        return value instanceof String text && NUMBER.matcher(text).matches() ? Double.valueOf(text) : value;
    }

    private static IllegalStateException difference(String detail) {
        return new IllegalStateException("The answers differ: " + detail);
    }
}
