package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class GettingStartedTest {
    private static final String REPORT = """
            region,total
            north,161.60
            south,163.45
            west,55.40
            """;

    @TempDir
    Path out;

    @Test
    void theJavaRouteWritesTheReportOnCamelMain() throws Exception {
        Path properties = Files.writeString(out.resolve("application.properties"), "out=" + out);
        SalesReportApplication.main(new String[] {"-propertiesLocation", "file:" + properties, "-dm", "1"});
        assertThat(out.resolve("sales-report.csv")).content().isEqualToNormalizingNewlines(REPORT);
    }

    @Test
    void theYamlRouteWritesTheSameReport() {
        Outcome.ofExample("sales-report", "out=" + out);
        assertThat(out.resolve("sales-report.csv")).content().isEqualToNormalizingNewlines(REPORT);
    }
}
