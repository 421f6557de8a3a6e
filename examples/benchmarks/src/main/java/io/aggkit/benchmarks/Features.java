package io.aggkit.benchmarks;

import java.util.List;

/** A question for each aggregate, and for sorting. */
final class Features {
    private static final String PLACED = "(select *, row_number() over () as place from input)";

    static final List<Question> QUESTIONS = List.of(
            same("count(*)"),
            same("count(v3)"),
            Question.group("count distinct", "id1", "count(distinct id6) as x"),
            same("sum(v3)"),
            Question.group("filter", "id1", "sum(v3) filter (where v1 > 2) as x"),
            same("avg(v3)"),
            same("min(v3)"),
            same("max(v3)"),
            inOrder("first(v3)", "first(v3 order by place)"),
            inOrder("last(v3)", "last(v3 order by place)"),
            inOrder("first_not_null(v3)", "arg_min(v3, place)"),
            inOrder("last_not_null(v3)", "arg_max(v3, place)"),
            inOrder("list(v3)", "list(v3 order by place)"),
            inOrder("string_agg(id2, ';')", "string_agg(id2, ';' order by place)"),
            same("median(v3)"),
            same("quantile_cont(v3, 0.9)"),
            // This argument has a clear winner: peers break ties in their own ways.
            Question.group("mode", "id1", "mode(id4 > 5) as x"),
            same("stddev(v3)"),
            same("var_samp(v3)"),
            same("var_pop(v3)"),
            same("corr(v1, v3)"),
            same("bool_and(v3 < 99.99)"),
            same("bool_or(v3 > 99.99)"),
            same("min_by(id1, v3)"),
            same("max_by(id1, v3)"),
            Question.group("min n", "id1", "min(v3, 3) as x"),
            Question.group("max n", "id1", "max(v3, 3) as x"),
            Question.group("min_by n", "id1", "min_by(id1, v3, 3) as x"),
            Question.group("max_by n", "id1", "max_by(id1, v3, 3) as x"),
            new Question(
                    "sortInput",
                    List.of("id1"),
                    "group?by=id1&sortInput=v3&select=list(v3) as x",
                    "select id1, list(v3 order by v3) as x from input group by id1"),
            new Question(
                    "orderBy, limit",
                    List.of("id3", "id4"),
                    "group?by=id3,id4&select=sum(v3) as x&orderBy=x desc&limit=10",
                    "select id3, id4, sum(v3) as x from input group by id3, id4 order by x desc limit 10"));

    private Features() {}

    private static Question same(String call) {
        return Question.group(nameOf(call), "id1", call + " as x");
    }

    private static Question inOrder(String call, String sql) {
        return new Question(
                nameOf(call),
                List.of("id1"),
                same(call).step(),
                "select id1, " + sql + " as x from " + PLACED + " group by id1");
    }

    private static String nameOf(String call) {
        return call.contains("*") ? call : call.substring(0, call.indexOf('('));
    }
}
