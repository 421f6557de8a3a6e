package io.aggkit.benchmarks;

/** One piece of work, done by aggkit and by a peer. A new one takes a class and a line in {@link Benchmarks}. */
interface Benchmark {
    /** Times the work, checks the answers, and only then reports. */
    void run(String name, Settings settings, Report report) throws Exception;
}
