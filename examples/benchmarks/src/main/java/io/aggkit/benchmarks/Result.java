package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One comparison, as a line of the results file. A ratio above 1 means that aggkit is faster. */
record Result(String suite, String name, String peer, double ratio) {
    static final String HEADER = "suite\tname\tpeer\tratio\tshape\tseed\trows\taggkit_seconds\tpeer_seconds\ttime\n";

    /** The newest result of each comparison on tables of this shape. */
    static List<Result> newest(Path file, Shape shape) throws IOException {
        Map<List<String>, Result> newest = new LinkedHashMap<>();
        for (String line : Files.readAllLines(file)) {
            List<String> cells = List.of(line.split("\t", -1));
            if (cells.get(4).equals(shape.toString())) {
                newest.put(
                        cells.subList(0, 3),
                        new Result(cells.get(0), cells.get(1), cells.get(2), Double.parseDouble(cells.get(3))));
            }
        }
        return List.copyOf(newest.values());
    }

    void appendTo(Path file, Settings settings, Timing ours, Timing theirs) throws IOException {
        if (!Files.exists(file)) {
            Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
            Files.writeString(file, HEADER);
        }
        String line = Stream.of(
                        suite,
                        name,
                        peer,
                        ratio,
                        settings.shape(),
                        settings.seed(),
                        ours.rows(),
                        ours.seconds(),
                        theirs.seconds(),
                        Instant.now())
                .map(Object::toString)
                .collect(Collectors.joining("\t", "", "\n"));
        Files.writeString(file, line, StandardOpenOption.APPEND);
    }

    static Map<String, List<Result>> byPeer(List<Result> results) {
        return results.stream().collect(Collectors.groupingBy(Result::peer, LinkedHashMap::new, Collectors.toList()));
    }

    static double geometricMean(List<Result> results) {
        return Math.exp(results.stream()
                .mapToDouble(result -> Math.log(result.ratio))
                .average()
                .orElseThrow());
    }
}
