package io.aggkit.internal.body;

import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.format.BlockStream;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.Plan;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntFunction;

/** Runs steps whose rows are wide or long, on inputs that are made as they are read. It prints the size of each result. */
final class LargeRows {
    record Case(String step, int rows, IntFunction<String> line, long bytes) {}

    private static final String LONG = "x".repeat(4000);

    static final List<Case> CASES = List.of(
            new Case(
                    "pivot?by=k&on=v&select=count(*)&outputFormat=csv",
                    10_000,
                    row -> (10_000 + row) + "," + (1000 + row % 1000),
                    2 + 5000 + 10_000 * 2006L),
            new Case("list?by=k&outputFormat=jsonl", 600_000, row -> (100_000 + row % 300_000) + ",a", 300_000 * 48L),
            new Case(
                    "distinct?by=k&keep=last&outputFormat=csv",
                    30_000,
                    row -> (10_000 + row % 20_000) + "," + LONG,
                    4 + 20_000 * 4007L),
            new Case(
                    "group?by=v&select=count(*) as n&outputFormat=csv",
                    20_000,
                    row -> "a," + LONG + (10_000 + row),
                    4 + 20_000 * 4008L),
            new Case("map?outputFormat=json", 2000, row -> "a," + LONG.repeat(10), 1 + 2000 * 40_017L),
            new Case("map?outputFormat=csv", 200_000, row -> "\u0436," + "x".repeat(50), 4 + 200_000 * 54L),
            new Case(
                    "group?by=k&select=list(v) as v&outputFormat=jsonl",
                    600_000,
                    row -> "a," + "x".repeat(97),
                    16 + 600_000 * 100L));

    private LargeRows() {}

    public static void main(String[] arguments) throws IOException {
        for (Case input : CASES) {

            InputStream text = new BlockStream() {
                private int next = -1;

                @Override
                protected ByteArrayInputStream nextBlock() {
                    String line = next < 0 ? "k,v" : input.line.apply(next);
                    ended = ++next == input.rows;
                    return new ByteArrayInputStream((line + "\n").getBytes(StandardCharsets.UTF_8));
                }
            };
            Object result = new Pipeline(Plan.of(Definition.parse(input.step + "&format=csv")), null, Parallelism.of(2))
                    .process(Body.of(text));
            System.out.println(
                    result instanceof InputStream bytes
                            ? bytes.transferTo(OutputStream.nullOutputStream())
                            : result.toString().getBytes(StandardCharsets.UTF_8).length);
        }
    }
}
