package io.aggkit.benchmarks;

import java.io.IOException;
import java.nio.file.Path;

/** The size of a run. */
record Settings(Path data, int rows, int repeats) {
    Path table() throws IOException {
        return GroupByTable.file(data, rows);
    }

    Settings withAtMost(int maxRows) {
        return new Settings(data, Math.min(rows, maxRows), repeats);
    }
}
