package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class MergeStreamsTest {
    @TempDir
    Path folder;

    @Test
    void aSecondRunCopiesNothing() {
        for (int run = 0; run < 2; run++) {
            Outcome.ofExample("merge-streams", "out=" + folder, store());
            assertThat(folder.resolve("merge-streams.txt")).content().isEqualToNormalizingNewlines("""
                    productAggregate-atlas Listed {sku=atlas, event=Listed, title=World Atlas}
                    productAggregate-globe Listed {sku=globe, event=Listed, title=Desk Globe}
                    productAggregate-atlas Received {sku=atlas, event=Received, quantity=40}
                    productAggregate-atlas Shipped {sku=atlas, event=Shipped, quantity=3}
                    productAggregate-atlas Priced {sku=atlas, event=Priced, price=24.90}
                    productAggregate-globe Priced {sku=globe, event=Priced, price=59.00}
                    """);
        }
    }

    @Test
    void propertiesDeclareAMergeWhoseUrisKeepTheirOptions() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("a")).resolve("x & y+z.csv"), "id,n\n1,5\n2,0\n1,5\n");
        Files.writeString(Files.createDirectory(folder.resolve("b")).resolve("b.csv"), "id,n\n1,7\n");
        Files.writeString(folder.resolve("b/again.csv"), "id,n\n1,7\n");
        Outcome outcome = runMerge(
                "sources=file:" + folder + "/a?fileName=RAW(x & y+z.csv)&noop=true\n file:" + folder + "/b",
                "where=n + 1 > 1 and n%10 <> 9",
                "messageId=id");
        assertThat(outcome.status()).as(outcome.printed()).isZero();
        // Rows of one file that share an id all count. The same row in another file is a repeat.
        assertThat(folder.resolve("out.txt")).content().isEqualTo("{id=1, n=5}{id=1, n=5}{id=1, n=7}");
        assertThat(folder.resolve("b/.camel/b.csv")).exists();
    }

    @Test
    void theTemplateTakesATransform() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("a")).resolve("a.csv"), "id\n1\n2\n");
        Outcome outcome = runMerge("sources=file:" + folder + "/a", "transform=direct:screen", "snapshotInterval=1");
        assertThat(outcome.status()).as(outcome.printed()).isZero();
        assertThat(folder.resolve("out.txt")).content().isEqualTo("{id=2}");
    }

    @Test
    void aFailureEndsTheRunAndLeavesTheFile() throws IOException {
        Path file = Files.writeString(Files.createDirectory(folder.resolve("a")).resolve("a.csv"), "id,n\n1,2,3\n");
        Outcome outcome = runMerge("sources=file:" + folder + "/a");
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.printed()).contains("line 2");
        assertThat(file).exists();
    }

    private Outcome runMerge(String... parameters) throws IOException {
        Path routes = Files.writeString(folder.resolve("routes.yaml"), """
                - from:
                    uri: direct:screen
                    steps:
                      - filter:
                          simple: "${body[id]} == 1"
                          steps:
                            - stop: {}
                - from:
                    uri: direct:out
                    steps:
                      - convertBodyTo: {type: String}
                      - to: file:%s?fileName=out.txt&fileExist=Append
                """.formatted(folder));
        List<String> all =
                new ArrayList<>(List.of("template-id=aggkit-merge", "name=m", "target=direct:out", "format=csv"));
        all.addAll(List.of(parameters));
        List<String> arguments = new ArrayList<>(List.of("run", "--once", "-p", store(), routes.toString()));
        all.forEach(parameter -> arguments.addAll(List.of("-p", "camel.route-template[0]." + parameter)));
        return Outcome.of(arguments);
    }

    private String store() {
        return "camel.component.aggkit.dataDirectory=" + folder.resolve("store");
    }
}
