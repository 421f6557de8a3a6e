package io.aggkit.camel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.util.StringHelper;

/** The component's options as Spring Boot describes properties to an IDE. */
final class BootMetadata {
    private BootMetadata() {}

    static String of(JsonNode schema) {
        List<String> properties = new ArrayList<>();
        schema.get("componentProperties").forEachEntry((name, option) -> {
            String type = option.get("javaType").asText();
            ObjectNode property = new ObjectMapper()
                    .createObjectNode()
                    .put("name", "camel.component.aggkit." + StringHelper.camelCaseToDash(name))
                    .put(
                            "type",
                            switch (type) {
                                case "int" -> "java.lang.Integer";
                                case "boolean" -> "java.lang.Boolean";
                                default ->
                                    type.startsWith("java.util.Map")
                                            ? "java.util.Map<java.lang.String,java.lang.String>"
                                            : "java.lang.String";
                            })
                    .put(
                            "description",
                            option.get("description").asText()
                                    + (type.matches(".*(DataSource|Clock)") ? " Give the name of a bean." : ""));
            if (option.has("defaultValue")) {
                property.set("defaultValue", option.get("defaultValue"));
            }
            properties.add("    " + property);
        });
        return "{\n  \"properties\": [\n" + String.join(",\n", properties) + "\n  ]\n}\n";
    }
}
