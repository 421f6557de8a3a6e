package io.aggkit.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.testing.MessageDb;
import io.aggkit.testing.PostgresServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

final class BenchmarksTest {
    @TempDir
    Path folder;

    @Test
    void everyWholeBodyBenchmarkRunsAndAgreesWithItsPeerOnATinyTable() {
        Stream<String> names = Stream.concat(Question.ALL.stream().map(Question::name), Stream.of("camel", "heap"));
        assertThat(run(3000, names)).contains("q1 ", "q10 ", "pivot ", "runs ", "fill ", "camel ", "heap ");
    }

    @Test
    void theLiveSuiteRunsAndItsTotalsAreRight() {
        assumePostgres();
        assertThat(run(120, Stream.of("live")))
                .contains("memory ", "one ", "many ", "split ", "batch ", "larger ", "more ", "after a kill");
    }

    @Test
    void theMergeSuiteRunsAndItsCopiesAndKeysAreRight() {
        MessageDb.install();
        assertThat(run(30, Stream.of("merge"))).contains("merge ", "JdbcMessageIdRepository", "a tenth as many keys");
    }

    /** The command line would report a skip as a failure. */
    private static void assumePostgres() {
        PostgresServer.shared();
    }

    private String run(int rows, Stream<String> names) {
        var out = new StringWriter();
        int status = new CommandLine(new Benchmarks())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(out))
                .execute(Stream.concat(Stream.of("--rows=" + rows, "--repeats=1", "--data=" + folder, "--results=" + folder.resolve("results.tsv")), names)
                        .toArray(String[]::new));
        assertThat(status).as(out.toString()).isZero();
        return out.toString();
    }

    @Test
    void theTableIsTheSameEveryTime() throws IOException {
        Path table = GroupByTable.of(300, Shape.PLAIN, 1).file(folder.resolve("a"), "csv");
        assertThat(table).hasSameBinaryContentAs(GroupByTable.of(300, Shape.PLAIN, 1).file(folder.resolve("b"), "csv"));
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
