package io.aggkit.benchmarks;

import java.io.File;
import java.util.List;

/** The first question in a JVM of its own with a 64 MB heap. It must give the answer that a large heap gives. */
final class SmallHeapBenchmark implements Benchmark {
    private static final String HEAP = "-Xmx64m";

    /** The child JVM. It prints its time, then its answer. */
    public static void main(String[] args) throws Exception {
        try (Route aggkit = Route.aggkit(Question.FIRST.step())) {
            List<Timing> best = Race.best(Integer.parseInt(args[1]), () -> aggkit.time(new File(args[0]), 1));
            System.out.println(best.get(0).seconds());
            System.out.println(aggkit.answer());
        }
    }

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        List<String> lines =
                ChildRun.output(ChildRun.java(HEAP, SmallHeapBenchmark.class, settings.csv(), settings.repeats()));
        try (Route aggkit = Route.aggkit(Question.FIRST.step())) {
            if (!lines.get(1).equals(aggkit.send(settings.csv()).toString())) {
                throw new IllegalStateException("With " + HEAP + " the answer is another: " + lines);
            }
        }
        report.alone(name, new Timing(settings.rows(), Double.parseDouble(lines.get(0))), "q1 with " + HEAP);
    }
}
