package io.aggkit.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

final class BenchmarksTest {
    @TempDir
    Path folder;

    @Test
    void everyBenchmarkRunsAndAgreesWithItsPeerOnATinyTable() {
        var out = new StringWriter();
        int status = new CommandLine(new Benchmarks())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(out))
                .execute("--rows=3000", "--repeats=1", "--data=" + folder);
        assertThat(status).as(out.toString()).isZero();
        assertThat(out.toString()).contains("q1 ", "q10 ", "pivot ", "runs ", "fill ", "camel ", "heap ");
    }

    @Test
    void theTableIsTheSameEveryTime() throws IOException {
        Path table = GroupByTable.file(folder.resolve("a"), 300);
        assertThat(table).hasSameBinaryContentAs(GroupByTable.file(folder.resolve("b"), 300));
        assertThat(Files.readAllLines(table).stream().skip(1))
                .hasSize(300)
                .allMatch(line -> line.matches("(id\\d{3},){2}id\\d{10},(\\d+,){5}\\d{1,2}\\.\\d{6}"));
    }

    @Test
    void aWrongMissingOrRepeatedRowIsNoticed() {
        var a = Map.of("k", "a", "n", 1);
        var b = Map.of("k", "b", "n", 2);
        new AnswerCheck(List.of("k"), List.of(a, b)).requireSame(List.of(Map.of("k", "b", "n", "2.0"), a));
        for (List<?> other : List.of(List.of(a, Map.of("k", "b", "n", 3)), List.of(a), List.of(a, a))) {
            assertThatThrownBy(() -> new AnswerCheck(List.of("k"), List.of(a, b)).requireSame(other))
                    .hasMessageContaining("answers differ");
        }
    }
}
