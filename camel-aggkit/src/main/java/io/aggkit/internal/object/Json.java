package io.aggkit.internal.object;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.aggkit.AggkitException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one Jackson set-up: exact decimals, ISO dates, and no silent narrowing. */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES, MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .disable(
                    DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                    DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
            .build();

    private Json() {}

    public static String write(@Nullable Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new AggkitException("A value cannot be written as JSON: " + e.getOriginalMessage(), e);
        }
    }

    /** A tree's scalar as the plain Java value. Objects and arrays stay trees. */
    public static @Nullable Object plain(JsonNode node) {
        return switch (node.getNodeType()) {
            case NULL, MISSING -> null;
            case STRING -> node.textValue();
            case NUMBER -> node.numberValue();
            case BOOLEAN -> node.booleanValue();
            default -> node;
        };
    }

    /** A tree as maps, lists and plain values. */
    public static @Nullable Object valuesOf(JsonNode node) {
        if (node.isObject()) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            node.properties().forEach(field -> fields.put(field.getKey(), valuesOf(field.getValue())));
            return fields;
        }
        if (node.isArray()) {
            List<@Nullable Object> items = new ArrayList<>();
            node.forEach(item -> items.add(valuesOf(item)));
            return items;
        }
        if (node instanceof BinaryNode bytes) {
            return bytes.binaryValue();
        }
        return node instanceof POJONode wrapped ? wrapped.getPojo() : plain(node);
    }

    /** The way back from {@link #valuesOf}. Jackson's own would make a decimal of each double. */
    public static JsonNode treeOf(@Nullable Object values) {
        JsonNodeFactory nodes = MAPPER.getNodeFactory();
        if (values instanceof Map<?, ?> fields) {
            ObjectNode object = nodes.objectNode();
            fields.forEach((name, value) -> object.set(String.valueOf(name), treeOf(value)));
            return object;
        }
        if (values instanceof List<?> items) {
            return nodes.arrayNode().addAll(items.stream().map(Json::treeOf).toList());
        }
        if (values instanceof Double number) {
            return nodes.numberNode(number);
        }
        if (values instanceof Float number) {
            return nodes.numberNode(number);
        }
        return values == null ? nodes.nullNode() : MAPPER.valueToTree(values);
    }
}
