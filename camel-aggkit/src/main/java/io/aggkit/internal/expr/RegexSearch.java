package io.aggkit.internal.expr;

import io.aggkit.internal.value.UnusableValue;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a pattern in one text after another, and bounds the work that each can cause. For one thread. */
final class RegexSearch {
    private static final int MOST_STEPS = 100_000_000;
    private static final String TOO_COSTLY = "makes the regular expression backtrack too far. Anchor or simplify it";

    private final Matcher matcher;
    private String text = "";
    private int steps;

    RegexSearch(Pattern pattern) {
        matcher = pattern.matcher(new Metered());
    }

    /** Starts on another text. */
    boolean first(String searched) {
        text = searched;
        steps = 0;
        return find(0);
    }

    /** As in DuckDB, an empty match right behind the last one does not count. */
    boolean next() {
        int end = matcher.end();
        return find(end) && (matcher.end() > end || (end < text.length() && find(end + 1)));
    }

    /** The last match, until the next search. */
    MatchResult match() {
        return matcher;
    }

    private boolean find(int from) {
        try {
            boolean found = matcher.find(from);
            while (found && isInsideLetter(matcher.start())) {
                found = matcher.find(matcher.start() + 1);
            }
            return found;
        } catch (StackOverflowError e) {
            // Java's matcher recurses for each repetition of a group.
            throw new UnusableValue(TOO_COSTLY);
        }
    }

    private boolean isInsideLetter(int place) {
        return place > 0
                && place < text.length()
                && Character.isSurrogatePair(text.charAt(place - 1), text.charAt(place));
    }

    private final class Metered implements CharSequence {
        @Override
        public char charAt(int index) {
            if (++steps > MOST_STEPS) {
                throw new UnusableValue(TOO_COSTLY);
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
