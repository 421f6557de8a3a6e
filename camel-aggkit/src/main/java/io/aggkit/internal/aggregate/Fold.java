package io.aggkit.internal.aggregate;

import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A free aggregate. The seed is made from a group's first row; then the step takes every row, that one too, in
 * input order. Neither may give null.
 *
 * @param stateType a class that can be stored; without one, the state cannot be stored
 */
public record Fold(
        Function<@Nullable Object, Object> seed,
        BiFunction<Object, @Nullable Object, Object> step,
        @Nullable Class<?> stateType) {}
