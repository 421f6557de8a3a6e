package io.aggkit.internal.value;

import io.aggkit.AggkitException;
import io.aggkit.internal.object.Shape;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Matches the names that users type with the names that exist. */
public final class Names {
    private static final Pattern LAG = Pattern.compile("(?i)\\b(lag|over)\\s*\\(");
    private static final int MOST_LISTED = 50;
    private static final int SHORTEST_WITH_SLIP = 4;

    private Names() {}

    /** The form in which names that differ in letter case, surrounding spaces or accent composition are equal. */
    public static String loose(String name) {
        return Values.composed(name.replace('\u00a0', ' ').strip()).toLowerCase(Locale.ROOT);
    }

    /** The place of a column: its exact name wins over a loose match. Gives -1 if there is none. */
    public static int indexOf(String name, List<String> names) {
        int exact = names.indexOf(name);
        if (exact >= 0) {
            if (names.lastIndexOf(name) != exact) {
                throw twice(name, name, name);
            }
            return exact;
        }
        String wanted = loose(name);
        int found = -1;
        for (int i = 0; i < names.size(); i++) {
            if (loose(names.get(i)).equals(wanted)) {
                if (found >= 0) {
                    throw twice(name, names.get(found), names.get(i));
                }
                found = i;
            }
        }
        return found;
    }

    /** Whether a path is another, or goes on from it, in any letter case. */
    public static boolean startsWith(List<String> path, List<String> start) {
        return path.size() >= start.size()
                && IntStream.range(0, start.size())
                        .allMatch(part -> loose(path.get(part)).equals(loose(start.get(part))));
    }

    /** How a row spells a column whose name may differ in letter case or spaces; null if it has none. */
    public static @Nullable String spellingIn(Object row, String name) {
        Shape shape = Shape.of(row);
        if (shape.get(row, name) != Shape.ABSENT) {
            return name;
        }
        List<String> names = shape.names(row);
        int place = indexOf(name, names);
        return place < 0 ? null : names.get(place);
    }

    /** For a name under which something is stored. */
    public static String requirePlain(String owner, @Nullable String name, int longest) {
        if (name == null || name.length() > longest || !name.matches("[A-Za-z0-9][A-Za-z0-9._-]*")) {
            throw new AggkitException("The name of " + owner + " is up to " + longest
                    + " letters, digits, dots, hyphens and underscores, not " + Values.quote(name));
        }
        return name;
    }

    public static AggkitException twice(String name, String first, String second) {
        String spellings = first.equals(second) ? "" : ", as " + Values.quote(first) + " and " + Values.quote(second);
        return new AggkitException("The column " + Values.quote(name) + " stands twice" + spellings);
    }

    /** Whether the values of the expression with this text may stem from an earlier row. */
    public static boolean looksBack(String expression) {
        return LAG.matcher(expression).find();
    }

    public static AggkitException unknownColumn(String name, Collection<String> columns) {
        String listed = columns.stream().limit(MOST_LISTED).map(Values::quote).collect(Collectors.joining(", "));
        return new AggkitException("There is no column " + Values.quote(name) + "." + suggestion(name, columns)
                + " The columns are " + listed + (columns.size() > MOST_LISTED ? ", ..." : ""));
    }

    /** " Did you mean 'x'?" for the nearest candidate, or nothing if none is close. A nested one may match by its last part. */
    public static String suggestion(String name, Collection<String> candidates) {
        String typed = loose(name);
        int nearest = Math.max(1, (typed.length() - typed.lastIndexOf('.')) / 4) + 1;
        String suggestion = "";
        for (String candidate : candidates) {
            String known = loose(candidate);
            int distance =
                    Math.min(distance(typed, known), distance(typed, known.substring(known.lastIndexOf('.') + 1)));
            if (distance < nearest) {
                nearest = distance;
                suggestion = " Did you mean " + Values.quote(candidate) + "?";
            }
        }
        return suggestion;
    }

    /** Swapped letters, and words that are joined in another way, are one slip. Short names need more in common. */
    private static int distance(String typed, String known) {
        if (typed.equals(known)) {
            return 0;
        }
        if (isNearMiss(typed, known)) {
            return 1;
        }
        int longest = Math.max(typed.length(), known.length());
        boolean far =
                Math.abs(typed.length() - known.length()) > typed.length() / 2 || longest < SHORTEST_WITH_SLIP - 1;
        return far ? Integer.MAX_VALUE : editDistance(typed, known);
    }

    /**
     * Whether one slip of the hand, or another way to join words, turns one name into the other. Short names are all
     * near each other, and names that differ in digits are a series.
     */
    public static boolean isNearMiss(String typed, String existing) {
        String a = loose(typed).replaceAll("[ _-]", "");
        String b = loose(existing).replaceAll("[ _-]", "");
        if (a.equals(b)) {
            return true;
        }
        if (a.replaceAll("\\d", "").equals(b.replaceAll("\\d", ""))) {
            return false;
        }
        int start = Arrays.mismatch(a.toCharArray(), b.toCharArray());
        int length = Math.max(a.length(), b.length()) - a.lastIndexOf('.', start) - 1;
        boolean swapped = a.length() == b.length()
                && start + 1 < a.length()
                && a.charAt(start) == b.charAt(start + 1)
                && a.charAt(start + 1) == b.charAt(start)
                && a.endsWith(b.substring(start + 2));
        return swapped ? length >= SHORTEST_WITH_SLIP - 1 : length >= SHORTEST_WITH_SLIP && editDistance(a, b) == 1;
    }

    private static int editDistance(String a, String b) {
        int[] costs = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 0; i < a.length(); i++) {
            int diagonal = costs[0]++;
            for (int j = 0; j < b.length(); j++) {
                int replace = diagonal + (a.charAt(i) == b.charAt(j) ? 0 : 1);
                diagonal = costs[j + 1];
                costs[j + 1] = Math.min(replace, Math.min(diagonal, costs[j]) + 1);
            }
        }
        return costs[b.length()];
    }
}
