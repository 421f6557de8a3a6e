package io.aggkit.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page of the manual. */
record Page(Path path, String text) {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```$");
    private static final Pattern CODE_SPAN = Pattern.compile("`([^`]+)`");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");

    static Page at(Path path) throws IOException {
        return new Page(path, Files.readString(path));
    }

    static List<Path> paths() throws IOException {
        try (Stream<Path> docs = Files.walk(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("README.md"), Path.of("examples/README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    List<String> blocksIn(String language) {
        return BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2))
                .toList();
    }

    List<String> codeSpans() {
        return find(CODE_SPAN, prose()).toList();
    }

    List<String> relativeLinks() {
        return find(LINK, CODE_SPAN.matcher(prose()).replaceAll(""))
                .filter(link -> !link.contains("://"))
                .toList();
    }

    /** The anchors that GitHub gives the headings. */
    List<String> anchors() {
        return find(HEADING, prose())
                .map(heading -> heading.toLowerCase(Locale.ROOT).replace(' ', '-'))
                .map(anchor -> anchor.replaceAll("[^\\w-]", ""))
                .toList();
    }

    private String prose() {
        return BLOCK.matcher(text).replaceAll("");
    }

    private static Stream<String> find(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1));
    }
}
