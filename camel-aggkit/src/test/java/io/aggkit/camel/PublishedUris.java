package io.aggkit.camel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Finds the component's URIs in the manual and the examples. */
final class PublishedUris {
    /** In quotes, unless Java code adds to it; in backticks; or the rest of a line of YAML or properties. */
    private static final Pattern URI = Pattern.compile("(?<=\")aggkit:[a-z<][^\"\\n]*+(?=\"(?!\\s*\\+))"
            + "|(?<=`)aggkit:[a-z<][^`\\n]*+(?=`)"
            + "|(?<=: |=)aggkit:[a-z].*");

    private static final Pattern YAML_BLOCK = Pattern.compile("(?s)```yaml\n(.*?)```");

    private PublishedUris() {}

    static List<String> under(Path root) throws IOException {
        List<String> uris = new ArrayList<>();
        for (String place : List.of("README.md", "docs", "examples")) {
            try (Stream<Path> files = Files.walk(root.resolve(place))) {
                for (Path file :
                        files.filter(path -> isPublished(root.relativize(path))).toList()) {
                    uris.addAll(in(Files.readString(file), file.toString().endsWith(".yaml")));
                }
            }
        }
        return uris;
    }

    private static boolean isPublished(Path file) {
        return file.toString().replace('\\', '/').matches("(?!.*/(target|test)/).*\\.(md|yaml|java|properties)");
    }

    private static List<String> in(String text, boolean yaml) {
        List<String> uris = new ArrayList<>();
        URI.matcher(text.replaceAll("\"\\s*\\+\\s*\"", ""))
                .results()
                .flatMap(found -> Stream.of(found.group().split(" (?=aggkit:)")))
                .filter(uri -> !uri.startsWith("aggkit:<"))
                .forEach(uri -> uris.add(uri.replaceAll("<(\\w+)>", "$1")));
        Stream<String> documents =
                yaml ? Stream.of(text) : YAML_BLOCK.matcher(text).results().map(block -> block.group(1));
        documents.filter(document -> document.contains("aggkit:")).forEach(document -> {
            JsonNode tree = new ObjectMapper()
                    .valueToTree(new Load(LoadSettings.builder().build()).loadFromString(document));
            addWithParameters(tree, uris);
        });
        return uris;
    }

    private static void addWithParameters(JsonNode node, List<String> uris) {
        String uri = node.path("uri").asText();
        if (uri.startsWith("aggkit:") && node.has("parameters")) {
            uris.add(node.get("parameters")
                    .propertyStream()
                    .map(option -> option.getKey() + "=" + option.getValue().asText())
                    .collect(Collectors.joining("&", uri + (uri.contains("?") ? "&" : "?"), "")));
        }
        node.forEach(child -> addWithParameters(child, uris));
    }
}
