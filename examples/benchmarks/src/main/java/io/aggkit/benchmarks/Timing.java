package io.aggkit.benchmarks;

/** The best time of one contestant. */
record Timing(int rows, double seconds) {
    interface Step {
        void run() throws Exception;
    }

    static Timing of(int rows, Step work) throws Exception {
        return bestOf(1, rows, () -> {}, work, () -> {});
    }

    /** Only {@code work} is on the clock. */
    static Timing bestOf(int repeats, int rows, Step reset, Step work, Step check) throws Exception {
        long best = Long.MAX_VALUE;
        for (int i = 0; i < repeats; i++) {
            reset.run();
            long start = System.nanoTime();
            work.run();
            best = Math.min(best, System.nanoTime() - start);
            check.run();
        }
        return new Timing(rows, best / 1e9);
    }

    double rowsPerSecond() {
        return rows / seconds;
    }
}
