package io.aggkit.windows;

import io.aggkit.camel.Routes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Random rows that are out of order by less than the grace, a random definition with windows, and DuckDB's SQL for it.
 *
 * @param definition without what only a live one has
 */
record WindowCase(Kind kind, String definition, List<Map<String, Object>> rows, String sql) {
    static final String LIVE = "&grace=20s&messageId=id&idleTimeout=1h";
    private static final int GRACE_MILLIS = 20_000;
    private static final long FIRST_MILLIS =
            Instant.parse("2024-02-29T23:50:00Z").toEpochMilli();

    /** 3 January 2000, from which windows are counted. */
    private static final long ORIGIN = 946_857_600_000L;

    private static final Map<String, String> IN_ANY_ORDER = new TreeMap<>(Map.of(
            "count(*)", "count(*)",
            "sum(v)", "sum(v)",
            "min(v)", "min(v)",
            "avg(v)", "avg(v)",
            "median(v)", "median(v)",
            "count(distinct v)", "count(distinct v)",
            "sum(v) filter (where c = 'x')", "sum(v) filter (where c = 'x')"));
    private static final Map<String, String> IN_INPUT_ORDER = new TreeMap<>(Map.of(
            "first(v)", "first(v order by id)",
            "last(id)", "max(id)",
            "last_not_null(v)", "last(v order by id) filter (where v is not null)",
            "string_agg(id, ' ')", "string_agg(id, ' ' order by id)",
            "max_by(id, v)", "first(id order by v desc, id) filter (where v is not null)",
            "first(id) filter (where c = 'y')", "min(id) filter (where c = 'y')"));

    enum Kind {
        TUMBLING,
        SLIDING,
        SESSION,
        TRAILING
    }

    static WindowCase of(long seed) {
        Random random = new Random(seed * 7919);
        Kind kind = Kind.values()[(int) (seed % Kind.values().length)];
        int length = List.of(10, 45, 60, 300).get(random.nextInt(4));
        int slide = kind == Kind.SLIDING ? List.of(1, 5, 7).get(random.nextInt(3)) : length;
        String windows = switch (kind) {
            case TUMBLING -> "window=" + length + "s";
            case SLIDING -> "window=" + length + "s&slide=" + slide + "s";
            case SESSION -> "sessionGap=" + (length / 10 + 3) + "s";
            case TRAILING -> "window=" + length + "s&slide=row";
        };
        boolean byKey = random.nextInt(4) > 0;
        String key = byKey ? "k" : "0";
        String members = switch (kind) {
            case TUMBLING, SLIDING ->
                ("select t.*, %1$s as g, s as window_start, s + %2$d as window_end from t,"
                                + " unnest(range(ms - (ms - %4$d) %% %3$d, ms - %2$d, -%3$d)) as starts(s)")
                        .formatted(key, length * 1000, slide * 1000, ORIGIN);
            case SESSION ->
                ("select *, min(ms) over w as window_start, max(ms) over w + %2$d as window_end from"
                                + " (select *, sum(begins) over (partition by g order by ms) as session from"
                                + " (select *, %1$s as g, coalesce(ms - lag(ms) over (partition by %1$s order by ms) > %2$d, true)::int as begins from t))"
                                + " window w as (partition by g, session)")
                        .formatted(key, (length / 10 + 3) * 1000);
            case TRAILING ->
                ("select t.*, g, e - %2$d as window_start, e as window_end from t join"
                                + " (select distinct %1$s as g, ms as e from t) on %1$s is not distinct from g and ms between e - %2$d and e")
                        .formatted(key, length * 1000);
        };
        Map<String, String> measures = new LinkedHashMap<>(IN_ANY_ORDER);
        if (kind != Kind.SESSION) {
            measures.putAll(IN_INPUT_ORDER);
        }
        List<String> chosen = new ArrayList<>(measures.keySet());
        Collections.shuffle(chosen, random);
        String select =
                IntStream.range(0, 3).mapToObj(n -> "@" + n + " as m" + n).collect(Collectors.joining(", "));
        String ours = select;
        String theirs = select;
        for (int n = 0; n < 3; n++) {
            ours = ours.replace("@" + n, chosen.get(n));
            theirs = theirs.replace("@" + n, measures.get(chosen.get(n)));
        }
        String operation = "group?select=" + ours;
        int shape = random.nextInt(5);
        if (shape == 0) {
            operation = "pivot?on=c&columns=x,y&select=sum(v)";
            theirs = "sum(v) filter (where c = 'x') as x, sum(v) filter (where c = 'y') as y";
        } else if (shape == 1 && byKey && kind != Kind.SESSION) {
            operation = "distinct?keep=last&fill=true&where=k is not null";
            theirs = "max(id) as id, last(v order by id) filter (where v is not null) as v";
        }
        String sql = "select " + (byKey ? "g as k, " : "") + "window_start, window_end, " + theirs + " from (" + members
                + ")" + (operation.contains("where=") ? " where k is not null" : "")
                + " group by g, window_start, window_end";
        return new WindowCase(
                kind, operation + (byKey ? "&by=k" : "") + "&eventTime=at&" + windows, rowsOf(random), sql);
    }

