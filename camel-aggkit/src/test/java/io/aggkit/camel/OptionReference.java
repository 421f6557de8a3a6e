package io.aggkit.camel;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes the manual's page of options from the catalog JSON. */
final class OptionReference {
    private static final Map<String, String> TITLES = Map.of(
            "common",
            "Operations",
            "values",
            "Values",
            "input",
            "Input",
            "output",
            "Output",
            "limits",
            "Limits",
            "live",
            "Live aggregation",
            "window",
            "Windows",
            "producer",
            "Live aggregation",
            "stream",
            "Streams",
            "merge",
            "Merges");

    private OptionReference() {}

    static String of(JsonNode catalog) {
        Map<String, StringBuilder> sections = new LinkedHashMap<>();
        catalog.get("properties").forEachEntry((name, option) -> {
            String title = option.path("kind").asText().equals("path")
                    ? "Path"
                    : TITLES.getOrDefault(option.path("label").asText(), "As in every Camel endpoint");
            add(sections, title, name, option);
        });
        catalog.get("componentProperties").forEachEntry((name, option) -> add(sections, "Component", name, option));
        catalog.get("headers").forEachEntry((name, header) -> add(sections, "Headers", name, header));
        return """
                # Options

                <!-- Generated from aggkit.json by CatalogTest. Edit the Javadoc of the options instead. -->

                A URI is `aggkit:<operation>:<name>?<options>`. Streams and merges take only their own options and Camel's.
                Set the component's options as `camel.component.aggkit.<option>`.
                """ + String.join("", sections.values());
    }

    private static void add(Map<String, StringBuilder> sections, String title, String name, JsonNode option) {
        String choices = option.path("enum")
                .valueStream()
                .map(choice -> code(choice.asText()))
                .collect(Collectors.joining(", "));
        String type = option.get("javaType").asText().replaceAll("[a-z]+\\.", "");
        sections.computeIfAbsent(
                        title,
                        key -> new StringBuilder("\n## " + key
                                + "\n\n| Name | Type or values | Default | Meaning |\n|---|---|---|---|\n"))
                .append("| %s | %s | %s | %s |\n"
                        .formatted(
                                code(name),
                                choices.isEmpty() ? code(type) : choices,
                                code(option.path("defaultValue").asText()),
                                option.get("description").asText().replace("|", "\\|")));
    }

    private static String code(String text) {
        return text.isEmpty() ? "" : "`" + text + "`";
    }
}
