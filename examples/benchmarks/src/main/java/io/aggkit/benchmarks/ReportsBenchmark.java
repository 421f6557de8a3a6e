package io.aggkit.benchmarks;

import java.io.File;
import java.util.List;
import java.util.Locale;

/** The steps around a grouping, against the SQL that one would write for them, and on ten times as many rows. */
record ReportsBenchmark(List<Case> cases, int mostRows) implements Benchmark {
    private static final String TOTALS = "sum(qty) as qty, count(*) as n";
    private static final String REJECTS = "direct:rejects";
    static final String SALES = "'@sales.csv'";

    /** @param keys tell the result's rows apart */
    record Case(String name, String input, String step, String sql, String keys) {
        Case(String name, String step, String sql, String keys) {
            this(name, "sales.csv", step, sql + (sql.contains(" from ") ? "" : " from " + SALES), keys);
        }

        static Case map(String name, String column) {
            return map(name, column, column);
        }

        /** In SQL, rows have an order only where the query gives them one. */
        static Case map(String name, String column, String sql) {
            return new Case(name, "map?select=id, " + column + " as v", "select id, " + sql + " as v", "id");
        }

        static Case group(String name, String by, String select, String sql) {
            return new Case(
                    name,
                    "group?by=" + by + "&select=" + select,
                    "select " + by + ", " + sql + " from " + SALES + " group by all",
                    by);
        }
    }

    static final List<Case> CASES = List.of(
            Case.map("map", "qty * price"),
            Case.map("text", "lpad(regexp_replace(sku, '[^0-9]', '', 'g'), 6, '0')"),
            Case.map("dates", "strftime(last_day(day), '%d.%m.%Y')"),
            new Case(
                    "let",
                    "group?let=qty * price as net&where=net > 100&by=shop&select=sum(net) as total, max(net) as most",
                    "select shop, sum(qty * price) as total, max(qty * price) as most from " + SALES
                            + " where qty * price > 100 group by all",
                    "shop"),
            Case.map(
                    "running",
                    "sum(price) over (partition by customer rows unbounded preceding)",
                    "sum(price) over (partition by customer order by id rows unbounded preceding)"),
            Case.map("share", "price / sum(price) over (partition by shop)"),
            Case.map("rank", "rank() over (partition by shop order by price desc)"),
            Case.map("lag", "price - lag(price) over (partition by customer order by day, id)"),
            Case.map("moving", "avg(price) over (partition by shop order by id rows 100 preceding)"),
            Case.map("moving median", "median(price) over (partition by shop order by id rows 100 preceding)"),
            Case.group(
                    "first",
                    "customer",
                    "first(sku order by price desc, id) as best",
                    "first(sku order by price desc, id) as best"),
            Case.group(
                    "ordered",
                    "customer",
                    "string_agg(sku, ' ' order by price, id) as skus",
                    "string_agg(sku, ' ' order by price, id) as skus"),
            new Case(
                    "members",
                    "group?by=customer&select=length(rows(sku, qty)) as n",
                    "select customer, length(list({sku: sku, qty: qty})) as n from " + SALES + " group by all",
                    "customer"),
            new Case(
                    "rollup",
                    "group?by=rollup(shop, day)&select=" + TOTALS,
                    "select shop, day::text as day, " + TOTALS + " from " + SALES + " group by rollup(shop, day)",
                    "shop,day"),
            new Case(
                    "pivot totals",
                    "pivot?by=shop&on=qty % 2&select=sum(price)&totals=all",
                    "select coalesce(shop, 'all') as shop, sum(price) filter (qty % 2 = 0) as \"0\", sum(price) filter (qty % 2 = 1) as \"1\","
                            + " sum(price) as \"all\" from " + SALES + " group by rollup(shop)",
                    "shop"),
            new Case(
                    "unnest",
                    "orders.jsonl",
                    "group?unnest=lines&by=lines.sku as sku&select=sum(lines.qty) as qty",
                    "select line.sku, sum(line.qty) as qty from (select unnest(lines) as line from '@orders.jsonl') group by all",
                    "sku"),
            new Case(
                    "lookup",
                    "lookup?with=@products.csv&on=sku",
                    "select * replace (day::text as day) from " + SALES + " left join '@products.csv' using (sku)",
                    "id"),
            new Case("byAny", "distinct?byAny=mail, phone&select=count(*) as n", """
                    with recursive sales as materialized (from %s),
                        links as materialized (select a.id as a, b.id as b from sales a join sales b on a.mail = b.mail and a.id <> b.id
                            union all select a.id, b.id from sales a join sales b on a.phone = b.phone and a.id <> b.id),
                        roots(id, root) using key (id) as (select id, id from sales union all
                            (select b, min(changed.root) from roots changed join links on a = changed.id
                             join recurring.roots known on known.id = b where changed.root < known.root group by b))
                    select sales.* replace (day::text as day), n from sales join (select root as id, count(*) as n from roots group by root) using (id)
                    """.formatted(SALES), "id"),
            new Case(
                    "files",
                    "days",
                    "group?by=shop&select=" + TOTALS,
                    "select shop, " + TOTALS + " from '@days/*.csv' group by all",
                    "shop"),
            new Case(
                    "rejects",
                    "faulty.csv",
                    "group?by=shop&select=" + TOTALS + "&rejectsTo=" + REJECTS,
                    "select shop, " + TOTALS
                            + " from read_csv('@faulty.csv', types = {qty: int}, store_rejects = true) group by all",
                    "shop"));

    @Override
    public void run(String name, Settings given, Report report) throws Exception {
        Settings settings = given.withAtMost(mostRows);
        try (DuckDb duckDb = new DuckDb()) {
            ReportFiles all = ReportFiles.of(settings, duckDb);
            ReportFiles tenth = ReportFiles.of(settings.withAtMost(Math.max(1, settings.rows() / 10)), duckDb);
            for (Case step : cases) {
                if (step.name.matches(System.getProperty("aggkit.only", ".*"))) {
                    race(step, all, tenth, settings.repeats(), duckDb, report);
                }
            }
        }
    }

    static void race(Case step, ReportFiles all, ReportFiles tenth, int repeats, DuckDb duckDb, Report report)
            throws Exception {
        try (Route large = reading(step, all);
                Route small = reading(step, tenth);
                Route checked = Route.aggkit(tenth.named(step.step)).discarding(REJECTS)) {
            duckDb.time(tenth.rows(), tenth.named(step.sql));
            new AnswerSummary(List.of(step.keys.split(",")), (List<?>) checked.send(inputOf(step, tenth)))
                    .requireSame(duckDb, "answer");
            List<Timing> best = Race.best(
                    repeats,
                    () -> small.time(inputOf(step, tenth), tenth.rows()),
                    () -> large.time(inputOf(step, all), all.rows()),
                    () -> duckDb.time(all.rows(), all.named(step.sql)));
            report.compare(step.name, best.get(1), duckDb.name(), best.get(2));
            report.remark(
                    "",
                    String.format(
                            Locale.ROOT,
                            "%.1f times the time for a tenth",
                            best.get(1).seconds() / best.get(0).seconds()));
        }
    }

    /** It makes each result row as a map, with all its values. */
    private static Route reading(Case step, ReportFiles files) throws Exception {
        return Route.reading(files.named(step.step)).discarding(REJECTS);
    }

    private static File inputOf(Case step, ReportFiles files) {
        return files.folder().resolve(step.input).toFile();
    }
}
