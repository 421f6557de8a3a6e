package io.aggkit.benchmarks;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Random;

/** Generates a CSV file in the shape of the public db-benchmark's group-by table: 510 MB for 10M rows. */
final class GroupByTable {
    /** How many values id1, id2, id4 and id5 have. id3 and id6 have one for this many rows. */
    static final int FEW_KEYS = 100;

    private static final long SEED = 20_260_101;

    private GroupByTable() {}

    /** The table with this many rows, written on first use. */
    static Path file(Path folder, int rows) throws IOException {
        Path file = folder.resolve("groupby-" + rows + ".csv");
        if (!Files.exists(file)) {
            Path partial = Files.createTempFile(Files.createDirectories(folder), "groupby", ".partial");
            try (Writer out = Files.newBufferedWriter(partial)) {
                write(out, rows);
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }

    private static void write(Writer out, int rows) throws IOException {
        var random = new Random(SEED);
        int manyKeys = Math.max(1, rows / FEW_KEYS);
        out.write("id1,id2,id3,id4,id5,id6,v1,v2,v3\n");
        for (int row = 0; row < rows; row++) {
            out.write("id" + padded(upTo(random, FEW_KEYS), 3)
                    + ",id" + padded(upTo(random, FEW_KEYS), 3)
                    + ",id" + padded(upTo(random, manyKeys), 10)
                    + "," + upTo(random, FEW_KEYS)
                    + "," + upTo(random, FEW_KEYS)
                    + "," + upTo(random, manyKeys)
                    + "," + upTo(random, 5)
                    + "," + upTo(random, 15)
                    + "," + random.nextInt(100) + "." + padded(random.nextInt(1_000_000), 6)
                    + "\n");
        }
    }

    private static int upTo(Random random, int max) {
        return 1 + random.nextInt(max);
    }

    private static String padded(int number, int digits) {
        String text = Integer.toString(number);
        return "0".repeat(digits - text.length()) + text;
    }
}
