package io.aggkit.benchmarks;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One question on {@link GroupByTable}, as an aggkit step and as SQL over {@code input}.
 *
 * @param keys the columns that tell the rows of the answer apart
 */
record Question(String name, List<String> keys, String step, String sql) {
    static final Question FIRST = group("q1", "id1", "sum(v1) as v1");

    static final List<Question> ALL = List.of(
            FIRST,
            group("q2", "id1,id2", "sum(v1) as v1"),
            group("q3", "id3", "sum(v1) as v1, avg(v3) as v3"),
            group("q4", "id4", "avg(v1) as v1, avg(v2) as v2, avg(v3) as v3"),
            group("q5", "id6", "sum(v1) as v1, sum(v2) as v2, sum(v3) as v3"),
            group("q6", "id4,id5", "median(v3) as median_v3, stddev(v3) as sd_v3"),
            group("q7", "id3", "max(v1) - min(v2) as range_v1_v2"),
            group("q8", "id6", "max(v3, 2) as largest_v3"),
            group("q9", "id2,id4", "pow(corr(v1, v2), 2) as r2"),
            group("q10", "id1,id2,id3,id4,id5,id6", "sum(v3) as v3, count(*) as n"),
            pivot(),
            risingRuns(),
            distinctWithFill());

    static Question group(String name, String by, String select) {
        return new Question(
                name,
                List.of(by.split(",")),
                "group?by=" + by + "&select=" + select,
                "select " + by + ", " + select + " from input group by " + by);
    }

    /** DuckDB is told the columns, or it would read the file twice. */
    private static Question pivot() {
        String columns = IntStream.rangeClosed(1, GroupByTable.FEW_KEYS)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(", "));
        return new Question(
                "pivot",
                List.of("id1"),
                "pivot?by=id1&on=id4&select=sum(v1)",
                "pivot input on id4 in (" + columns + ") using sum(v1) group by id1");
    }

    /** Stretches of five rows or more in which v3 rises. */
    private static Question risingRuns() {
        return new Question(
                "runs",
                List.of("low", "high"),
                "runs?startWhen=v3 <= lag(v3)&select=min(v3) as low, max(v3) as high, count(*) as n&having=n >= 5",
                """
                select min(v3) as low, max(v3) as high, count(*) as n
                from (select v3, sum(starts) over (rows unbounded preceding) as run
                      from (select v3, case when v3 <= lag(v3) over () then 1 else 0 end as starts from input))
                group by run having n >= 5""");
    }

    private static Question distinctWithFill() {
        return new Question("fill", List.of("id3"), "distinct?by=id3&fill=true", """
                select id3, arg_min(columns(* exclude (id3, place)), place)
                from (select *, row_number() over () as place from input) group by id3""");
    }

    /** Its input, which always has gaps if it is to fill them. */
    GroupByTable table(Settings settings) {
        return name.equals("fill") ? settings.table().withGaps() : settings.table();
    }
}
