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
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

final class BenchmarksTest {
    @TempDir
    Path folder;

    @Test
    void wholeBodySuitesAgreeWithTheirPeersOnATinyTable() {
        Path chart = folder.resolve("chart.svg");
        Stream<String> names = Stream.of(
                "csv",
                "ours",
                "jobs",
                "spill",
                "camel",
                "objects",
                "strategy",
                "small",
                "groups",
                "windows",
                "reports",
                "documents",
                "--chart=" + chart);
        assertThat(run(3000, names))
                .contains(
                        "q10 ",
                        "fill ",
                        "geometric mean of 10",
                        "best row ",
                        "itself in a large heap",
                        "records ",
                        "-Xmx2g",
                        "session ",
                        "byAny ",
                        "read xml ");
        assertThat(chart).content().contains("csv against DuckDB", ">pivot<");
    }

    @Test
    void aQuestionRunsAloneOnJsonLinesOfAnotherShape() {
        assertThat(run(3000, Stream.of("jsonl", "q2", "--shape=quoted")))
                .contains("q2 ")
                .doesNotContain("q1 ");
    }

    @Test
    void aWrongTotalOutsideTheSampleOfALargeAnswerIsNoticed() throws SQLException {
        List<?> rows = IntStream.range(0, 200_001)
                .mapToObj(key -> Map.of("k", "k" + key, "n", 1))
                .toList();
        var answer = new AnswerSummary(List.of("k"), rows);
        String table = "(select 'k' || range as k, if(range = 5, %s, 1) as n from range(200001))";
        try (DuckDb duckDb = new DuckDb()) {
            answer.requireSame(duckDb, table.formatted(1));
            assertThatThrownBy(() -> answer.requireSame(duckDb, table.formatted(2)))
                    .hasMessageContaining("answers differ");
        }
    }

    @Test
    void theLiveSuiteRunsAndItsTotalsAreRight() {
        assumePostgres();
        assertThat(run(120, Stream.of("memory", "live")))
                .contains("memory ", "one ", "many ", "split ", "batch ", "larger ", "more ", "after a kill");
    }

    @Test
    void theStateSuitesRunAndTheirTotalsAreRight() {
        assumePostgres();
        assertThat(run(120, Stream.of("state", "large")))
                .contains("not the owner", "cached group", "longest wait", "whose totals are right");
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
                .execute(Stream.concat(
                                Stream.of(
                                        "--rows=" + rows,
                                        "--repeats=1",
                                        "--data=" + folder,
                                        "--results=" + folder.resolve("results.tsv")),
                                names)
                        .toArray(String[]::new));
        assertThat(status).as(out.toString()).isZero();
        return out.toString();
    }

    @Test
    void theTableIsTheSameEveryTime() throws IOException {
        Path table = GroupByTable.of(300, Shape.PLAIN, 1).file(folder.resolve("a"), "csv");
        assertThat(table)
                .hasSameBinaryContentAs(GroupByTable.of(300, Shape.PLAIN, 1).file(folder.resolve("b"), "csv"));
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
