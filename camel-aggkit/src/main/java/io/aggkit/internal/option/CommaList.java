package io.aggkit.internal.option;

import io.aggkit.AggkitException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Lists of plain texts in options, such as {@code Q1, Q2, 'Smith, J.'}. */
public final class CommaList {
    private static final Pattern ENTRY =
            Pattern.compile("\\G\\s*+(?:'((?:[^']++|'')*+)'\\s*+|\"((?:[^\"]++|\"\")*+)\"\\s*+|([^,]*+))(,|\\z)");

    private CommaList() {}

    public static List<String> split(Option option, String text) {
        List<String> entries = new ArrayList<>();
        Matcher entry = ENTRY.matcher(text);
        while (entry.find()) {
            if (entry.group(1) != null) {
                entries.add(entry.group(1).replace("''", "'"));
            } else if (entry.group(2) != null) {
                entries.add(entry.group(2).replace("\"\"", "\""));
            } else if (entry.group(3).isBlank()) {
                throw new AggkitException(
                        "Option " + option + " has an empty entry at position " + (entry.start() + 1));
            } else {
                entries.add(entry.group(3).strip());
            }
            if (entry.group(4).isEmpty()) {
                break;
            }
        }
        return entries;
    }

    public static String join(Collection<String> entries) {
        return entries.stream()
                .map(entry -> "'" + entry.replace("'", "''") + "'")
                .collect(Collectors.joining(","));
    }
}