    private static List<Map<String, Object>> rowsOf(Random random) {
        int pace = List.of(300, 2000, 9000).get(random.nextInt(3));
        int precision = random.nextBoolean() ? 1000 : 1;
        List<long[]> arrivals = new ArrayList<>();
        long time = FIRST_MILLIS;
        for (int left = 20 + random.nextInt(180); left > 0; left--) {
            time += random.nextInt(25) == 0 ? random.nextInt(400_000) : random.nextInt(pace);
            long shown = time - time % precision;
            arrivals.add(new long[] {shown, shown + random.nextInt(GRACE_MILLIS + 1)});
        }
        arrivals.sort(Comparator.comparingLong(arrival -> arrival[1]));
        List<Map<String, Object>> rows = new ArrayList<>();
        for (long[] arrival : arrivals) {
            rows.add(Routes.row(
                    "id", rows.size(),
                    "k", Arrays.asList("a", "a", "a", "b", "c", null).get(random.nextInt(6)),
                    "c", random.nextBoolean() ? "x" : "y",
                    "v", random.nextInt(6) == 0 ? null : random.nextInt(9),
                    "at", Instant.ofEpochMilli(arrival[0]).toString()));
        }
        return rows;
    }

    String liveUri(String name) {
        return "aggkit:" + definition.replace("?", ":" + name + "?") + LIVE;
    }

    String csv() {
        return rows.stream()
                .map(row -> row.values().stream()
                        .map(value -> Objects.toString(value, ""))
                        .collect(Collectors.joining(",")))
                .collect(Collectors.joining("\n", "id,k,c,v,at\n", "\n"));
    }

    /** DuckDB's windows, as {@link #lines} gives them. */
    List<String> expected() {
        String values = rows.stream()
                .map(row -> "(%s, %s, '%s', %s, %d)"
                        .formatted(
                                row.get("id"),
                                row.get("k") == null ? null : "'" + row.get("k") + "'",
                                row.get("c"),
                                row.get("v"),
                                Instant.parse((String) row.get("at")).toEpochMilli()))
                .collect(Collectors.joining(","));
        try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = db.createStatement()) {
            statement.execute(
                    "create table t(id int, k text, c text, v int, ms bigint); insert into t values " + values);
            List<Object> windows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery(sql)) {
                while (result.next()) {
                    Map<String, Object> row = new HashMap<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.put(result.getMetaData().getColumnLabel(column), result.getObject(column));
                    }
                    windows.add(row);
                }
            }
            return lines(windows);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    /** Sorted, in one spelling. Where rows end windows, a window counts as it came last. */
    List<String> lines(Collection<?> results) {
        List<String> lines = new ArrayList<>();
        Map<String, String> latest = new HashMap<>();
        for (Object result : results) {
            Map<String, String> cells = new TreeMap<>();
            ((Map<?, ?>) result).forEach((name, value) -> cells.put((String) name, spelled(value)));
            cells.keySet().removeAll(List.of("at", "c"));
            lines.add(cells.toString());
            latest.put(cells.get("k") + cells.get("window_end"), cells.toString());
        }
        return (kind == Kind.TRAILING ? latest.values() : lines)
                .stream().sorted().toList();
    }

    private static String spelled(Object value) {
        if (value instanceof OffsetDateTime time) {
            return spelled(time.toInstant().toEpochMilli());
        }
        String text = String.valueOf(value);
        return value instanceof Number
                ? new BigDecimal(text)
                        .setScale(9, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString()
                : text;
    }

    @Override
    public String toString() {
        return definition;
    }
}
