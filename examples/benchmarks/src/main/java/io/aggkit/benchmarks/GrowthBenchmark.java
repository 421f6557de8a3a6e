package io.aggkit.benchmarks;

import static io.aggkit.benchmarks.AggkitAggregator.SUM;

import java.nio.file.Files;
import java.nio.file.Path;

/** The cost of a durable row as groups grow tenfold. Rows come in batches, or the wait for the disk would hide it. */
record GrowthBenchmark(Path folder) implements Benchmark {
    private static final int FACTOR = 10;
    private static final int MOST_ROWS = 500_000;
    private static final int GROUP_ROWS = 50;

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        int shops = Math.max(1, Math.min(settings.rows(), MOST_ROWS) / FACTOR / GROUP_ROWS);
        Sales base = new Sales(shops * GROUP_ROWS, shops);
        Sales larger = new Sales(base.rows() * FACTOR, shops);
        Sales more = new Sales(base.rows() * FACTOR, shops * FACTOR);
        for (String select : new String[] {SUM, SUM + ", rows() as members"}) {
            // The small case goes last, so that it does not pay for warming up.
            Timing whenLarger = time(select, larger, settings);
            Timing whenMore = time(select, more, settings);
            Timing whenSmall = time(select, base, settings);
            report.compare("larger", whenLarger, "itself, groups a tenth as large; " + select, whenSmall);
            report.compare("more", whenMore, "itself, a tenth as many groups; " + select, whenSmall);
        }
    }

    private Timing time(String select, Sales sales, Settings settings) throws Exception {
        Path store = Files.createTempDirectory(folder, "growth");
        return new Feeds(settings.repeats()).batches(AggkitAggregator.onSqlite(select + "&batch=true", store), sales);
    }
}
