package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Holds that the code in the manual is code that works. */
final class ManualCodeTest {
    private static final String JAVA = "java/io/aggkit/examples/";

    @Test
    void gettingStartedShowsTestedCode() throws IOException {
        assertExcerpts(
                "docs/getting-started.md",
                "examples/src/main/" + JAVA + "SalesReportRoute.java",
                "examples/src/main/" + JAVA + "SalesReportApplication.java",
                "examples/sales-report.yaml");
    }

    @Test
    void theJavaPageShowsTestedCode() throws IOException {
        assertExcerpts("docs/java.md", "examples/src/test/" + JAVA + "JavaPageTest.java");
    }

    @Test
    void theOpenGroupsPageShowsTestedCode() throws IOException {
        assertExcerpts("docs/open-groups.md", "examples/src/main/" + JAVA + "CustomerViewRoute.java");
    }

    @Test
    void theTestingPageShowsTestsThatRun() throws IOException {
        assertExcerpts(
                "docs/testing.md",
                "examples/src/test/" + JAVA + "QuietShopTest.java",
                "examples/spring-boot/src/test/" + JAVA + "boot/TotalsRouteTest.java");
    }

    @TestFactory
    Stream<DynamicTest> theStepsOfTheIdiomsRunOnTheShippedSales() throws IOException {
        List<String> steps = Page.at(Path.of("docs/idioms.md")).codeSpans().stream()
                .filter(code -> code.matches("[a-z]+\\?.+"))
                .distinct()
                .toList();
        assertThat(steps).isNotEmpty();
        return steps.stream().map(step -> dynamicTest(step, () -> assertGivesRows(step)));
    }

    private static void assertGivesRows(String step) {
        Outcome outcome = Outcome.of(List.of("query", "examples/data/sales.csv", step, "--output", "jsonl"));
        assertThat(outcome.status()).as("%s: %s", step, outcome.printed()).isZero();
        assertThat(outcome.printed()).as(step).contains("{");
    }

    /** YAML has to match to the letter. Java may be indented and wrapped to suit the page. */
    private static void assertExcerpts(String page, String... sources) throws IOException {
        StringBuilder code = new StringBuilder();
        for (String source : sources) {
            code.append(Files.readString(Path.of(source)));
        }
        Page shown = Page.at(Path.of(page));
        assertThat(shown.blocksIn("yaml")).allSatisfy(block -> assertThat(code).contains(block));
        assertThat(shown.blocksIn("java"))
                .isNotEmpty()
                .allSatisfy(block -> assertThat(code).containsIgnoringWhitespaces(block));
    }
}
