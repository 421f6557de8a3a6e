package io.aggkit.internal.value;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is the same for all rows of one message, and is not in them.
 *
 * @param now when the message came; null unless the definition asks
 * @param table the other table of a look-up, as it was then
 */
public record Occasion(@Nullable Instant now, @Nullable Table table) {
    public static final Occasion NONE = new Occasion(null, null);

    public interface Table {
        /** Its first rows, which tell how its numbers and dates are spelled. */
        OpeningRows opening();

        /** The columns that it adds. */
        List<String> columns();
    }
}
