package io.aggkit.internal.result;

import io.aggkit.internal.column.RowColumn;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes records straight from columns, where no value needs more than widening. Jackson does all other rows. */
final class RecordMaker {
    private static final Object UNFIT = new Object();

    private final Constructor<?> constructor;
    private final RecordComponent[] components;

    private RecordMaker(Constructor<?> constructor, RecordComponent[] components) {
        this.constructor = constructor;
        this.components = components;
    }

    /** Null unless the class is a record that no annotation tells Jackson more about. */
    static @Nullable RecordMaker of(Class<?> type) {
        if (!type.isRecord() || type.getDeclaredConstructors().length > 1) {
            return null;
        }
        Constructor<?> only = type.getDeclaredConstructors()[0];
        boolean annotated = Stream.of(
                        new AnnotatedElement[] {type, only},
                        type.getDeclaredFields(),
                        type.getDeclaredMethods(),
                        only.getParameters())
                .flatMap(Arrays::stream)
                .anyMatch(element -> element.getAnnotations().length > 0);
        return annotated || !only.trySetAccessible() ? null : new RecordMaker(only, type.getRecordComponents());
    }

    /** The record for each row, or null where it cannot be made so. */
    IntFunction<@Nullable Object> reading(RowColumn table, UnaryOperator<String> propertyOfColumn) {
        List<String> properties =
                table.schema().names().stream().map(propertyOfColumn).toList();
        int[] places = Stream.of(components)
                .mapToInt(component -> properties.lastIndexOf(component.getName()))
                .toArray();
        return IntStream.of(places).anyMatch(place -> place < 0) ? row -> null : row -> make(table, places, row);
    }

    private @Nullable Object make(RowColumn table, int[] places, int row) {
        @Nullable Object[] values = new Object[places.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = fitted(table.column(places[i]).get(row), components[i].getType());
            if (values[i] == UNFIT) {
                return null;
            }
        }
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            // Jackson meets the same fault, and reports it.
            return null;
        }
    }

    private static @Nullable Object fitted(@Nullable Object value, Class<?> type) {
        if (value instanceof Long whole) {
            if (type == int.class || type == Integer.class) {
                return whole == whole.intValue() ? (Object) whole.intValue() : UNFIT;
            }
            return type == BigDecimal.class
                    ? BigDecimal.valueOf(whole)
                    : type == long.class || type == Long.class ? whole : UNFIT;
        }
        if (value instanceof Double || value instanceof BigDecimal) {
            return type == double.class || type == Double.class
                    ? (Object) ((Number) value).doubleValue()
                    : type == value.getClass() ? value : UNFIT;
        }
        return (value == null ? !type.isPrimitive() && type != Optional.class : type == value.getClass())
                ? value
                : UNFIT;
    }
}
