package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** A {@code like} pattern. Matching takes at most the text's length times the pattern's. */
public final class Like {
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;
    private static final int NO_ESCAPE = -3;

    private final int[] pattern;
    private final boolean anyCase;

    private Like(String text, int escape, boolean anyCase) {
        this.anyCase = anyCase;
        int[] letters = text.codePoints().toArray();
        int length = 0;
        boolean escaped = false;
        for (int letter : letters) {
            if (!escaped && letter == escape) {
                escaped = true;
            } else {
                int wildcard = letter == '%' ? ANY_RUN : ANY_ONE;
                letters[length++] = !escaped && (letter == '%' || letter == '_') ? wildcard : fold(letter);
                escaped = false;
            }
        }
        if (escaped) {
            throw new UnusableValue("The pattern ends with its escape character");
        }
        pattern = Arrays.copyOf(letters, length);
    }

    /** @param operands the text, the pattern, and perhaps the escape character */
    public static Function<Batch, Column> of(List<Expr> operands, boolean anyCase) {
        int escape = operands.size() > 2 ? escape(operands.get(2)) : NO_ESCAPE;
        if (operands.get(1).constant().orElse(null) instanceof String fixed) {
            Like like = new Like(Values.composed(fixed), escape, anyCase);
            return ScalarFunction.of(
                    operands.subList(0, 1),
                    (arguments, row) -> like.matches(arguments.get(0).text(row)));
        }
        return ScalarFunction.of(operands.subList(0, 2), (arguments, row) -> {
            try {
                return new Like(arguments.get(1).text(row), escape, anyCase)
                        .matches(arguments.get(0).text(row));
            } catch (UnusableValue e) {
                throw arguments.get(1).bad(row, "is a pattern that ends with its escape character");
            }
        });
    }

    private static int escape(Expr expr) {
        if (expr.constant().orElse(null) instanceof String text && text.codePointCount(0, text.length()) == 1) {
            return text.codePointAt(0);
        }
        throw new AggkitException("escape takes one character in single quotes");
    }

    private int fold(int letter) {
        return anyCase ? Character.toLowerCase(letter) : letter;
    }

    /** Only the latest {@code %} is ever tried again: whatever an earlier one could take, it can too. */
    private boolean matches(String text) {
        int place = 0;
        int at = 0;
        int afterRun = -1;
        int runEnd = 0;
        while (at < text.length()) {
            int letter = text.codePointAt(at);
            if (place < pattern.length && pattern[place] == ANY_RUN) {
                afterRun = ++place;
                runEnd = at;
                if (place == pattern.length) {
                    return true;
                }
            } else if (place < pattern.length && (pattern[place] == ANY_ONE || pattern[place] == fold(letter))) {
                place++;
                at += Character.charCount(letter);
            } else if (afterRun >= 0) {
                runEnd += Character.charCount(text.codePointAt(runEnd));
                at = runEnd;
                place = afterRun;
            } else {
                return false;
            }
        }
        while (place < pattern.length && pattern[place] == ANY_RUN) {
            place++;
        }
        return place == pattern.length;
    }
}
