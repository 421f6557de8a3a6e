package io.aggkit.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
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
        description = "Times aggkit and its peers in one JVM. Fails if their answers differ.")
public final class Benchmarks implements Callable<Integer> {
    private static final Map<String, Benchmark> BENCHMARKS = all();

    @Parameters(
            paramLabel = "NAME",
            completionCandidates = Names.class,
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "What to run (default: all): ${COMPLETION-CANDIDATES}.")
    List<String> names = new ArrayList<>();

    @Option(names = "--rows", description = "Rows in the generated table.")
    int rows = 10_000_000;

    @Option(names = "--repeats", description = "Runs of each contestant. The best one counts.")
    int repeats = 5;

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
        for (Question question : Question.ALL) {
            all.put(question.name(), new DuckDbBenchmark(question));
        }
        all.put("camel", new SplitAggregateBenchmark());
        all.put("heap", new SmallHeapBenchmark());
        all.put("live", new LiveBenchmark());
        all.put("merge", new MergeBenchmark());
        return all;
    }

    @Override
    public Integer call() throws Exception {
        if (!BENCHMARKS.keySet().containsAll(names)) {
            throw new ParameterException(spec.commandLine(), "No such benchmark among " + names);
        }
        if (rows < 1 || repeats < 1) {
            throw new ParameterException(spec.commandLine(), "--rows and --repeats must be at least 1");
        }
        var settings = new Settings(data, rows, repeats);
        var report = new Report(spec.commandLine().getOut());
        report.heading(settings);
        for (String name : names.isEmpty() ? BENCHMARKS.keySet() : names) {
            Objects.requireNonNull(BENCHMARKS.get(name)).run(name, settings, report);
        }
        return ExitCode.OK;
    }

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return BENCHMARKS.keySet().iterator();
        }
    }
}
