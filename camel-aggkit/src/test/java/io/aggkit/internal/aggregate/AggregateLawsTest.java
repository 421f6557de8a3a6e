package io.aggkit.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.value.Conventions;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** What {@link Accumulator} promises, for every function in the table. */
final class AggregateLawsTest {
    private static final Conventions CONVENTIONS = Conventions.DEFAULT;

    /** By slot, the values that a column is drawn from. */
    private static final List<List<Object>> VALUES = List.of(
            Arrays.asList(
                    null,
                    7,
                    7L,
                    7.0,
                    "7",
                    -3,
                    "0.25",
                    0.1,
                    new BigDecimal("12"),
                    "1e-20",
                    Long.MAX_VALUE,
                    Long.MIN_VALUE,
                    "1e30"),
            Arrays.asList(null, 1, 2, 3, "2.50", "2.5", 4_000_000_000L),
            Arrays.asList(null, "a", "B", "ü", "u\u0308", "😀"),
            Arrays.asList(null, "2024-03-01", LocalDate.of(2024, 3, 1), "2023-12-31T10:00:00", "1 Feb 2024"),
            Arrays.asList(null, true, false, "true"));

    private static final Expr WIDE = Expr.slot("wide", 0);
    private static final Expr SMALL = Expr.slot("small", 1);
    private static final Expr WORD = Expr.slot("word", 2);
    private static final Expr DAY = Expr.slot("day", 3);
    private static final Expr FLAG = Expr.slot("flag", 4);
    private static final Expr ROW = Expr.slot("row", 5);
    private static final List<Case> CASES = cases();

    private record Case(String name, boolean distinct, List<Expr> arguments) {
        @Override
        public String toString() {
            return name
                    + (distinct ? " distinct " : " ")
                    + arguments.stream().map(Expr::text).toList();
        }
    }

    private static List<Case> cases() {
        List<Case> cases = new ArrayList<>();
        for (String name : "sum avg stddev stddev_samp stddev_pop var_samp var_pop median".split(" ")) {
            addEach(cases, name, WIDE, SMALL);
        }
        for (String name : "count min max first last first_not_null last_not_null list string_agg mode".split(" ")) {
            addEach(cases, name, WIDE, SMALL, WORD, DAY);
        }
        addEach(cases, "bool_and", FLAG);
        addEach(cases, "bool_or", FLAG);
        for (Expr order : List.of(WIDE, SMALL, WORD, DAY)) {
            for (String name : List.of("min", "max")) {
                cases.add(new Case(name, false, List.of(order, constant(3L))));
                cases.add(new Case(name + "_by", false, List.of(WIDE, order)));
                cases.add(new Case(name + "_by", false, List.of(WORD, order, constant(2L))));
            }
        }
        cases.add(new Case("count", false, List.of()));
        cases.add(new Case("rows", false, List.of()));
        cases.add(new Case("corr", false, List.of(WIDE, SMALL)));
        cases.add(new Case("quantile_cont", false, List.of(WIDE, constant(0.9))));
        return cases;
    }

    private static void addEach(List<Case> cases, String name, Expr... arguments) {
        for (Expr argument : arguments) {
            cases.add(new Case(name, false, List.of(argument)));
            cases.add(new Case(name, true, List.of(argument)));
        }
    }

    private static Expr constant(Object value) {
        return new Expr() {
            @Override
            public Column eval(Batch batch) {
                return ObjectColumn.repeat(value, batch.size());
            }

            @Override
            public String text() {
                return value.toString();
            }

            @Override
            public Optional<Object> constant() {
                return Optional.of(value);
            }
        };
    }

    @Example
    void everyFunctionHasACase() {
        assertThat(CASES.stream().map(Case::name)).containsAll(Aggregates.names());
    }

    @Property(seed = "6", tries = 60)
    void splittingWritingAndReusingChangeNothing(@ForAll Random random) {
        Batch rows = table(random);
        for (Case call : CASES) {
            checkLaws(
                    call.toString(),
                    Aggregates.bind(call.name, call.distinct, call.arguments, () -> ROW, CONVENTIONS),
                    rows,
                    random);
        }
        for (boolean last : List.of(false, true)) {
            for (boolean fill : List.of(false, true)) {
                checkLaws(
                        "kept row, last " + last + ", fill " + fill,
                        Aggregate.keptRow(ROW, last, fill, CONVENTIONS),
                        rows,
                        random);
            }
        }
    }

