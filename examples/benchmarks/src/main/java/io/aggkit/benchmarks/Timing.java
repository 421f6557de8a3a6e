package io.aggkit.benchmarks;

/** The best time of one contestant. */
record Timing(int rows, double seconds) {
    interface Step {
        void run() throws Exception;
    }

    /** Times {@code work} several times. Before each, and off the clock, {@code reset} drops the last result. */
    static Timing bestOf(Settings settings, Step reset, Step work) throws Exception {
        long best = Long.MAX_VALUE;
        for (int i = 0; i < settings.repeats(); i++) {
            reset.run();
            long start = System.nanoTime();
            work.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        return new Timing(settings.rows(), best / 1e9);
    }

    double rowsPerSecond() {
        return rows / seconds;
    }
}
