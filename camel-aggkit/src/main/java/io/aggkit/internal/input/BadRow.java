package io.aggkit.internal.input;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.column.Original;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row that is set aside.
 *
 * @param line 0 if it is not known
 * @param problem the message with which it would have failed the step
 */
public record BadRow(Original original, @Nullable String file, long line, String problem) {
    public static BadRow of(Origin origin, int index, AggkitException fault) {
        Original original = Objects.requireNonNull(origin.original(index), "The scan has not kept the row");
        String file = origin.fileName(index);
        return new BadRow(
                original,
                file != null ? file : original.envelope().fileName(),
                origin.line(index),
                String.valueOf(fault.inFile(file).getMessage()));
    }
}
