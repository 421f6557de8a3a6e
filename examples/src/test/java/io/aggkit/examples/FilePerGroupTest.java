package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class FilePerGroupTest {
    @TempDir
    Path root;

    @Test
    void writesAFilePerShopAndReplacesItOnTheNextRun() throws IOException {
        Outcome.ofExample("file-per-group", "out=" + root);
        Outcome.ofExample("file-per-group", "out=" + root);

        List<Path> files = filesUnder(root);
        assertThat(files)
                .extracting(file -> root.relativize(file).toString().replaceFirst("-[0-9a-f]{64}", ""))
                .containsExactly("shops/shop-harbour.csv", "shops/shop-hill.csv", "shops/shop-market.csv");
        assertThat(files.get(0)).hasContent("""
                id,shop,status,amount
                A-101,Harbour Books,paid,59.80
                A-103,Harbour Books,refunded,17.00
                A-106,Harbour Books,paid,110.00
                """);
        assertThat(idsIn(files.get(1))).containsExactly("A-104");
        assertThat(idsIn(files.get(2))).containsExactly("A-102", "A-105");
    }

    @Test
    void noKeyLeavesTheFolderOrSharesAFile() throws IOException {
        List<String> keys = new ArrayList<>();
        keys.addAll(List.of("../x", "../../x", "..\\x", root.resolve("abs").toString(), "..", ".", "x"));
        keys.addAll(List.of("a/b", "a\\b", "a_b", "a b", "a\nb", "a\0b", "A/B", "a/../a/b", "NUL", "東京", "大阪"));
        keys.addAll(List.of("${body}", "$simple{body}", "${file:name}", "orders.csv", "{{out}}", "{{unknown}}"));
        keys.addAll(List.of("null", "shop=", "7", "007", "7.0", "x".repeat(10_000) + "1", "x".repeat(10_000) + "2"));

        // An empty cell and an absent one are both the missing key.
        var csv = new StringBuilder("id,shop\nempty,\"\"\nabsent\n");
        List<List<String>> expected = new ArrayList<>(List.of(List.of("empty", "absent")));
        for (int i = 0; i < keys.size(); i++) {
            csv.append("k%d,\"%s\"\n".formatted(i, keys.get(i)));
            expected.add(List.of("k" + i));
        }
        Path input = Files.writeString(root.resolve("orders.csv"), csv);
        // Deep enough that a key which did climb out would still land under root.
        Path out = root.resolve("deep/out");

        Outcome.ofExample("file-per-group", "in=" + root, "out=" + out);

        List<List<String>> found = new ArrayList<>();
        for (Path file : filesUnder(root)) {
            if (!file.equals(input)) {
                assertThat(file).hasParent(out.resolve("shops"));
                assertThat(file.getFileName().toString()).matches("shop-[a-z0-9]{0,30}-[0-9a-f]{64}\\.csv");
                found.add(idsIn(file));
            }
        }
        assertThat(found).containsExactlyInAnyOrderElementsOf(expected);
    }

    private static List<Path> filesUnder(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static List<String> idsIn(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .skip(1)
                .filter(line -> line.contains(","))
                .map(line -> line.substring(0, line.indexOf(',')))
                .toList();
    }
}
