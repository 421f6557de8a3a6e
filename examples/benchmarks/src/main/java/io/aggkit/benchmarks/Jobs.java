package io.aggkit.benchmarks;

import java.util.List;

/** Everyday jobs beside a plain grouping, on the sales of {@link ReportFiles}. */
final class Jobs {
    static final int ROWS = 5_000_000;

    private static final String ALL = "select * replace (day::text as day) from " + ReportsBenchmark.SALES;

    static final List<ReportsBenchmark.Case> CASES = List.of(
            new ReportsBenchmark.Case(
                    "top ten", "list?orderBy=price desc, id&limit=10", ALL + " order by price desc, id limit 10", "id"),
            ReportsBenchmark.Case.group(
                    "count distinct", "shop", "count(distinct customer) as n", "count(distinct customer) as n"),
            new ReportsBenchmark.Case(
                    "best row",
                    "distinct?by=customer&sortInput=price desc, id",
                    "select distinct on (customer) * replace (day::text as day) from " + ReportsBenchmark.SALES
                            + " order by price desc, id",
                    "id"),
            new ReportsBenchmark.Case(
                    "by month",
                    "group?by=date_trunc('month', day) as month&select=sum(price) as total",
                    "select date_trunc('month', day)::date as month, sum(price) as total from " + ReportsBenchmark.SALES
                            + " group by all",
                    "month"),
            ReportsBenchmark.Case.group("all different", "id", "sum(price) as total", "sum(price) as total"),
            new ReportsBenchmark.Case(
                    "sort",
                    "map?select=id, price&orderBy=price, id",
                    "select id, price from " + ReportsBenchmark.SALES + " order by price, id",
                    "id"));

    private Jobs() {}
}
