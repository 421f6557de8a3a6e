package io.aggkit.internal.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a result remembers for the next step.
 *
 * @param conventions how its text is to be read
 * @param columns its columns, which an empty result does not show; none if they are not known
 */
public record ResultHints(Conventions conventions, List<String> columns) {
    /** A result that knows it. */
    public interface Known {
        @Nullable
        ResultHints reading();
    }
}
