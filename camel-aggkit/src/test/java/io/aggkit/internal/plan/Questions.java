package io.aggkit.internal.plan;

import static java.util.stream.Collectors.joining;

import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Random definitions of each operation, with the SQL that means the same. */
final class Questions {
    private static final String COLUMNS = String.join(", ", Tables.COLUMNS);
    private static final String BOOKKEEPING = "min(p) as arrival, sum(n) as hidden";

    private Questions() {}

    static Arbitrary<Question> of(Operation... operations) {
        return Arbitraries.randomValue(random -> draw(operations[random.nextInt(operations.length)], random));
    }

    private static Question draw(Operation operation, Random random) {
        Dice dice = new Dice(operation, random);
        return switch (operation) {
            case DISTINCT -> dice.oneIn(5) ? ReportQuestions.linked(dice) : distinct(dice);
            case GROUP ->
                dice.oneIn(4) ? listedGroups(dice) : dice.oneIn(3) ? ReportQuestions.rollup(dice) : group(dice);
            case PIVOT -> dice.oneIn(4) ? ReportQuestions.pivotWithTotals(dice) : pivot(dice);
            case UNPIVOT -> unpivot(dice);
            case LIST -> list(dice);
            case RUNS -> runs(dice);
            case MAP -> ReportQuestions.map(dice);
            case LOOKUP -> ReportQuestions.lookup(dice);
        };
    }

    static String select(Dice dice, List<Measure> measures) {
        return dice.set(
                Option.SELECT,
                IntStream.range(0, measures.size())
                        .mapToObj(i -> measures.get(i).call() + " as m" + i)
                        .collect(joining(", ")));
    }

    /** Draws {@code select} and the ending of a table of groups, and gives the SQL of the selected columns. */
    static String totals(Dice dice, String members) {
        dice.maybeEnding(dice.anyOf("sum(n) > 6", "sum(n) is null"), dice.anyOf("sum(n)", "sum(n) % 3 desc"));
        if (dice.oneIn(8)) {
            return Measure.MEMBERS.sqlWhere(members) + " as \"rows\"";
        }
        List<Measure> measures = dice.measures(5);
        select(dice, measures);
        return IntStream.range(0, measures.size())
                .mapToObj(i -> measures.get(i).sqlWhere(members) + " as m" + i)
                .collect(joining(", "));
    }

    private static String keys(Dice dice) {
        if (dice.oneIn(4)) {
            return dice.sortedKeys();
        }
        return dice.oneIn(6)
                ? null
                : dice.set(Option.BY, "g", "k", "s", "g, k", "b, s, u", "n % 3 as r", "ntile(3) as r");
    }

    private static String list(String... parts) {
        return Stream.of(parts).filter(Objects::nonNull).collect(joining(", "));
    }

    private static Question group(Dice dice) {
        String sql = "select " + list(keys(dice), totals(dice, "true"), BOOKKEEPING) + " from input group by all";
        dice.maybePartition();
        return dice.question(false, db -> dice.askWithEnding(db, sql));
    }

    /** The labels of a listing option for {@code g}. Without {@code others}, they cover all its values. */
    private static List<String> labels(Dice dice, Option option) {
        String others = dice.maybe(Option.OTHERS, "rest");
        String listed = dice.set(option, others == null ? "west,none,null,east,süd,north" : "west,none,east");
        return Stream.of((others == null ? listed : listed + ",rest").split(","))
                .map(label -> label.equals("null") ? null : label)
                .toList();
    }

    static String matches(String column, Object label) {
        return "rest".equals(label)
                ? "(g is null or g not in ('west', 'east'))"
                : "(" + column + " is not distinct from " + DuckDb.literal(label) + ")";
    }

    private static Question listedGroups(Dice dice) {
        dice.set(Option.BY, "g");
        List<String> labels = labels(dice, Option.KEYS);
        String totals = totals(dice, "true");
        dice.maybePartition();
        String sql = IntStream.range(0, labels.size())
                .mapToObj(i -> "select " + DuckDb.literal(labels.get(i)) + " as g, * from (select " + totals + ", " + i
                        + " as arrival, sum(n) as hidden from input where " + matches("g", labels.get(i)) + ")")
                .collect(joining(" union all "));
        return dice.question(false, db -> dice.askWithEnding(db, sql));
    }

    private static Question pivot(Dice dice) {
        String by = dice.oneIn(4) ? dice.sortedKeys() : dice.set(Option.BY, "k", "s", "k, b");
        String on = dice.set(Option.ON, "g", "g", "u");
        List<String> listed = on.equals("g") && dice.oneIn(2) ? labels(dice, Option.COLUMNS) : null;
        List<Measure> measures = dice.measures(2);
        select(dice, measures);
        String key = by.substring(0, 1);
        dice.maybeEnding(key + " is not null", key + " desc");
        dice.maybePartition();
        return dice.question(false, db -> {
            List<?> values = listed != null
                    ? listed
                    : Engine.column(on, dice.ask(db, "select " + on + " from input group by all order by min(p)"));
            StringJoiner cells = new StringJoiner(", ").add(by).add(BOOKKEEPING);
            for (Object value : values) {
                for (int i = 0; i < measures.size(); i++) {
                    String name = value + (measures.size() > 1 ? "_m" + i : "");
                    cells.add(measures.get(i).sqlWhere(matches(on, value)) + " as \"" + name + "\"");
                }
            }
            return dice.askWithEnding(db, "select " + cells + " from input group by all");
        });
    }

