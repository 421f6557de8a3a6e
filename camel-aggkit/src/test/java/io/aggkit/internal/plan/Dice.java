package io.aggkit.internal.plan;

import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Draws the options that all operations share, and keeps their SQL beside them. */
final class Dice {
    private static final Map<String, String> POSITIONS =
            Map.of("row_number()", "place", "lag(n)", "previous", "lag(d, 2)", "earlier", "ntile(3)", "tile");

    private final Random random;
    private final List<Map<String, Object>> rows;
    private Definition definition;

    Dice(Operation operation, Random random) {
        this.random = random;
        this.rows = Tables.random(random);
        this.definition = Definition.of(operation);
        maybe(
                Option.WHERE,
                "n > 2",
                "g <> 'east' or b",
                "s is not null",
                "n > 99",
                "row_number() % 3 <> 0",
                "n >= lag(n)");
        maybe(Option.SORT_INPUT, "n", "g desc, k", "d desc", "s, n desc");
    }

    void filterWithoutPositionsIfSorted() {
        if (definition.has(Option.SORT_INPUT) && definition.has(Option.WHERE)) {
            set(Option.WHERE, "n > 2", "s is not null");
        }
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    String anyOf(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    String set(Option option, String... choices) {
        definition = definition.with(option, anyOf(choices));
        return definition.get(option);
    }

    /** Null if the option is left out. */
    String maybe(Option option, String... choices) {
        return oneIn(3) ? set(option, choices) : null;
    }

    String condition() {
        return anyOf(
                "b",
                "n > 5",
                "g = 'west'",
                "d is null",
                "n < lag(n)",
                "d > lag(d, 2)",
                "row_number() % 4 = 1",
                "ntile(3) = 2");
    }

    List<Measure> measures(int most) {
        List<Measure> measures = new ArrayList<>();
        for (int left = 1 + random.nextInt(most); left > 0; left--) {
            Measure measure = Measure.ALL.get(random.nextInt(Measure.ALL.size()));
            measures.add(oneIn(3) ? measure.filtered(condition()) : measure);
        }
        return measures;
    }

    /** Sets keys that the rows are sorted by, either as they come or through {@code sortInput}. */
    String sortedKeys() {
        set(Option.SORTED, "true");
        if (definition.has(Option.SORT_INPUT)) {
            set(Option.SORT_INPUT, "g, k", "g desc, k desc", "g, k desc");
        } else {
            Comparator<Map<String, Object>> order = Comparator.comparing(
                            (Map<String, Object> row) -> (String) row.get("g"),
                            Comparator.nullsLast(Comparator.naturalOrder()))
                    .thenComparing(row -> (Integer) row.get("k"), Comparator.nullsFirst(Comparator.naturalOrder()));
            rows.sort(oneIn(2) ? order : order.reversed());
        }
        return set(Option.BY, "g", "g, k");
    }

    /** Call it once all expressions are drawn: only position functions give {@code partitionBy} a meaning. */
    void maybePartition() {
        if (POSITIONS.keySet().stream()
                .anyMatch(definition.toString().replaceAll("\\w+\\([^()]*\\) over", "")::contains)) {
            maybe(Option.PARTITION_BY, "g", "u, k");
        }
    }

    void maybeEnding(String having, String orderBy) {
        maybe(Option.HAVING, having);
        maybe(Option.ORDER_BY, orderBy);
        maybe(Option.LIMIT, "0", "1", "2", "5");
    }

    /** Runs SQL on {@code input}: the rows after {@code where} and {@code sortInput}, numbered anew in {@code p}. */
    List<Object> ask(DuckDb db, String sql) {
        String columns = String.join(", ", Tables.COLUMNS);
        String query = "with sorted as (select " + columns + ", row_number() over (order by " + order(Option.SORT_INPUT)
                + "p) as p from t), early as (" + positioned("sorted") + "), kept as (select " + columns
                + ", row_number() over (order by p) as p from early where "
                + Objects.requireNonNullElse(definition.get(Option.WHERE), "true") + "), input as (@) " + sql;
        for (Map.Entry<String, String> position : POSITIONS.entrySet()) {
            query = query.replaceAll(Pattern.quote(position.getKey()) + "(?! over)", position.getValue());
        }
        return db.query(query.replace("@", positioned("kept")));
    }

    private String positioned(String table) {
        StringBuilder sql = new StringBuilder("select *");
        POSITIONS.forEach((call, name) ->
                sql.append(", ").append(call).append(" over w as ").append(name));
        return sql + " from " + table + " window w as (partition by "
                + Objects.requireNonNullElse(definition.get(Option.PARTITION_BY), "1") + " order by p)";
    }

    private String order(Option option) {
        return definition.has(option) ? definition.get(option) + ", " : "";
    }

    /**
     * Applies the ending to a query whose column {@code arrival} orders it. Its column {@code hidden} stands for
     * {@code sum(n)}, which the ending may use though it is not selected.
     */
    List<Object> askWithEnding(DuckDb db, String sql) {
        String ending = " where " + Objects.requireNonNullElse(definition.get(Option.HAVING), "true") + " order by "
                + order(Option.ORDER_BY) + "arrival limit "
                + Objects.requireNonNullElse(definition.get(Option.LIMIT), "all");
        List<Object> result = ask(db, "select * from (" + sql + ")" + ending.replace("sum(n)", "hidden"));
        result.forEach(row -> ((Map<?, ?>) row).keySet().removeAll(List.of("arrival", "hidden")));
        return result;
    }

    Question question(boolean closesOutOfOrder, Function<DuckDb, List<Object>> answer) {
        return new Question(definition.toString(), rows, answer, closesOutOfOrder);
    }
}
