package io.aggkit.internal.value;

import java.util.Iterator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes up the patterns that would read a date whose order of day, month and year is not known. */
final class DatePatterns {
    private static final Pattern TIME = Pattern.compile("(?i)\\d\\d?:\\d\\d(?<seconds>:\\d\\d)?(?<half> ?[ap]m)?");
    private static final Pattern PART = Pattern.compile("\\d+|\\p{L}+");

    private DatePatterns() {}

    /** The patterns, joined by "or". */
    static String of(String text) {
        Matcher time = TIME.matcher(text);
        boolean hasTime = time.find();
        String date = hasTime ? text.substring(0, time.start()) : text;
        List<String> parts =
                PART.matcher(date).results().map(MatchResult::group).toList();
        boolean namesMonth = parts.size() > 1 && !date.matches("[\\d\\W]*");
        if (parts.size() < 2 || parts.size() > 3 || (hasTime && time.end() < text.length())) {
            return "dd/MM/yyyy or MM/dd/yyyy";
        }
        String clock = !hasTime
                ? ""
                : (time.group("half") == null ? "H" : "h") + ":mm" + (time.group("seconds") == null ? "" : ":ss")
                        + (time.group("half") == null ? "" : time.group("half").replaceAll("\\S+", "a"));
        String year = parts.get(parts.size() - 1).length() > 2 ? "yyyy" : "yy";
        if (namesMonth) {
            return spelled(date, parts.size() == 2 ? List.of("MMM", year) : List.of("d", "MMM", year)) + clock;
        }
        return spelled(date, List.of("d", "M", year)) + clock + " or " + spelled(date, List.of("M", "d", year)) + clock;
    }

    private static String spelled(String date, List<String> fields) {
        Iterator<String> next = fields.iterator();
        return PART.matcher(date).replaceAll(part -> next.next());
    }
}
