package io.aggkit.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;

/** The first question in a JVM of its own with a 64 MB heap. It must give the answer that a large heap gives. */
final class SmallHeapBenchmark implements Benchmark {
    private static final String HEAP = "-Xmx64m";

    /** The child JVM. It prints its time, then its answer. */
    public static void main(String[] args) throws Exception {
        var settings = new Settings(Path.of(args[0]), Integer.parseInt(args[1]), Integer.parseInt(args[2]));
        AggkitRun run = AggkitRun.of(Question.FIRST, settings);
        System.out.println(run.timing().seconds());
        System.out.println(run.answer());
    }

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        String expected = AggkitRun.of(Question.FIRST, settings).answer().toString();
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        HEAP,
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapBenchmark.class.getName(),
                        settings.data().toString(),
                        Integer.toString(settings.rows()),
                        Integer.toString(settings.repeats()))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        List<String> lines =
                new String(child.getInputStream().readAllBytes(), UTF_8).lines().toList();
        if (child.waitFor() != 0 || lines.size() != 2 || !lines.get(1).equals(expected)) {
            throw new IllegalStateException("With " + HEAP + " the run failed or gave another answer: " + lines);
        }
        report.alone(name, new Timing(settings.rows(), Double.parseDouble(lines.get(0))), "q1 with " + HEAP);
    }
}
