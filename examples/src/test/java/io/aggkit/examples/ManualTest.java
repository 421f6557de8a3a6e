package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the commands of the README and the manual, and compares the outputs that they show. */
final class ManualTest {
    private static final Path README = Path.of("README.md");

    @TempDir
    Path folder;

    @TestFactory
    List<DynamicTest> commandsPrintWhatIsShown() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : Page.paths()) {
            for (Snippet snippet : Snippet.allIn(Files.readString(page))) {
                tests.add(dynamicTest(page + ": " + snippet.command(), () -> check(page, snippet)));
            }
        }
        return tests;
    }

    @Test
    void theFirstCommandOfTheReadmeIsRunOnShippedData() throws IOException {
        String readme = Files.readString(README);
        Snippet first = Snippet.allIn(readme).get(0);
        assertThat(readme.lines().filter(line -> line.startsWith("./aggkit ")).findFirst())
                .hasValue(first.command());
        assertThat(first.inputs()).isEmpty();
        assertThat(first.showsFailure()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "getting-started.md",
                "operations.md",
                "expressions.md",
                "files.md",
                "bad-rows.md",
                "excel-xml.md",
                "windows.md",
                "map.md",
                "lookup.md",
                "recipes.md"
            })
    void everyCommandOfThePageIsRun(String name) throws IOException {
        String page = Files.readString(Path.of("docs", name));
        assertThat(Snippet.allIn(page))
                .extracting(snippet -> snippet.command().lines().findFirst().orElseThrow())
                .isNotEmpty()
                .isEqualTo(page.lines()
                        .filter(line -> line.startsWith("./aggkit "))
                        .toList());
    }

    @Test
    void aCommandThatAShellWouldReadOtherwiseIsRefused() {
        assertThat(new Snippet("./aggkit query a.csv \\\n  'x&y' \"z = 'q'\"", "", Map.of()).arguments())
                .containsExactly("query", "a.csv", "x&y", "z = 'q'");
        assertThatIllegalArgumentException()
                .isThrownBy(new Snippet("./aggkit query a.csv group?by=a&limit=1", "", Map.of())::arguments);
    }

    private void check(Path page, Snippet snippet) throws IOException {
        List<String> arguments = new ArrayList<>();
        for (String argument : snippet.arguments()) {
            String text = snippet.inputs().get(argument);
            arguments.add(
                    text == null
                            ? argument
                            : Files.writeString(folder.resolve(argument), text).toString());
        }
        Outcome outcome = Outcome.of(arguments);
        assertThat(outcome.printed().stripTrailing())
                .as("%s: %s", page, snippet.command())
                .isEqualToNormalizingNewlines(snippet.shown().stripTrailing());
        assertThat(outcome.status() != 0).as("whether it fails").isEqualTo(snippet.showsFailure());
    }
}
