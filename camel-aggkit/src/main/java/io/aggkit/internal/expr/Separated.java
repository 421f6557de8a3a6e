package io.aggkit.internal.expr;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Texts as lists of their parts. A list is built only if it is asked for as a whole, not for one part or for its
 * length. An empty separator parts the letters, and a missing one nothing.
 */
final class Separated extends Column {
    private final @Nullable String[] texts;
    private final @Nullable String[] separators;

    private Separated(Operand texts, Operand separators) {
        this.texts = textsOf(texts);
        this.separators = textsOf(separators);
    }

    private static @Nullable String[] textsOf(Operand values) {
        @Nullable String[] texts = new String[values.size()];
        for (int row = 0; row < texts.length; row++) {
            texts[row] = values.isMissing(row) ? null : values.text(row);
        }
        return texts;
    }

    static Function<Batch, Column> split(Signature call) {
        call.arity(2, 2);
        return batch -> new Separated(Operand.of(call.get(0), batch), Operand.of(call.get(1), batch));
    }

    /** Gives empty text if there is no such part. */
    static Function<Batch, Column> splitPart(Signature call) {
        return ScalarFunction.text(
                call.arity(3, 3).arguments(),
                (arguments, row) -> Objects.requireNonNullElse(
                        part(
                                arguments.get(0).text(row),
                                arguments.get(1).text(row),
                                arguments.get(2).integer(row)),
                        ""));
    }

    @Override
    public int size() {
        return texts.length;
    }

    @Override
    public boolean isMissing(int row) {
        return texts[row] == null;
    }

    @Override
    public @Nullable List<String> get(int row) {
        String text = texts[row];
        return text == null ? null : parts(text, separators[row]);
    }

    int count(int row) {
        return count(Objects.requireNonNull(texts[row]), separators[row]);
    }

    @Nullable
    String part(int row, int position) {
        return part(Objects.requireNonNull(texts[row]), separators[row], position);
    }

    static List<String> parts(String text, @Nullable String separator) {
        List<String> parts = new ArrayList<>();
        for (int start = 0; start >= 0; ) {
            int end = end(text, separator, start);
            parts.add(text.substring(start, end));
            start = next(text, separator, end);
        }
        return parts;
    }

    private static int count(String text, @Nullable String separator) {
        int count = 0;
        for (int start = 0; start >= 0; start = next(text, separator, end(text, separator, start))) {
            count++;
        }
        return count;
    }

    /** Parts count from 1, or from -1 at the end. */
    private static @Nullable String part(String text, @Nullable String separator, int position) {
        int place = position < 0 ? count(text, separator) + position : position - 1;
        int start = place < 0 ? -1 : 0;
        for (int passed = 0; passed < place && start >= 0; passed++) {
            start = next(text, separator, end(text, separator, start));
        }
        return start < 0 ? null : text.substring(start, end(text, separator, start));
    }

    private static int end(String text, @Nullable String separator, int start) {
        if (separator == null || start == text.length()) {
            return text.length();
        }
        int end = separator.isEmpty() ? text.offsetByCodePoints(start, 1) : text.indexOf(separator, start);
        return end < 0 ? text.length() : end;
    }

    /** The start of the part behind one that ends here, or -1. */
    private static int next(String text, @Nullable String separator, int end) {
        return separator == null || end == text.length() ? -1 : end + separator.length();
    }
}
