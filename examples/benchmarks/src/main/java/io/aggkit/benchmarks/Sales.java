package io.aggkit.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of the live benchmarks. They take turns among the shops. */
record Sales(int rows, int shops) {
    private static final int AMOUNTS = 97;

    String shop(int row) {
        return "shop" + row % shops;
    }

    long amount(int row) {
        return 1L + row % AMOUNTS;
    }

    List<Map<String, Object>> maps() {
        return IntStream.range(0, rows)
                .mapToObj(row -> Map.<String, Object>of("shop", shop(row), "amount", amount(row)))
                .toList();
    }

    void writeCsv(Path file) throws IOException {
        Stream<String> lines = IntStream.range(0, rows).mapToObj(row -> shop(row) + "," + amount(row));
        Files.write(file, Stream.concat(Stream.of("shop,amount"), lines).toList());
    }

    Map<String, Long> totals() {
        Map<String, Long> totals = new HashMap<>();
        for (int row = 0; row < rows; row++) {
            totals.merge(shop(row), amount(row), Long::sum);
        }
        return totals;
    }
}
