package io.aggkit.internal.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * An aggregate call, and DuckDB's words for it. There, {@code #} stands for the filter, and {@code p} spells out
 * what is implied here: input order, and ties to the earlier row.
 */
record Measure(String call, String sql) {
    static final String ROW = "struct_pack(" + String.join(", ", Tables.COLUMNS) + ")";
    static final Measure MEMBERS = new Measure("rows()", "coalesce(list(" + ROW + " order by p) filter (#), [])");
    static final List<Measure> ALL = all();

    private static List<Measure> all() {
        List<Measure> all = new ArrayList<>(List.of(MEMBERS));
        String alike = "count(*);count(s);count(distinct s);count(distinct n);sum(n);sum(d);sum(distinct n);sum(n * d);"
                + "avg(n);avg(d);avg(distinct n);min(n);min(s);max(d);max(s);max(distinct n);min(distinct s);"
                + "min(n, 3);max(d, 2);max(s, 2);max(distinct n, 2);median(n);median(distinct n);quantile_cont(n, 0.3);"
                + "quantile_cont(n, 1);stddev(d);stddev(distinct n);stddev_samp(n);stddev_pop(n);var_samp(n);var_pop(d);"
                + "bool_and(b);bool_or(b);bool_or(n > 9);bool_and(distinct b);max(cast(n as varchar))";
        for (String call : alike.split(";")) {
            all.add(new Measure(call, call + " filter (#)"));
        }
        for (String call : List.of(
                "first(s)", "last(n)", "list(n)", "mode(s)", "mode(n)", "string_agg(g, '; ')", "string_agg(n)")) {
            all.add(new Measure(call, call.replace(")", " order by p) filter (#)")));
        }
        String pairs = " filter (# and s is not null and n is not null)";
        all.addAll(List.of(
                new Measure("median(d)", "median(d::double) filter (#)"),
                new Measure("corr(n, d)", "nullif(corr(n, d) filter (#), 'nan'::double)"),
                new Measure("first_not_null(s)", "first(s order by p) filter (# and s is not null)"),
                new Measure("last_not_null(d)", "last(d order by p) filter (# and d is not null)"),
                new Measure("list(distinct n)", "firsts(list(n order by p) filter (#))"),
                new Measure(
                        "string_agg(distinct g, '-')",
                        "array_to_string(firsts(list(g order by p) filter (# and g is not null)), '-')"),
                new Measure("min_by(s, n)", "first(s order by n, p)" + pairs),
                new Measure("max_by(s, n)", "first(s order by n desc, p)" + pairs),
                new Measure("max_by(n, s)", "first(n order by s desc, p)" + pairs),
                new Measure("min_by(s, n, 2)", "(list(s order by n, p)" + pairs + ")[1:2]"),
                new Measure("max_by(s, n, 3)", "(list(s order by n desc, p)" + pairs + ")[1:3]"),
                new Measure("list(n order by s desc, k)", "list(n order by s desc, k, p) filter (#)"),
                new Measure("first(s order by d)", "first(s order by d, p) filter (#)"),
                new Measure("last(s order by n desc)", "last(s order by n desc, p) filter (#)"),
                new Measure("last_not_null(d order by g)", "last(d order by g, p) filter (# and d is not null)"),
                new Measure("string_agg(g, '' order by n)", "string_agg(g, '' order by n, p) filter (#)"),
                new Measure("list(distinct n order by n desc)", "firsts(list(n order by n desc) filter (#))"),
                new Measure("max_by(s, n order by d)", "first(s order by n desc, d, p)" + pairs),
                new Measure("sum(n order by s)", "sum(n) filter (#)"),
                new Measure(
                        "rows(g, n + 1 as k order by d desc)",
                        "coalesce(list(struct_pack(g, k := n + 1) order by d desc, p) filter (#), [])"),
                new Measure("max(d) - min(n)", "max(d) filter (#) - min(n) filter (#)")));
        return List.copyOf(all);
    }

    Measure filtered(String condition) {
        return new Measure(
                call.replaceAll("\\)(?= - |$)", ") filter (where " + condition + ")"),
                sql.replace("#", "# and (" + condition + ")"));
    }

    /** Both with {@code over} after each aggregate. In DuckDB's words, {@code place} orders the rows of the frame. */
    Measure over(String window, String sqlWindow, String place) {
        String filters = "filter \\(where (?:[^()]|\\((?:[^()]|\\([^()]*\\))*\\))*\\)";
        String windowed =
                sqlWhere("true").replaceAll("\\bp\\)", place + ")").replaceAll(filters, "$0 over (" + sqlWindow + ")");
        // With over, DuckDB's first and last take no filter.
        return new Measure(
                call.replaceAll("\\)(?= - |$)", ") over (" + window + ")"),
                windowed.replaceAll("^first(\\(.*)", "(list$1)[1]").replaceAll("^last(\\(.*)", "(list$1)[-1]"));
    }

    String sqlWhere(String condition) {
        return sql.replace("#", "where " + condition);
    }
}
