package io.aggkit.internal.sql;

import io.aggkit.AggkitException;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.input.Input;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the names of an expression stand for in the option where it is written. A method refuses what has no
 * meaning there with an {@link AggkitException}, to which the compiler adds the option and the place.
 */
public interface Scope {
    /** A column, without its quotes; several names for {@code customer.address.city}. */
    Expr column(List<String> path);

    /** What a row has beside its columns, such as a header or its file. */
    Expr besideColumns(String text, Input input);

    Expr position(PositionCall call);

    Expr aggregate(AggregateCall call);

    /** The names of the aggregate functions, in lower case. */
    Set<String> aggregateNames();

    /** The scope of an aggregate's arguments and filter. */
    Scope insideAggregate();

    /** Follows the expression of each item of a list. */
    default void endItem() {}

    /** Asked first for each part of an expression, by its {@link Item#canonical} text: a key gives its column. */
    default Optional<Expr> known(String canonical) {
        return Optional.empty();
    }

    /**
     * @param arguments none for {@code count(*)}
     * @param canonical the same for two calls that differ only in spacing or in the letter case of keywords
     */
    record AggregateCall(
            String name,
            boolean distinct,
            List<Expr> arguments,
            @Nullable Expr filter,
            String canonical) {}

    /**
     * @param argument what {@code lag} looks back at
     * @param n how far {@code lag} looks back, or into how many parts {@code ntile} cuts
     */
    record PositionCall(Kind kind, @Nullable Expr argument, int n, String canonical) {
        public enum Kind {
            ROW_NUMBER,
            LAG,
            NTILE
        }
    }
}
