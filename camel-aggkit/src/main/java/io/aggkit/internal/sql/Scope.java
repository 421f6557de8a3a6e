package io.aggkit.internal.sql;

import io.aggkit.AggkitException;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.input.Input;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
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

    /** The whole row, for {@code *}. */
    default Expr row() {
        throw new AggkitException("* cannot be used here. It is for the select of map and lookup, and for rows(...)");
    }

    /** The column where rows have one of that name, and else what the name stands for. */
    default Expr columnOr(List<String> path, Supplier<Expr> otherwise) {
        return otherwise.get();
    }

    Expr position(PositionCall call);

    /** Gives itself if it takes calls with {@code over}. */
    default Scope requireWindows() {
        throw new AggkitException(
                "over is for select, having and orderBy of map. Put a map step before or after this one");
    }

    default Expr window(String text, WindowCall call) {
        throw new IllegalStateException(text);
    }

    /** @param keys for each argument of {@code grouping}, the texts by which it may name a key */
    default Expr grouping(List<List<String>> keys) {
        throw new AggkitException("grouping is for select, having and orderBy of a group with by=rollup(...)");
    }

    default Lets lets() {
        return Lets.NONE;
    }

    /** The scope of what a name from {@code let} stands for; null if a column here has taken that name. */
    default @Nullable Scope ofLet(String name) {
        return this;
    }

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
            List<Item> order,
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
