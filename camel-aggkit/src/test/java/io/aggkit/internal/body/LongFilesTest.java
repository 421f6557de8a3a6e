package io.aggkit.internal.body;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Files long enough that cells fall on the edges of the parsers' buffers and of chunks of the usual size. */
class LongFilesTest {
    private static final List<String> PIECES =
            List.of("a", "word", "17", " ", ",", ";", "\"", "\n", "\r\n", "\r", "ü", "€", "😀", "à", "\\");

    private static List<Map<String, Object>> rows(Random random) {
        List<String> pieces = PIECES.stream()
                .filter(piece -> piece.equals("a") || random.nextBoolean())
                .toList();
        Supplier<Object> cell = () -> random.nextInt(8) == 0
                ? null
                : "x"
                        + random.ints(random.nextInt(12), 0, pieces.size())
                                .mapToObj(pieces::get)
                                .collect(Collectors.joining())
                        + "y";
        return IntStream.range(0, 1500 + random.nextInt(1500))
                .mapToObj(number -> {
                    Map<String, Object> row = new LinkedHashMap<>();
                    row.put("n", "n" + number);
                    row.put("left", cell.get());
                    row.put("right", cell.get());
                    return row;
                })
                .toList();
    }

    private static void assertRead(String format, String text, List<Map<String, Object>> rows, Random random) {
        Parallelism chunks = Steps.chunksOf(8000 + random.nextInt(30_000));
        assertThat(Steps.pipeline("list?format=" + format, chunks).process(Body.of(text)))
                .isEqualTo(rows);
        assertThat(Steps.pipeline("group?select=list(right) as cells&format=" + format, chunks)
                        .process(Body.of(text)))
                .isEqualTo(List.of(Map.of(
                        "cells", rows.stream().map(row -> row.get("right")).toList())));
    }

    @Property(tries = 150, seed = "1")
    void csv(@ForAll Random random) {
        List<Map<String, Object>> rows = rows(random);
        String delimiter = List.of(",", ";", "\t", ", ", " | ").get(random.nextInt(5));
        String lineEnd = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
        boolean quotesAll = random.nextBoolean();
        Function<Object, String> cell = value -> value == null
                ? ""
                : quotesAll || value.toString().chars().anyMatch(c -> ",;\"\r\n".indexOf(c) >= 0)
                        ? "\"" + value.toString().replace("\"", "\"\"") + "\""
                        : value.toString();
        String text = Stream.concat(
                        Stream.of(rows.get(0).keySet()), rows.stream().map(Map::values))
                .map(cells -> cells.stream().map(cell).collect(Collectors.joining(delimiter)))
                .collect(Collectors.joining(lineEnd));
        assertRead("csv", text, rows, random);
    }

    @Property(tries = 30, seed = "2")
    void json(@ForAll Random random) {
        List<Map<String, Object>> rows = rows(random);
        assertRead("json", Json.write(rows), rows, random);
        assertRead("jsonl", rows.stream().map(Json::write).collect(Collectors.joining("\n")), rows, random);
    }
}
