package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

final class ManualLinksTest {
    @TestFactory
    List<DynamicTest> relativeLinksResolve() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : Page.paths()) {
            for (String link : Page.at(page).relativeLinks()) {
                tests.add(dynamicTest(page + ": " + link, () -> check(page, URI.create(link))));
            }
        }
        return tests;
    }

    @Test
    void codeHoldsNoLinksOrHeadings() {
        var page = new Page(Path.of("a.md"), """
                ## `aggkit run`, once
                [`b`](b.md#c), `d[0](e)` and [f](https://example.org)
                ```yaml
                # [g](h)
                ```
                """);
        assertThat(page.relativeLinks()).containsExactly("b.md#c");
        assertThat(page.anchors()).containsExactly("aggkit-run-once");
    }

    private static void check(Path page, URI link) throws IOException {
        Path target = link.getPath().isEmpty() ? page : page.resolveSibling(link.getPath());
        assertThat(target).as("%s: %s", page, link).exists();
        if (link.getFragment() != null) {
            assertThat(Page.at(target).anchors()).as("%s: %s", page, link).contains(link.getFragment());
        }
    }
}
