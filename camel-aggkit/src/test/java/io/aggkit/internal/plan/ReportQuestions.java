package io.aggkit.internal.plan;

import io.aggkit.internal.option.Option;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws definitions with window functions, totals, look-ups and linked rows, each with its SQL. */
final class ReportQuestions {
    private static final String COLUMNS = String.join(", ", Tables.COLUMNS);
    private static final String TABLE = """
            [{"code": "east", "size": 2, "label": "E2", "weight": 1.5}, {"code": "east", "size": 9, "label": "E9"},
             {"code": "süd", "size": 10, "label": "S10", "weight": 3}, {"code": null, "size": 2, "label": "none"},
             {"code": null, "size": 2, "label": "none again"}]""";

    private static final Path TABLE_FILE = tableFile();

    private ReportQuestions() {}

    private static Path tableFile() {
        try {
            Path file = Files.createTempFile("labels", ".json");
            file.toFile().deleteOnExit();
            return Files.writeString(file, TABLE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One call with {@code over}. Its rows are numbered in their order, as {@code q} and this number. */
    record Windowed(String call, String sql, String numbering) {
        static Windowed draw(Dice dice, int number, Measure measure) {
            String partition = dice.anyOf("", "partition by g ", "partition by u, b ", "partition by n % 2 ");
            String order = dice.anyOf("", "", "n", "d desc", "s, k desc");
            String own = partition + (order.isEmpty() ? "" : "order by " + order);
            String place = "q" + number;
            String numbering =
                    "row_number() over (order by " + (order.isEmpty() ? "" : order + ", ") + "p) as " + place;
            String strict = partition + "order by " + place;
            if (dice.oneIn(3)) {
                String call = dice.anyOf(
                        "row_number()",
                        "rank()",
                        "dense_rank()",
                        "percent_rank()",
                        "cume_dist()",
                        "ntile(4)",
                        "lag(s)",
                        "lag(n, 3)",
                        "lag(n, 2, k)",
                        "lead(d)",
                        "lead(n, 2, -1)",
                        "lag(g, 0)");
                boolean seesPeers = call.matches(".*(rank|dist).*");
                return new Windowed(
                        call + " over (" + own + ")", call + " over (" + (seesPeers ? own : strict) + ")", numbering);
            }
            String frame = dice.anyOf(
                    "",
                    "",
                    " rows unbounded preceding",
                    " rows unbounded preceding",
                    " rows 2 preceding",
                    " rows between 7 preceding and 3 following",
                    " rows between current row and unbounded following",
                    " rows between 3 preceding and 1 preceding",
                    " rows between 2 following and 5 following",
                    " rows between unbounded preceding and 2 preceding",
                    " rows current row",
                    " rows between unbounded preceding and unbounded following");
            Measure both = measure.over(own + frame, frame.isEmpty() ? own : strict + frame, place);
            return new Windowed(both.call(), both.sql(), numbering);
        }
    }

    static Question map(Dice dice) {
        List<Measure> measures = dice.measures(3);
        List<Windowed> calls = IntStream.range(0, measures.size())
                .mapToObj(number -> Windowed.draw(dice, number, measures.get(number)))
                .toList();
        return map(dice, calls);
    }

    static Question map(Dice dice, List<Windowed> calls) {
        String[] plain = dice.anyOf(
                        "*#" + COLUMNS,
                        "* exclude (g, s, b), n * d as net, net + 1 as more#k, n, d, u, n * d as net, n * d + 1 as more",
                        "d, n + 1 as n, n * 2 as twice#d, n + 1 as n, i.n * 2 as twice",
                        "n, d, *, k + 1 as k#n, d, g, k + 1 as k, s, b, u")
                .split("#");
        StringJoiner select = new StringJoiner(", ").add(plain[0]);
        StringJoiner sql = new StringJoiner(", ").add(plain[1]).add("p as arrival");
        StringJoiner numbered = new StringJoiner(", ").add("*");
        for (int number = 0; number < calls.size(); number++) {
            select.add(calls.get(number).call + " as w" + number);
            sql.add(calls.get(number).sql + " as w" + number);
            numbered.add(calls.get(number).numbering);
        }
        dice.set(Option.SELECT, select.toString());
        dice.maybeEnding(dice.anyOf("n > 3", "w0 is not null"), dice.anyOf("d desc", "n, d"));
        dice.maybePartition();
        return dice.question(
                false, db -> dice.askWithEnding(db, "select " + sql + " from (select " + numbered + " from input) i"));
    }

    static Question rollup(Dice dice) {
        String[] by = dice.anyOf("#g", "#g, k", "u#b, s", "#k, u, g").split("#");
        String fixed = by[0].isEmpty() ? "" : by[0] + ", ";
        dice.set(Option.BY, fixed + "rollup(" + by[1] + ")");
        List<Measure> measures = new ArrayList<>(dice.measures(3));
        measures.add(new Measure("grouping(" + by[1] + ")", "grouping(" + by[1] + ")"));
        Questions.select(dice, measures);
        dice.maybeEnding("sum(n) > 6", "sum(n) % 3 desc");
        dice.maybePartition();
        List<String> keys = List.of((fixed + by[1]).split(", "));
        StringJoiner firsts = new StringJoiner(", ").add("*");
        StringJoiner arrival = new StringJoiner(", ", "[", "] as arrival");
        for (int key = 0; key < keys.size(); key++) {
            firsts.add("min(p) over (partition by " + String.join(", ", keys.subList(0, key + 1)) + ") as f" + key);
            arrival.add("case when grouping(" + keys.get(key) + ") = 1 then 1e9 else min(f" + key + ") end");
        }
        String sql = "select " + String.join(", ", keys) + ", " + named(measures, "true", "") + ", " + arrival
                + ", sum(n) as hidden from (select " + firsts + " from input) group by " + fixed + "rollup(" + by[1]
                + ")";
        return dice.question(false, db -> dice.askWithEnding(db, sql));
    }

    private static String named(List<Measure> measures, String condition, String heading) {
        return IntStream.range(0, measures.size())
                .mapToObj(i -> measures.get(i).sqlWhere(condition) + " as \""
                        + (heading.isEmpty() ? "m" + i : heading + (measures.size() > 1 ? "_m" + i : "")) + "\"")
                .collect(Collectors.joining(", "));
    }

    static Question pivotWithTotals(Dice dice) {
        String by = dice.set(Option.BY, "s", "s, k");
        dice.set(Option.ON, "g");
        dice.set(Option.TOTALS, "all");
        List<Measure> measures = dice.measures(2);
        Questions.select(dice, measures);
        dice.maybeEnding("s is not null", "s desc");
        dice.maybePartition();
        return dice.question(false, db -> {
            StringJoiner cells = new StringJoiner(", ");
            Engine.column("g", dice.ask(db, "select g from input group by all order by min(p)"))
                    .forEach(value -> cells.add(named(measures, Questions.matches("g", value), String.valueOf(value))));
            cells.add(named(measures, "true", "all"));
            List<Object> rows = dice.askWithEnding(
                    db, "select " + by + ", min(p) as arrival, " + cells + " from input group by " + by);
            rows.addAll(dice.ask(
                    db, "select 'all' as s, " + (by.contains("k") ? "null as k, " : "") + cells + " from input"));
            return rows;
        });
    }

    static Question lookup(Dice dice) {
        dice.filterWithoutPositionsIfSorted();
dice.set(Option.WITH, TABLE_FILE.toString());
        dice.set(Option.ON, "g = code, k = size", "g = code and k = size", "lower(g) as code, k + 0 = size");
        boolean renames = dice.maybe(Option.SELECT, "label as name, weight * 2 as twice") != null;
        boolean drops = dice.maybe(Option.UNMATCHED, "drop") != null;
        dice.maybeEnding("n > 2", (renames ? "name" : "label") + " desc");
        dice.maybePartition();
        String sql = "select " + COLUMNS + (renames ? ", label as name, weight * 2 as twice" : ", label, weight")
                + ", p as arrival from input " + (drops ? "" : "left ") + "join (values ('east', 2, 'E2', 1.5),"
                + " ('east', 9, 'E9', null), ('süd', 10, 'S10', 3)) o(code, size, label, weight) on g = code and k = size";
        return dice.question(false, db -> dice.askWithEnding(db, sql));
    }

    static Question linked(Dice dice) {
        String[] keys = dice.set(Option.BY_ANY, "d, n", "d, s", "n, d % 50").split(", ");
        String keep = Objects.requireNonNullElse(dice.maybe(Option.KEEP, "last"), "first");
        boolean fill = dice.maybe(Option.FILL, "true") != null;
        dice.set(Option.SELECT, "count(*) as members");
        dice.maybeEnding("members > 1", "members desc");
        dice.maybePartition();
        String cells = Tables.COLUMNS.stream()
                .map(name -> keep + "(i." + name + " order by p)"
                        + (fill ? " filter (where i." + name + " is not null)" : "") + " as " + name)
                .collect(Collectors.joining(", "));
        String sql =
                ("with recursive keyed as (select p, %s as x, %s as y from input), reached(p, root) as (select p, p from keyed"
                                + " union select b.p, root from reached join keyed a using (p), keyed b where a.x = b.x or a.y = b.y)"
                                + " select %s, count(*) as members, min(p) as arrival from input i"
                                + " join (select p, min(root) as root from reached group by p) using (p) group by root")
                        .formatted(keys[0], keys[1], cells);
        return dice.question(false, db -> dice.askWithEnding(db, sql));
    }
}
