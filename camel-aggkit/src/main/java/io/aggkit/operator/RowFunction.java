package io.aggkit.operator;

import io.aggkit.value.Envelope;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Java code that a definition uses like a column.
 *
 * @param needsEnvelope whether it looks at the row's message; if not, it is given {@link Envelope#NONE}
 */
public record RowFunction(BiFunction<@Nullable Object, Envelope, @Nullable Object> code, boolean needsEnvelope) {}
