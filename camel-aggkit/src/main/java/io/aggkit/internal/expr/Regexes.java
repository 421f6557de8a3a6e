package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Regular expressions. A pattern is a literal, never data, and the work that one value can cause is bounded. */
final class Regexes {
    private static final int MOST_STEPS = 100_000_000;
    private static final String TOO_COSTLY = "makes the regular expression backtrack too far. Anchor or simplify it";

    private Regexes() {}

    static Function<Batch, Column> matches(Signature call) {
        Pattern pattern = pattern(call.arity(2, 2));
        return ScalarFunction.of(
                call.arguments().subList(0, 1),
                (arguments, row) -> find(pattern, arguments.get(0).text(row)) != null);
    }

    /** Gives empty text if nothing matches. */
    static Function<Batch, Column> extract(Signature call) {
        Pattern pattern = pattern(call.arity(2, 3));
        int group = call.size() > 2 ? call.fixedCount(2, 0) : 0;
        if (group > pattern.matcher("").groupCount()) {
            throw new AggkitException("The regular expression has no group " + group);
        }
        return ScalarFunction.of(call.arguments().subList(0, 1), (arguments, row) -> {
            Matcher match = find(pattern, arguments.get(0).text(row));
            return match == null ? "" : Objects.requireNonNullElse(match.group(group), "");
        });
    }

    private static Pattern pattern(Signature call) {
        try {
            return Pattern.compile(Values.composed(call.fixedText(1)), Pattern.UNICODE_CASE);
        } catch (PatternSyntaxException e) {
            throw new AggkitException(
                    Values.quote(e.getPattern()) + " is not a regular expression: " + e.getDescription(), e);
        }
    }

    private static @Nullable Matcher find(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(new Metered(text));
        try {
            return matcher.find() ? matcher : null;
        } catch (StackOverflowError e) {
            // Java's matcher recurses for each repetition of a group.
            throw new UnusableValue(TOO_COSTLY);
        }
    }

    private static final class Metered implements CharSequence {
        private final String text;
        private int steps;

        Metered(String text) {
            this.text = text;
        }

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
