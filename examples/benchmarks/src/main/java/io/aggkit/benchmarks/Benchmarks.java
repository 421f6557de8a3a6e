package io.aggkit.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line of the benchmarks. */
@Command(
        name = "examples/benchmarks/run",
        showDefaultValues = true,
        description = "Times aggkit and its peers in one run. Fails if their answers differ.")
public final class Benchmarks implements Callable<Integer> {
    private static final Map<String, Benchmark> BENCHMARKS = all();

    @Parameters(
            paramLabel = "NAME",
            completionCandidates = Names.class,
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description =
                    "The suites to run (default: all): ${COMPLETION-CANDIDATES}. The questions q1 to q10, pivot, runs"
                            + " and fill narrow csv, ours and jsonl; alone, they mean the first two.")
    List<String> names = new ArrayList<>();

    @Option(names = "--rows", description = "Rows in the generated table.")
    int rows = 10_000_000;

    @Option(names = "--repeats", description = "Runs of each contestant. The best one counts.")
    int repeats = 3;

    @Option(names = "--json-rows", description = "The most rows in the table as JSON lines.")
    int jsonRows = 2_000_000;

    @Option(names = "--shape", description = "The kind of table: ${COMPLETION-CANDIDATES}.")
    Shape shape = Shape.PLAIN;

    @Option(names = "--seed", description = "The seed of the table.")
    long seed = 1;

    @Option(names = "--python", description = "A Python that has Polars.")
    String python = "python3";

    @Option(names = "--results", description = "The TSV file to which results are appended.")
    Path results = Path.of("examples/benchmarks/target/results.tsv");

    @Option(names = "--chart", paramLabel = "FILE", description = "Draw the newest results of these suites as SVG.")
    @Nullable
    Path chart;

    @Option(names = "--no-run", description = "Only draw the chart.")
    boolean noRun;

    @Option(names = "--data", description = "Where generated files are kept.")
    Path data = Path.of("examples/benchmarks/target/data");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    CommandSpec spec = CommandSpec.create();

    Benchmarks() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Benchmarks()).execute(args));
    }

    private static Map<String, Benchmark> all() {
        Map<String, Benchmark> all = new LinkedHashMap<>();
        all.put("csv", new QuestionsBenchmark("csv", settings -> settings.questions(true)));
        all.put("ours", new QuestionsBenchmark("csv", settings -> settings.questions(false)));
        all.put("jobs", new ReportsBenchmark(Jobs.CASES, Jobs.ROWS));
        all.put("spill", new SpillBenchmark());
        all.put("jsonl", new QuestionsBenchmark("jsonl", settings -> settings.questions(true)));
        all.put("camel", new SplitAggregateBenchmark());
        all.put("heap", new SmallHeapBenchmark());
        all.put("objects", new ObjectsBenchmark());
        all.put("strategy", new StrategyBenchmark());
        all.put("small", new SmallBodyBenchmark());
        all.put("streaming", new StreamingBenchmark());
        all.put(
                "groups",
                (name, settings, report) -> new HeapLimitRun(
                                "-Xmx2g", "group?" + HeapLimitRun.SUM_AND_COUNT, settings.rows(), 1)
                        .report(name, report));
        all.put("scaling", new ScalingBenchmark());
        all.put("startup", new StartupBenchmark());
        all.put("features", new FeaturesBenchmark());
        all.put("memory", LiveBenchmark::inMemory);
        all.put("live", new LiveBenchmark());
        all.put("state", new StateBenchmark(false));
        all.put("large", new StateBenchmark(true));
        all.put("merge", new MergeBenchmark());
        all.put("kafka", new KafkaBenchmark());
        all.put("reports", new ReportsBenchmark(ReportsBenchmark.CASES, Integer.MAX_VALUE));
        all.put("documents", new DocumentsBenchmark());
        all.put("windows", new WindowsBenchmark());
        all.put("topic-windows", new TopicWindowsBenchmark());
        return all;
    }

    @Override
    public Integer call() throws Exception {
        if (rows < 1 || jsonRows < 1 || repeats < 1) {
            throw new ParameterException(spec.commandLine(), "--rows, --json-rows and --repeats must be at least 1");
        }
        List<Question> questions = Question.ALL.stream()
                .filter(question -> names.contains(question.name()))
                .toList();
        List<String> suites = suites(questions);
        if (!noRun) {
            run(
                    suites,
                    new Settings(
                            data,
                            rows,
                            jsonRows,
                            repeats,
                            shape,
                            seed,
                            python,
                            questions.isEmpty() ? Question.ALL : questions));
        }
        if (chart != null) {
            Files.writeString(
                    chart,
                    Chart.of(Result.newest(results, shape).stream()
                            .filter(result -> suites.contains(result.suite()))
                            .toList()));
        }
        return ExitCode.OK;
    }

    private List<String> suites(List<Question> questions) {
        List<String> suites = new ArrayList<>(names.isEmpty() ? BENCHMARKS.keySet() : names);
        suites.removeAll(questions.stream().map(Question::name).toList());
        if (!BENCHMARKS.keySet().containsAll(suites)) {
            throw new ParameterException(spec.commandLine(), "No such benchmark among " + suites);
        }
        if (!questions.isEmpty() && Stream.of("csv", "ours", "jsonl").noneMatch(suites::contains)) {
            suites.addAll(0, List.of("csv", "ours"));
        }
        return suites;
    }

    private void run(List<String> suites, Settings settings) throws Exception {
        var report = new Report(spec.commandLine().getOut(), settings, results);
        report.heading();
        for (String suite : suites) {
            report.beginSuite(suite);
            Objects.requireNonNull(BENCHMARKS.get(suite)).run(suite, settings, report);
            report.endSuite();
        }
    }

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return BENCHMARKS.keySet().iterator();
        }
    }
}
