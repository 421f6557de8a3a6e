package io.aggkit.benchmarks;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.exec.SharedTime;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.Plan;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/**
 * Measures how much of a step's CPU time is bound to one thread or to input order. The step runs as if on eight threads, none of which
 * comes to help, so the caller does all. What it does in tasks that any thread could have taken is counted apart.
 */
final class SerialShare {
    private static final int THREADS = 8;

    private SerialShare() {}

    static double of(String step, File file) {
        Parallelism unhelped =
                new Parallelism(task -> {}, THREADS, Parallelism.of(1).chunkBytes());
        Pipeline pipeline = new Pipeline(Plan.of(Definition.parse(step)), null, unhelped);
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long start = threads.getCurrentThreadCpuTime();
        long shared = SharedTime.during(threads::getCurrentThreadCpuTime, () -> pipeline.process(Body.of(file)));
        return 1 - (double) shared / (threads.getCurrentThreadCpuTime() - start);
    }
}
