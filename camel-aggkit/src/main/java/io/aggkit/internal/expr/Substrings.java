package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.UnusableValue;
import java.util.function.Function;

/** Functions that cut or fill a text to a number of code points. */
final class Substrings {
    private Substrings() {}

    /** A negative start counts from the end, and a negative length reaches to the left. */
    static Function<Batch, Column> substring(Signature call) {
        return ScalarFunction.text(call.arity(2, 3).arguments(), (arguments, row) -> {
            String text = arguments.get(0).text(row);
            int length = length(text);
            long position = arguments.get(1).integer(row);
            long start = position < 0 ? length + position : position - 1;
            long end = arguments.size() > 2 ? start + arguments.get(2).integer(row) : length;
            return cut(text, length, Math.min(start, end), Math.max(start, end));
        });
    }

    /** A negative count leaves so many off the end. */
    static Function<Batch, Column> left(Signature call) {
        return ScalarFunction.text(call.arity(2, 2).arguments(), (arguments, row) -> {
            String text = arguments.get(0).text(row);
            int length = length(text);
            long count = arguments.get(1).integer(row);
            return cut(text, length, 0, count < 0 ? length + count : count);
        });
    }

    /** A negative count leaves so many off the start. */
    static Function<Batch, Column> right(Signature call) {
        return ScalarFunction.text(call.arity(2, 2).arguments(), (arguments, row) -> {
            String text = arguments.get(0).text(row);
            int length = length(text);
            long count = arguments.get(1).integer(row);
            return cut(text, length, count < 0 ? -count : length - count, length);
        });
    }

    /** A text that is too long loses its end. */
    static Function<Batch, Column> pad(Signature call, boolean left) {
        return ScalarFunction.text(call.arity(3, 3).arguments(), (arguments, row) -> {
            String text = arguments.get(0).text(row);
            int length = length(text);
            int count = arguments.get(1).integer(row);
            if (count <= length) {
                return cut(text, length, 0, count);
            }
            TextFunctions.requireRoom(call, arguments.get(0), text, count);
            String filler = arguments.get(2).text(row);
            int width = length(filler);
            if (width == 0) {
                throw new UnusableValue("cannot be filled up with empty text");
            }
            int lacking = count - length;
            String padding = filler.repeat(lacking / width).concat(cut(filler, width, 0, lacking % width));
            return left ? padding.concat(text) : text.concat(padding);
        });
    }

    static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** The code points between two places, which may lie outside the text. */
    private static String cut(String text, int length, long start, long end) {
        int from = (int) Math.max(0, Math.min(length, start));
        int to = (int) Math.max(0, Math.min(length, end));
        return length == text.length()
                ? text.substring(from, to)
                : text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to));
    }
}
