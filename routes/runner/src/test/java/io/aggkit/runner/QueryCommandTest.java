package io.aggkit.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class QueryCommandTest {
    private static final String SALES = "region,amount\nSüd,0.1\nNord,5\nSüd,0.2\n";
    private static final String TOTALS = "group?by=region&select=sum(amount) as total";

    private String sales;

    @BeforeEach
    void writeSales(@TempDir Path folder) throws IOException {
        sales = Files.writeString(folder.resolve("sales.csv"), SALES).toString();
    }

    @Test
    void printsATableByDefault() {
        Outcome outcome =
                Outcome.of("query", sales, TOTALS + "&having=total < 1").succeeded();
        assertThat(outcome.out()).isEqualTo("region  total\n------  -----\nSüd       0.3\n");
        assertThat(outcome.err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            json  | [{"region":"Süd","n":2},{"region":"Nord","n":1}]
            jsonl | {"region":"Süd","n":2}{"region":"Nord","n":1}
            csv   | region,nSüd,2Nord,1
            """)
    void printsEachFormat(String format, String expected) {
        assertThat(Outcome.of("query", sales, "group?by=region&select=count(*) as n", "--output", format)
                        .succeeded()
                        .out())
                .isEqualToIgnoringWhitespace(expected)
                .endsWith("\n");
    }

    @Test
    void eachStepReadsTheResultOfTheOneBefore() {
        assertThat(csv(TOTALS, "group?select=count(*) as regions", "distinct")).containsExactly("regions", "2");
    }

    @Test
    void aStepKeepsItsOwnOutputFormat() {
        assertThat(csv("group?select=count(*) as n&outputFormat=jsonl")).containsExactly("{\"n\":3}");
    }

    @Test
    void aLazyResultIsPrinted() {
        assertThat(Outcome.of("query", sales, "runs?by=region&select=count(*) as n&outputType=StreamList")
                        .succeeded()
                        .out())
                .hasLineCount(5);
    }

    @Test
    void aStepMayHaveTheScheme() {
        assertThat(csv("aggkit:group?select=count(*) as n")).containsExactly("n", "3");
    }

    @Test
    void anEmptyTableSaysSo() {
        assertThat(Outcome.of("query", sales, TOTALS + "&where=amount > 9")
                        .succeeded()
                        .err())
                .contains("no rows");
    }

    @Test
    void aStreamedResultThatFailsLateHasStatusOne() {
        String rows = "v\n" + "1\n".repeat(500_000) + "x\n";
        Outcome outcome =
                Outcome.withInput(rows, "query", "-", "runs?format=csv&size=100&select=sum(v) as v", "-o", "jsonl");
        assertThat(outcome.out()).startsWith("{\"v\":100}\n");
        assertThat(outcome.status()).isEqualTo(1);
    }

    @Test
    void readsStandardInput() {
        assertThat(Outcome.withInput(SALES, "query", "-", TOTALS + "&format=csv", "-o", "csv")
                        .succeeded()
                        .out())
                .contains("Süd,0.3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a+b", "100%", "a%20b", "a|b", "why?", "{{name}}", "a#b", "a=b", "ü"})
    void stepsArriveAsTyped(String text) {
        assertThat(Outcome.of("query", sales, "group?select=max('" + text + "') as text", "-o", "jsonl")
                        .succeeded()
                        .out())
                .isEqualTo("{\"text\":\"" + text + "\"}\n");
    }

    @Test
    void aBadValueGivesOneMessageAndNoResult() {
        Outcome outcome = Outcome.of("query", sales, "group?select=sum(region)").failedWith("region", "Süd");
        assertThat(outcome.err()).startsWith("aggkit: ").doesNotContain("Exception");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "jsonl"})
    void badRowsAreSetAsideAndCounted(String output, @TempDir Path folder) {
        String rejects = "&rejectsTo=RAW(file:" + folder + "?fileName=bad.txt&fileExist=Append)";
        Outcome outcome = Outcome.withInput(
                        "n,v\n1,7\n2,x\n3,4,5\n",
                        "query",
                        "-",
                        "list?format=csv" + rejects,
                        "group?select=sum(v) as v" + rejects,
                        "-o",
                        output)
                .succeeded();
        assertThat(outcome.out()).contains("7");
        assertThat(outcome.err().strip()).isEqualTo("aggkit: 2 bad rows were set aside");
        assertThat(folder.resolve("bad.txt")).hasContent("3,4,5\n{\"n\":\"2\",\"v\":\"x\"}");
    }

    @Test
    void aWrongOptionIsNamed() {
        Outcome.of("query", sales, "group?selct=count(*)").failedWith("selct", "select");
    }

    @Test
    void verboseShowsTheStackTrace() {
        assertThat(Outcome.of("query", "--verbose", sales, "group?select=sum(region)")
                        .err())
                .contains("\tat ");
    }

    @Test
    void aMissingFileIsNamed() {
        Outcome.of("query", sales + ".gone", TOTALS).failedWith("sales.csv.gone: no such file");
    }

    @ParameterizedTest
    @CsvSource({"Broken pipe, 0, ''", "No space left on device, 1, aggkit: No space left on device"})
    void aClosedPipeIsQuietButALostWriteIsNot(String reason, int status, String message) {
        OutputStream out = new OutputStream() {
            @Override
            public void write(int ignored) throws IOException {
                throw new IOException(reason);
            }
        };
        var err = new ByteArrayOutputStream();
        assertThat(AggkitCommand.execute(InputStream.nullInputStream(), out, err, "query", sales, TOTALS))
                .isEqualTo(status);
        assertThat(err.toString().strip()).isEqualTo(message);
    }

    @Test
    void helpExplainsAndWrongArgumentsGiveStatusTwo() {
        assertThat(Outcome.of("--help").succeeded().out()).contains("query", "run");
        assertThat(Outcome.of("query", "--help").succeeded().out()).contains("STEP", "--output");
        assertThat(Outcome.of("query", sales).status()).isEqualTo(2);
        assertThat(Outcome.of().status()).isEqualTo(2);
    }

    private String[] csv(String... steps) {
        var args = new ArrayList<>(List.of("query", "--output", "csv", sales));
        args.addAll(List.of(steps));
        return Outcome.of(args.toArray(String[]::new)).succeeded().out().lines().toArray(String[]::new);
    }

    @Test
    void markdownKeepsTextAsText() {
        Outcome outcome = Outcome.withInput(
                "a_b,n\n*x*|<i>_y_,1\n", "query", "-", "group?format=csv&by=a_b&select=sum(n) as n", "-o", "markdown");

        assertThat(outcome.succeeded().out()).isEqualTo("""
        | a_b               |   n |
        | ----------------- | --: |
        | \\*x\\*\\|\\<i\\>\\_y\\_ |   1 |
        """);
    }

    @Test
    void markdownKeepsALineBreak() {
        assertThat(Outcome.withInput("a\n\"x\ny\"\n", "query", "-", "list?format=csv", "-o", "markdown")
                        .succeeded()
                        .out())
                .contains("| x<br>y |");
    }

    @Test
    void theScriptForCompletionKnowsTheCommandsAndFormats() {
        assertThat(Outcome.of("completion").succeeded().out())
                .contains("describe", "--http", "markdown", "-o default aggkit")
                .doesNotContain("compopt +o default");
    }
}