    private static Batch table(Random random) {
        int size = random.nextInt(random.nextBoolean() ? 6 : 60);
        List<Column> cells = VALUES.stream()
                .<Column>map(values -> ObjectColumn.of(size, row -> values.get(random.nextInt(values.size()))))
                .toList();
        Column whole = ObjectColumn.of(size, row -> {
            Map<String, Object> map = new HashMap<>();
            IntStream.range(0, cells.size())
                    .filter(slot -> random.nextBoolean())
                    .forEach(slot -> map.put("c" + slot, cells.get(slot).get(row)));
            return map;
        });
        return Batch.of(
                size,
                CONVENTIONS,
                Stream.concat(cells.stream(), Stream.of(whole)).toArray(Column[]::new));
    }

    private static void checkLaws(String name, Aggregate aggregate, Batch rows, Random random) {
        Accumulator groups = aggregate.accumulators().get();
        groups.grow(1);
        Object ofNothing = result(groups, 0);
        add(aggregate, groups, 0, rows, 0, rows.size());
        Object whole = result(groups, 0);
        groups.grow(4);

        move(groups, 0, 1);
        assertThat(result(groups, 1)).as("%s, written and read", name).isEqualTo(whole);

        int cut = random.nextInt(rows.size() + 1);
        int secondCut = random.nextInt(cut, rows.size() + 1);
        add(aggregate, groups, 2, rows, 0, cut);
        add(aggregate, groups, 3, rows, cut, secondCut);
        result(groups, 2);
        move(groups, 3, 2);
        add(aggregate, groups, 2, rows, secondCut, rows.size());
        assertThat(result(groups, 2))
                .as("%s, split at %d and %d", name, cut, secondCut)
                .isEqualTo(whole);

        Accumulator later = aggregate.accumulators().get();
        later.grow(2);
        add(aggregate, later, 0, rows, 0, cut);
        add(aggregate, later, 1, rows, cut, secondCut);
        Object middle = result(later, 1);
        groups.clear(2);
        groups.combine(2, later, 0);
        groups.combine(2, later, 1);
        later.combine(0, later, 1);
        add(aggregate, groups, 2, rows, secondCut, rows.size());
        add(aggregate, later, 0, rows, secondCut, rows.size());
        assertThat(result(groups, 2))
                .as("%s, combined at %d and %d", name, cut, secondCut)
                .isEqualTo(whole);
        assertThat(result(later, 0))
                .as("%s, combined within one accumulator", name)
                .isEqualTo(whole);
        assertThat(result(later, 1))
                .as("%s, after it was combined with others", name)
                .isEqualTo(middle);

        groups.clear(1);
        groups.clear(3);
        assertThat(result(groups, 1)).as("%s, cleared", name).isEqualTo(ofNothing);
        Accumulator fresh = aggregate.accumulators().get();
        fresh.grow(1);
        add(aggregate, fresh, 0, rows, cut, rows.size());
        add(aggregate, groups, 1, rows, cut, rows.size());
        assertThat(result(groups, 1)).as("%s, used again", name).isEqualTo(result(fresh, 0));
        assertThat(result(groups, 0)).as("%s, beside other groups", name).isEqualTo(whole);
    }

    private static void add(Aggregate aggregate, Accumulator accumulator, int group, Batch rows, int from, int to) {
        Batch part = rows.select(IntStream.range(from, to).toArray());
        int[] groups = new int[part.size()];
        Arrays.fill(groups, group);
        accumulator.add(
                groups,
                part.withColumns(aggregate.arguments().stream()
                        .map(argument -> argument.eval(part))
                        .toArray(Column[]::new)));
    }

    private static void move(Accumulator accumulator, int from, int to) {
        Encoder out = new Encoder();
        accumulator.write(from, out);
        Decoder in = new Decoder(out.toBytes());
        accumulator.merge(to, in);
        assertThat(in.hasMore()).isFalse();
    }

    private static Object result(Accumulator accumulator, int group) {
        return accumulator.finish(new int[] {group}).get(0);
    }
}
