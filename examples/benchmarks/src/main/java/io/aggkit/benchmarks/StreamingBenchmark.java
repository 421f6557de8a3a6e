package io.aggkit.benchmarks;

import java.io.File;
import java.io.IOException;
import java.util.List;

/** Steps that hold only their open group, on ten times the usual rows in 64 MB; and sorted input against hashing. */
final class StreamingBenchmark implements Benchmark {
    private static final String HEAP = "-Xmx64m";
    private static final String LAZY = "&outputType=StreamList";
    private static final int GROUP_ROWS = 100;

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        int rows = Math.multiplyExact(settings.rows(), 10);
        String sums = HeapLimitRun.SUM_AND_COUNT + LAZY;
        new HeapLimitRun(HEAP, "group?sorted=true&" + sums, rows, GROUP_ROWS).report("sorted", report);
        new HeapLimitRun(HEAP, "runs?" + sums, rows, GROUP_ROWS).report("runs", report);
        new HeapLimitRun(HEAP, "list?size=" + GROUP_ROWS + LAZY, rows, GROUP_ROWS).report("list", report);
        againstHashing(settings, report);
    }

    private static void againstHashing(Settings settings, Report report) throws Exception {
        String step = "group?by=id3&select=sum(v1) as v1, count(*) as n";
        File file = sortedTable(settings);
        try (Route sorted = Route.aggkit(step + "&sorted=true");
                Route hashed = Route.aggkit(step)) {
            sorted.warmUp(sortedTable(settings.forWarmUp()));
            hashed.warmUp(sortedTable(settings.forWarmUp()));
            List<Timing> best = Race.best(
                    settings.repeats(),
                    () -> sorted.time(file, settings.rows()),
                    () -> hashed.time(file, settings.rows()));
            new AnswerCheck(List.of("id3"), sorted.rows()).requireSame(hashed.rows());
            report.compare("sorted", best.get(0), "itself, hashing the same input", best.get(1));
        }
    }

    private static File sortedTable(Settings settings) throws IOException {
        return GroupByTable.of(settings.rows(), Shape.SORTED, settings.seed())
                .file(settings.data(), "csv")
                .toFile();
    }
}
