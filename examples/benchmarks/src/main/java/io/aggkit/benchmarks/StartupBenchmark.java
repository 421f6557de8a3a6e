package io.aggkit.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.util.List;
import java.util.logging.LogManager;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;

/** {@code ./aggkit query} on a small file, against a JVM that only starts Camel, from the same jar and class archive. */
final class StartupBenchmark implements Benchmark {
    private static final int ROWS = 100;
    private static final String RUNNER = "routes/runner/target/aggkit";

    /** The bare context. */
    public static void main(String[] args) throws Exception {
        // The runner logs nothing either.
        LogManager.getLogManager().reset();
        try (CamelContext camel = new DefaultCamelContext()) {
            camel.start();
        }
    }

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        File table = settings.withAtMost(ROWS).csv();
        List<String> query = List.of("./aggkit", "query", table.toString(), Question.FIRST.step(), "--output", "json");
        List<String> bare = List.of(
                ChildRun.JAVA,
                "-XX:+UseParallelGC",
                "-XX:-UsePerfData",
                "-XX:SharedArchiveFile=" + RUNNER + ".jsa",
                "-cp",
                RUNNER + ".jar" + File.pathSeparator + "examples/benchmarks/target/classes",
                StartupBenchmark.class.getName());
        // The first call also builds the runner, if it is stale.
        List<?> answer = new ObjectMapper().readValue(String.join("\n", ChildRun.output(query)), List.class);
        try (DuckDb duckDb = new DuckDb()) {
            new AnswerCheck(Question.FIRST.keys(), answer)
                    .requireSame(duckDb.rows(DuckDb.over(table, Question.FIRST.sql())));
        }
        List<Timing> best = Race.best(
                settings.repeats(),
                () -> Timing.of(1, () -> ChildRun.output(query)),
                () -> Timing.of(1, () -> ChildRun.output(bare)));
        report.compare(name, best.get(0), "the start of a bare Camel context", best.get(1));
    }
}
