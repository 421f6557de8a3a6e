package io.aggkit.internal.option;

import io.aggkit.internal.object.Envelope;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Java code that a definition uses like a column.
 *
 * @param needsEnvelope whether it looks at the row's message; if not, it is given {@link Envelope#NONE}
 */
public record JavaFunction(BiFunction<@Nullable Object, Envelope, @Nullable Object> code, boolean needsEnvelope) {}
