package io.aggkit.internal.column;

import io.aggkit.internal.object.Envelope;
import org.jspecify.annotations.Nullable;

/**
 * A row as it came, so that it can be mended and sent again.
 *
 * @param body its text, or else the row itself
 * @param csvHeader the text that names its cells
 */
public record Original(@Nullable Object body, @Nullable String csvHeader, Envelope envelope) {}
