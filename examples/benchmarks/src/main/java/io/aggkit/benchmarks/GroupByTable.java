package io.aggkit.benchmarks;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * A table like that of the public db-benchmark's group-by task: 510 MB for 10M plain rows of CSV.
 *
 * @param manyKeys how many values id3 and id6 have
 */
record GroupByTable(int rows, int manyKeys, int extraColumns, Shape shape, boolean gaps, long seed) {
    /** How many values id1, id2, id4 and id5 have. */
    static final int FEW_KEYS = 100;

    static final List<String> COLUMNS = List.of("id1", "id2", "id3", "id4", "id5", "id6", "v1", "v2", "v3");
    private static final int WIDE_EXTRA_COLUMNS = 30;

    static GroupByTable of(int rows, Shape shape, long seed) {
        int extraColumns = shape == Shape.WIDE ? WIDE_EXTRA_COLUMNS : 0;
        return new GroupByTable(rows, Math.max(1, rows / FEW_KEYS), extraColumns, shape, shape == Shape.GAPS, seed);
    }

    GroupByTable withGaps() {
        return new GroupByTable(rows, manyKeys, extraColumns, shape, true, seed);
    }

    /** The table as {@code csv} or {@code jsonl}, written on first use. */
    Path file(Path folder, String format) throws IOException {
        Path file = folder.resolve("%s%s-%s-rows-%s-keys-%s-extra-seed-%s.%s"
                .formatted(shape, gaps ? "-gaps" : "", rows, manyKeys, extraColumns, seed, format));
        if (!Files.exists(file)) {
            Path partial = Files.createTempFile(Files.createDirectories(folder), "groupby", ".partial");
            try (OutputStream out = Files.newOutputStream(partial)) {
                new TableWriter(this, format.equals("jsonl")).write(out);
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }
}
