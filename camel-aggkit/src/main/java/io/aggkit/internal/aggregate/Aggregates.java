package io.aggkit.internal.aggregate;

import io.aggkit.AggkitException;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table of aggregate functions. */
public final class Aggregates {
    private static final Map<String, Entry> TABLE = new TreeMap<>();

    private record Entry(int fewestArguments, int mostArguments, Function<Call, Aggregate> make) {}

    static {
        define("count", 0, 1, call -> call.arity() == 0 ? of(Count::new) : of(Count::new, call.presence(0)));
        define("sum", 1, 1, call -> of(Sum::new, call.numbers(0)));
        define("avg", 1, 1, call -> moments(call, Statistic.AVG));
        define("stddev", 1, 1, call -> moments(call, Statistic.STDDEV));
        define("stddev_samp", 1, 1, call -> moments(call, Statistic.STDDEV));
        define("stddev_pop", 1, 1, call -> moments(call, Statistic.STDDEV_POP));
        define("var_samp", 1, 1, call -> moments(call, Statistic.VAR_SAMP));
        define("var_pop", 1, 1, call -> moments(call, Statistic.VAR_POP));
        define("corr", 2, 2, call -> of(() -> new Moments(Statistic.CORR), call.numbers(0), call.numbers(1)));
        define("min", 1, 2, call -> extremes(call, false, false));
        define("max", 1, 2, call -> extremes(call, true, false));
        define("min_by", 2, 3, call -> extremes(call, false, true));
        define("max_by", 2, 3, call -> extremes(call, true, true));
        define("first", 1, 1, call -> of(() -> new Pick(false, false), call.values(0)));
        define("last", 1, 1, call -> of(() -> new Pick(true, false), call.values(0)));
        define("first_not_null", 1, 1, call -> of(() -> new Pick(false, true), call.values(0)));
        define("last_not_null", 1, 1, call -> of(() -> new Pick(true, true), call.values(0)));
        define("list", 1, 1, call -> of(() -> new Collect(false, () -> null, null), call.values(0)));
        define(
                "rows",
                0,
                1,
                call -> of(
                        () -> new Collect(false, ArrayList::new, null),
                        call.arity() == 0 ? call.row().get() : call.values(0)));
        define("string_agg", 1, 2, Aggregates::stringAgg);
        define("median", 1, 1, call -> quantile(call, 0.5));
        define("quantile_cont", 2, 2, call -> quantile(call, call.fraction(1)));
        define("mode", 1, 1, call -> of(() -> ValueCounts.mode(call.conventions()), call.values(0)));
        define("bool_and", 1, 1, call -> of(() -> new Truth(false), call.truths(0)));
        define("bool_or", 1, 1, call -> of(() -> new Truth(true), call.truths(0)));
    }

    private Aggregates() {}

    public static Set<String> names() {
        return Collections.unmodifiableSet(TABLE.keySet());
    }

    /**
     * @param row gives the whole row, and is asked only if the function needs it
     * @throws AggkitException if the arguments do not fit the function
     */
    public static Aggregate bind(
            String name, boolean distinct, List<Expr> arguments, Supplier<Expr> row, Conventions conventions) {
        Entry entry = Objects.requireNonNull(TABLE.get(name), name);
        if (arguments.size() < entry.fewestArguments || arguments.size() > entry.mostArguments) {
            String more = entry.mostArguments > entry.fewestArguments ? " or " + entry.mostArguments : "";
            throw new AggkitException(
                    name + " takes " + entry.fewestArguments + more + " arguments, not " + arguments.size());
        }
        Aggregate aggregate = entry.make.apply(new Call(name, arguments, row, conventions));
        if (!distinct) {
            return aggregate;
        }
        if (aggregate.arguments().size() != 1) {
            throw new AggkitException("distinct needs an aggregate of one column, which " + name + " is not here");
        }
        Expr argument =
                name.equals("count") ? arguments.get(0) : aggregate.arguments().get(0);
        String ranked = name.equals("min") || name.equals("max") ? argument.text() : null;
        return of(() -> ValueCounts.distinct(aggregate.accumulators(), ranked, conventions), argument);
    }

    private static void define(String name, int fewest, int most, Function<Call, Aggregate> make) {
        TABLE.put(name, new Entry(fewest, most, make));
    }

    private static Aggregate of(Supplier<Accumulator> accumulators, Expr... arguments) {
        return new Aggregate(List.of(arguments), accumulators);
    }

    private static Aggregate moments(Call call, Statistic statistic) {
        return of(() -> new Moments(statistic), call.numbers(0));
    }

    private static Aggregate quantile(Call call, double fraction) {
        return of(() -> new Quantile(fraction), call.numbers(0));
    }

    private static Aggregate extremes(Call call, boolean largest, boolean by) {
        int order = by ? 1 : 0;
        int top = call.arity() > order + 1 ? call.count(order + 1) : Extremes.SINGLE;
        Expr ranks = call.ranks(order);
        Supplier<Accumulator> accumulators = () -> new Extremes(largest, top, ranks.text(), by);
        return by ? of(accumulators, ranks, call.values(0)) : of(accumulators, ranks);
    }

    private static Aggregate stringAgg(Call call) {
        String separator = call.arity() > 1 ? call.text(1) : ",";
        Function<List<@Nullable Object>, Object> join = values -> values.stream()
                .map(value -> Values.text(Objects.requireNonNull(value)))
                .collect(Collectors.joining(separator));
        return of(() -> new Collect(true, () -> null, join), call.values(0));
    }
}
