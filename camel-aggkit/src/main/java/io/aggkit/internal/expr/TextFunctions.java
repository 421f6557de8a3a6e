package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;

/** Functions of text. They count code points, after composing accents. */
public final class TextFunctions {
    private TextFunctions() {}

    static Function<Batch, Column> map(Signature call, UnaryOperator<String> function) {
        return ScalarFunction.text(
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
        return ScalarFunction.text(parts, TextFunctions::joined);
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

    /** Leaves missing parts out, and takes each item of a list as a part. */
    static Function<Batch, Column> concatWithSeparator(Signature call) {
        call.arity(2, Signature.ANY);
        return batch -> {
            Operand separators = Operand.of(call.get(0), batch);
            List<Operand> parts = ScalarFunction.operands(call.arguments().subList(1, call.size()), batch);
            return ObjectColumn.of(
                    batch.size(),
                    row -> separators.isMissing(row) ? null : joined(call, separators.text(row), parts, row));
        };
    }

    private static String joined(Signature call, String separator, List<Operand> parts, int row) {
        StringJoiner joined = new StringJoiner(separator);
        for (Operand part : parts) {
            Object value = part.column().get(row);
            List<?> items = ListFunctions.items(value);
            try {
                for (Object item : items == null ? Collections.singletonList(value) : items) {
                    Object present = items == null ? item : ListFunctions.itemOf(part, item);
                    if (present != null) {
                        String text = Values.composed(Values.text(present));
                        requireRoom(call, part, text, joined.add(text).length());
                    }
                }
            } catch (UnusableValue e) {
                throw part.bad(row, e);
            }
        }
        return joined.toString();
    }

    /** Counts from 1, and gives 0 if the part is not there. */
    static Function<Batch, Column> position(Signature call) {
        return ScalarFunction.of(call.arity(2, 2).arguments(), (arguments, row) -> {
            String text = arguments.get(0).text(row);
            int at = text.indexOf(arguments.get(1).text(row));
            return at < 0 ? 0L : text.codePointCount(0, at) + 1L;
        });
    }

    static Function<Batch, Column> trim(Signature call, boolean left, boolean right) {
        return ScalarFunction.text(call.arity(1, 2).arguments(), (arguments, row) -> {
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

    static Function<Batch, Column> replace(Signature call) {
        return ScalarFunction.text(call.arity(3, 3).arguments(), (arguments, row) -> {
            String text = arguments.get(0).text(row);
            String separator = arguments.get(1).text(row);
            if (separator.isEmpty()) {
                return text;
            }
            List<String> kept = Separated.parts(text, separator);
            String replacement = arguments.get(2).text(row);
            long length = (kept.size() - 1L) * replacement.length()
                    + kept.stream().mapToLong(String::length).sum();
            requireRoom(call, arguments.get(0), text, length);
            return String.join(replacement, kept);
        });
    }

    /** @throws UnusableValue if a result of this length is longer than both its source and a cell */
    static void requireRoom(Signature call, Operand texts, String source, long length) {
        int most = texts.batch().conventions().limits().maxCellSize();
        if (length > Math.max(most, source.length())) {
            throw new UnusableValue("grows in " + call.name() + " past the limit maxCellSize=" + most);
        }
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
