package io.aggkit.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class DescribeCommandTest {
    private static final String EXPORT =
            "Sales of March\n\nshop;day;amount;n\nnorth;03/04/2026;1.234;1\nsouth;;2.500;n/a\nwest;05/04/2026;;3\n";

    @TempDir
    Path folder;

    private String describe(String name, String text, String options) throws IOException {
        return Outcome.of(
                        "describe",
                        Files.writeString(folder.resolve(name), text).toString(),
                        options)
                .succeeded()
                .out();
    }

    @Test
    void itShowsTheLayoutAndTheOptionsThatSettleWhatIsUnclear() throws IOException {
        assertThat(describe("export.csv", EXPORT, ""))
                .startsWith("3 rows, read as with format=csv&headerLine=3&delimiter=;\n")
                .containsPattern("day +unclear +1")
                .containsPattern("n +number, 1 text +0")
                .contains("Unclear:", "dateFormat", "decimalMark", "'n/a'", "missing");
    }

    @Test
    void withThoseOptionsNothingIsUnclear() throws IOException {
        assertThat(describe("export.csv", EXPORT, "dateFormat=dd/MM/yyyy&decimalMark=,&missing=n/a"))
                .containsPattern("day +date +1")
                .containsPattern("amount +number +1 +1.234 \\| 2.500")
                .containsPattern("n +number +1")
                .doesNotContain("Unclear");
    }

    @Test
    void whatShowsOnlyAtTheEndIsFoundToo() throws IOException {
        String rows = "a,1.5,$1\n".repeat(100_000) + "b,\"2,5\",1 EUR\nTotal,9,$9\n";

        assertThat(describe("long.csv", "k,v,price\n" + rows, ""))
                .startsWith("100002 rows")
                .contains("footerLines", "decimal mark", "two currencies");
    }

    @Test
    void rowsOfJsonMayDifferAndNest() throws IOException {
        assertThat(describe("a.jsonl", "{\"a\":1,\"b\":[1]}\n{\"c\":{\"d\":true},\"e\":false,\"a\":null}\n", ""))
                .containsPattern("a +number +1")
                .containsPattern("b +list +1")
                .containsPattern("c +object +1")
                .containsPattern("e +boolean +1");
        Outcome.withInput("{\"data\":[{\"a\":1}]}", "describe", "-", "format=json")
                .failedWith("Set path", "data");
    }

    @Test
    void standardInputNeedsItsFormatAndShowsNoControlCharacters() {
        assertThat(Outcome.withInput("k\nred\u001b[31m\n", "describe", "-", "format=csv")
                        .succeeded()
                        .out())
                .contains("\\u001b[31m");
        Outcome.withInput("k\n1\n", "describe", "-").failedWith("Set format");
        Outcome.withInput("k\n1\n", "describe", "-", "format=csv&where=k > 1")
                .failedWith("where does not say how a file is read");
    }
}
