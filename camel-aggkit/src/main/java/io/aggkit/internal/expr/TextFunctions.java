package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.value.UnusableValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;

/** Functions of text. They count code points, after composing accents. */
public final class TextFunctions {
    private TextFunctions() {}

    /** What is made from a cast to text is still ordered as text. */
    private static Function<Batch, Column> text(List<Expr> arguments, ScalarFunction function) {
        return batch -> {
            List<Operand> operands = ScalarFunction.operands(arguments, batch);
            ObjectColumn results = ScalarFunction.apply(operands, function);
            return operands.get(0).column().isVerbatim() ? results.verbatim() : results;
        };
    }

    static Function<Batch, Column> map(Signature call, UnaryOperator<String> function) {
        return text(
                call.arity(1, 1).arguments(),
                (arguments, row) -> function.apply(arguments.get(0).text(row)));
    }

    static Function<Batch, Column> test(Signature call, BiPredicate<String, String> test) {
        return ScalarFunction.of(
                call.arity(2, 2).arguments(),
                (arguments, row) ->
                        test.test(arguments.get(0).text(row), arguments.get(1).text(row)));
    }

    /** Letter by letter, so that the length stays. */
    static String upper(String text) {
        StringBuilder upper = new StringBuilder(text.length());
        text.codePoints().forEach(letter -> upper.appendCodePoint(Character.toUpperCase(letter)));
        return upper.toString();
    }

    /** {@code ||}, which gives null if a part is missing. */
    public static Function<Batch, Column> join(List<Expr> parts) {
        return text(parts, TextFunctions::joined);
    }

    /** Leaves missing parts out. */
    static Function<Batch, Column> concat(Signature call) {
        call.arity(1, Signature.ANY);
        return batch -> {
            List<Operand> parts = ScalarFunction.operands(call.arguments(), batch);
            return ObjectColumn.of(batch.size(), row -> joined(parts, row));
        };
    }

    private static String joined(List<Operand> parts, int row) {
        StringBuilder joined = new StringBuilder();
        for (Operand part : parts) {
            if (!part.isMissing(row)) {
                joined.append(part.text(row));
            }
        }
        return joined.toString();
    }

    static Function<Batch, Column> length(Signature call) {
        return ScalarFunction.of(call.arity(1, 1).arguments(), (arguments, row) -> {
            if (arguments.get(0).value(row) instanceof Collection<?> list) {
                return (long) list.size();
            }
            String text = arguments.get(0).text(row);
            return (long) text.codePointCount(0, text.length());
        });
    }

    static Function<Batch, Column> trim(Signature call, boolean left, boolean right) {
        return text(call.arity(1, 2).arguments(), (arguments, row) -> {
            String text = arguments.get(0).text(row);
            String listed = arguments.size() > 1 ? arguments.get(1).text(row) : null;
            IntPredicate unwanted = listed == null
                    ? letter -> Character.getType(letter) == Character.SPACE_SEPARATOR
                    : letter -> listed.indexOf(letter) >= 0;
            int start = 0;
            int end = text.length();
            while (left && start < end && unwanted.test(text.codePointAt(start))) {
                start = text.offsetByCodePoints(start, 1);
            }
            while (right && start < end && unwanted.test(text.codePointBefore(end))) {
                end = text.offsetByCodePoints(end, -1);
            }
            return text.substring(start, end);
        });
    }

    /** A negative start counts from the end, and a negative length reaches to the left. */
    static Function<Batch, Column> substring(Signature call) {
        return text(call.arity(2, 3).arguments(), (arguments, row) -> {
            String text = arguments.get(0).text(row);
            int length = text.codePointCount(0, text.length());
            long position = arguments.get(1).integer(row);
            long start = position < 0 ? length + position : position - 1;
            long end = arguments.size() > 2 ? start + arguments.get(2).integer(row) : length;
            int from = (int) Math.max(0, Math.min(length, Math.min(start, end)));
            int to = (int) Math.max(0, Math.min(length, Math.max(start, end)));
            return text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to));
        });
    }

    static Function<Batch, Column> replace(Signature call) {
        return text(call.arity(3, 3).arguments(), (arguments, row) -> {
            String text = arguments.get(0).text(row);
            List<String> kept = split(text, arguments.get(1).text(row));
            String replacement = arguments.get(2).text(row);
            long length = (kept.size() - 1L) * replacement.length()
                    + kept.stream().mapToLong(String::length).sum();
            int most = arguments.get(0).batch().conventions().limits().maxCellSize();
            if (length > Math.max(most, text.length())) {
                throw new UnusableValue("grows in replace past the limit maxCellSize=" + most);
            }
            return String.join(replacement, kept);
        });
    }

    /** Parts count from 1, or from -1 at the end. An empty separator parts the letters. */
    static Function<Batch, Column> splitPart(Signature call) {
        return text(call.arity(3, 3).arguments(), (arguments, row) -> {
            String text = arguments.get(0).text(row);
            String separator = arguments.get(1).text(row);
            List<String> parts = separator.isEmpty()
                    ? text.codePoints().mapToObj(Character::toString).toList()
                    : split(text, separator);
            int position = arguments.get(2).integer(row);
            int place = position < 0 ? parts.size() + position : position - 1;
            return place >= 0 && place < parts.size() ? parts.get(place) : "";
        });
    }

    private static List<String> split(String text, String separator) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int at = separator.isEmpty() ? -1 : text.indexOf(separator);
                at >= 0;
                at = text.indexOf(separator, start)) {
            parts.add(text.substring(start, at));
            start = at + separator.length();
        }
        parts.add(text.substring(start));
        return parts;
    }

    static Function<Batch, Column> chr(Signature call) {
        return ScalarFunction.of(call.arity(1, 1).arguments(), (arguments, row) -> {
            int codePoint = arguments.get(0).integer(row);
            if (!Character.isValidCodePoint(codePoint) || Character.getType(codePoint) == Character.SURROGATE) {
                throw new UnusableValue("is not the number of a character");
            }
            return Character.toString(codePoint);
        });
    }
}
