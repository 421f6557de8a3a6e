package io.aggkit.internal.sql;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Values;
import java.util.function.Supplier;

/** The text of an option, which every message about it quotes. */
record OptionText(String option, String text, Limits limits) {
    private static final int SHOWN_BEFORE = 50;

    AggkitException error(int offset, String problem) {
        String shown = offset > SHOWN_BEFORE ? "..." + text.substring(offset - SHOWN_BEFORE) : text;
        return new AggkitException(
                "In " + option + ", at position " + (offset + 1) + " of " + Values.quote(shown) + ": " + problem);
    }

    String of(Node node) {
        return text.substring(node.start(), node.end());
    }

    /** Adds the option and the place to what a step refuses. */
    <T> T at(int offset, Supplier<T> step) {
        try {
            return step.get();
        } catch (AggkitException e) {
            throw error(offset, String.valueOf(e.getMessage()));
        }
    }
}
