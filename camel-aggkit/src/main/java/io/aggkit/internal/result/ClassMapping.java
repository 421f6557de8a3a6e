package io.aggkit.internal.result;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import io.aggkit.AggkitException;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Maps result rows to a record or bean. A column finds its property whatever its letter case, spaces and underscores. */
final class ClassMapping implements UnaryOperator<Column> {
    private static final ObjectMapper MAPPER =
            Json.MAPPER.copy().enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);

    private final Class<?> type;
    private final @Nullable RecordMaker maker;
    private final Map<String, String> properties = new HashMap<>();
    private final List<String> required = new ArrayList<>();

    ClassMapping(Class<?> type, Optional<List<String>> columns) {
        this.type = type;
        this.maker = RecordMaker.of(type);
        for (BeanPropertyDefinition property : MAPPER.getDeserializationConfig()
                .introspect(MAPPER.constructType(type))
                .findProperties()) {
            properties.put(simplified(property.getInternalName()), property.getName());
            properties.put(simplified(property.getName()), property.getName());
            if (type.isRecord() && property.hasConstructorParameter()) {
                required.add(property.getName());
            }
        }
        columns.ifPresent(this::requireComponents);
    }

    private static String simplified(String name) {
        return Names.loose(name).replace("_", "").replace(" ", "").replace("-", "");
    }

    private String propertyOf(String column) {
        return properties.getOrDefault(simplified(column), column);
    }

    private void requireComponents(List<String> columns) {
        List<String> given = columns.stream().map(this::propertyOf).toList();
        for (String component : required) {
            if (!given.contains(component)) {
                throw new AggkitException(
                        "Option outputClass: " + type.getSimpleName() + " has a component that no column fills. "
                                + Names.unknownColumn(component, columns).getMessage());
            }
        }
    }

    @Override
    public Column apply(Column rows) {
        Map<String, String> propertyOfColumn = new HashMap<>();
        IntFunction<@Nullable Object> direct =
                maker != null && rows instanceof RowColumn table ? maker.reading(table, this::propertyOf) : row -> null;
        return ObjectColumn.of(rows.size(), row -> {
            Object made = direct.apply(row);
            return made != null ? made : map(rows.get(row), propertyOfColumn);
        });
    }

    private @Nullable Object map(@Nullable Object row, Map<String, String> propertyOfColumn) {
        if (row == null || type.isInstance(row)) {
            return row;
        }
        if (row instanceof List<?> members) {
            return members.stream()
                    .map(member -> map(member, propertyOfColumn))
                    .collect(Collectors.toCollection(ArrayList::new));
        }
        Shape shape = Shape.of(row);
        Map<String, @Nullable Object> cells = new LinkedHashMap<>();
        shape.forEach(row, (name, value) -> cells.put(propertyOfColumn.computeIfAbsent(name, this::propertyOf), value));
        try {
            return MAPPER.convertValue(shape.isSingleValue() && !properties.containsKey("value") ? row : cells, type);
        } catch (IllegalArgumentException e) {
            throw new AggkitException(
                    "Option outputClass: the row " + Values.quote(row) + " does not fit " + type.getName() + ": "
                            + e.getMessage(),
                    e);
        }
    }
}
