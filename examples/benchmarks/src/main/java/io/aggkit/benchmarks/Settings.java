package io.aggkit.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What the command line chose. */
record Settings(
        Path data,
        int rows,
        int jsonRows,
        int repeats,
        Shape shape,
        long seed,
        String python,
        List<Question> questions) {
    private static final int WARM_UP_ROWS = 200_000;

    /** The chosen questions that are among the ten of the public db-benchmark, or the others. */
    List<Question> questions(boolean standard) {
        return questions.stream()
                .filter(question -> question.name().matches("q\\d+") == standard)
                .toList();
    }

    GroupByTable table() {
        return GroupByTable.of(rows, shape, seed);
    }

    File csv() throws IOException {
        return table().file(data, "csv").toFile();
    }

    Settings withAtMost(int maxRows) {
        return new Settings(data, Math.min(rows, maxRows), jsonRows, repeats, shape, seed, python, questions);
    }

    Settings forWarmUp() {
        return withAtMost(WARM_UP_ROWS);
    }
}