    private static Question distinct(Dice dice) {
        boolean sorted = dice.oneIn(4);
        String by = sorted ? dice.sortedKeys() : dice.oneIn(5) ? null : dice.set(Option.BY, "g", "s", "g, k");
        String keep = Objects.requireNonNullElse(dice.maybe(Option.KEEP, "first", "last", "last"), "first");
        boolean fill = dice.oneIn(2) && dice.set(Option.FILL, "true") != null;
        List<String> cells = new ArrayList<>();
        for (String name : Tables.COLUMNS) {
            cells.add(keep + "(i." + name + " order by p)" + (fill ? " filter (where i." + name + " is not null)" : "")
                    + " as " + name);
        }
        if (dice.oneIn(3)) {
            Measure added = dice.measures(1).get(0);
            dice.set(Option.SELECT, "sum(d) as d, " + added.call() + " as added");
            cells.set(Tables.COLUMNS.indexOf("d"), "sum(d) as d");
            cells.add(added.sqlWhere("true") + " as added");
        }
        dice.maybeEnding(dice.anyOf("n > 3", "sum(n) > 6"), dice.anyOf("d desc", "s, k desc"));
        dice.maybePartition();
        String groups =
                by == null ? COLUMNS : by + ", case when " + by.replace(",", " is null and") + " is null then p end";
        String sql = "select " + String.join(", ", cells) + ", " + BOOKKEEPING + " from input i group by " + groups;
        return dice.question(sorted, db -> dice.askWithEnding(db, sql));
    }

    private static Question unpivot(Dice dice) {
        String listed = dice.oneIn(2) ? dice.set(Option.COLUMNS, "n,k", "u,d,n") : null;
        String by = dice.set(Option.BY, listed == null ? "g, s, b" : dice.anyOf("g", "s, row_number() as r"));
        String name = Objects.requireNonNullElse(dice.maybe(Option.NAME_COLUMN, "measure"), "name");
        String value = Objects.requireNonNullElse(dice.maybe(Option.VALUE_COLUMN, "amount"), "value");
        dice.maybeEnding(value + " > 1", dice.anyOf(value + " desc", name));
        dice.maybePartition();
        List<String> cells =
                Arrays.asList(Objects.requireNonNullElse(listed, "k,n,d,u").split(","));
        String sql = cells.stream()
                .map(cell -> "select " + by + ", '" + cell + "' as " + name + ", " + cell + " as " + value + ", [p, "
                        + cells.indexOf(cell) + "] as arrival from input")
                .collect(joining(" union all "));
        return dice.question(false, db -> dice.askWithEnding(db, sql));
    }

    private static Question list(Dice dice) {
        String size = dice.maybe(Option.SIZE, "1", "3", "17");
        dice.maybePartition();
        if (size == null) {
            dice.maybeEnding("d > 0", dice.anyOf("n desc", "g, s desc"));
            return dice.question(
                    false, db -> dice.askWithEnding(db, "select " + COLUMNS + ", p as arrival from input"));
        }
        dice.maybeEnding("sum(n) > 6", "sum(n) desc");
        String sql = "select " + Measure.MEMBERS.sqlWhere("true") + " as members, " + BOOKKEEPING
                + " from input group by (p - 1) // " + size;
        return dice.question(false, db -> Engine.column("members", dice.askWithEnding(db, sql)));
    }

    private static Question runs(Dice dice) {
        String partition = dice.maybe(Option.PARTITION_BY, "g", "g, b");
        String by = dice.maybe(Option.BY, "u", "k");
        String start = dice.maybe(Option.START_WHEN, dice.condition());
        String end = dice.maybe(Option.END_WHEN, dice.condition());
        String size = list(by, start, end).isEmpty() || dice.oneIn(3) ? dice.set(Option.SIZE, "1", "2", "5") : "1000";
        String source = Objects.requireNonNullElse(partition, "true");
        String window = " over (partition by " + source + " order by p)";
        String opens = "false" + (by == null ? "" : " or " + by + " is distinct from lag(" + by + ")" + window)
                + (start == null ? "" : " or (" + start + ")")
                + (end == null ? "" : " or lag(" + end + ", 1)" + window);
        String stretches = "select *, count(*) filter (where opens)" + window + " as stretch from (select *, " + opens
                + " as opens from input)";
        String pieces = "select *, (row_number() over (partition by " + source + ", stretch order by p) - 1) // " + size
                + " as piece from (" + stretches + ")";
        String sql = "select " + list(partition, by, totals(dice, "true"), BOOKKEEPING) + " from (" + pieces
                + ") group by " + list(partition, by, "stretch, piece");
        return dice.question(partition != null, db -> dice.askWithEnding(db, sql));
    }
}
