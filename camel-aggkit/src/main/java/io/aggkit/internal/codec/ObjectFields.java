package io.aggkit.internal.codec;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.aggkit.AggkitException;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.value.UnusableValue;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stores a record or a plain bean field by field, so that private state, subclasses and the types inside its maps
 * come back. It is built by its canonical constructor, or by one without parameters.
 */
final class ObjectFields {
    private static final ClassValue<ObjectFields> OF_CLASS = new ClassValue<>() {
        @Override
        protected ObjectFields computeValue(Class<?> type) {
            try {
                return new ObjectFields(StorableTypes.require(type));
            } catch (ReflectiveOperationException | InaccessibleObjectException e) {
                throw StorableTypes.refusal(type, "its fields cannot be reached (" + e.getMessage() + ")");
            }
        }
    };

    private final Class<?> type;
    /** A field that a subclass hides has its class in its name. */
    private final Map<String, Field> fields = new LinkedHashMap<>();

    private final @Nullable Constructor<?> constructor;

    private ObjectFields(Class<?> type) throws ReflectiveOperationException {
        this.type = type;
        List<Field> all = new ArrayList<>();
        if (type.isRecord()) {
            for (RecordComponent component : type.getRecordComponents()) {
                all.add(type.getDeclaredField(component.getName()));
            }
        } else {
            for (Class<?> level = type; level != null; level = level.getSuperclass()) {
                all.addAll(List.of(level.getDeclaredFields()));
            }
        }
        for (Field field : all) {
            if (!Modifier.isStatic(field.getModifiers()) && !Modifier.isTransient(field.getModifiers())) {
                field.setAccessible(true);
                String name = field.getName();
                fields.put(fields.containsKey(name) ? field.getDeclaringClass().getName() + "." + name : name, field);
            }
        }
        Class<?>[] parameters =
                type.isRecord() ? all.stream().map(Field::getType).toArray(Class<?>[]::new) : new Class<?>[0];
        constructor = Arrays.stream(type.getDeclaredConstructors())
                .filter(maker -> Arrays.equals(maker.getParameterTypes(), parameters))
                .findAny()
                .orElse(null);
        if (constructor != null) {
            constructor.setAccessible(true);
        }
    }

    /** @throws AggkitException unless the class may be built from stored bytes */
    static ObjectFields of(Class<?> type) {
        return OF_CLASS.get(type);
    }

    void write(Object value, Encoder out) {
        // Without a constructor of ours, Jackson makes the object by the class's own creator.
        try {
            out.writeValue(constructor == null ? Json.MAPPER.writeValueAsString(value) : null);
        } catch (JsonProcessingException e) {
            throw StorableTypes.refusal(
                    type, "it has no constructor without parameters, and " + e.getOriginalMessage());
        }
        out.writeAll(fields.entrySet(), field -> {
            out.writeText(field.getKey());
            try {
                out.writeValue(field.getValue().get(value));
            } catch (IllegalAccessException e) {
                throw StorableTypes.refusal(type, e.toString());
            } catch (UnusableValue e) {
                throw new AggkitException(
                        e.getMessage() + ". It is in the field " + field.getKey() + " of " + type.getName()
                                + ", which is left out if it is transient",
                        e);
            }
        });
    }

    /** Fields that the class has gained since keep their first value, and those that it has lost are passed over. */
    Object read(Decoder in) {
        Object json = in.readValue();
        Map<String, @Nullable Object> stored = new HashMap<>();
        in.repeat(() -> stored.put(in.readText(), in.readValue()));
        try {
            if (type.isRecord()) {
                return Objects.requireNonNull(constructor)
                        .newInstance(fields.entrySet().stream()
                                .map(field -> fitted(stored.get(field.getKey()), field.getValue()))
                                .toArray());
            }
            Object made = constructor != null
                    ? constructor.newInstance()
                    : StorableTypes.MAPPER.readValue(String.valueOf(json), type);
            for (Map.Entry<String, Field> field : fields.entrySet()) {
                if (stored.containsKey(field.getKey())) {
                    field.getValue().set(made, fitted(stored.get(field.getKey()), field.getValue()));
                }
            }
            return made;
        } catch (ReflectiveOperationException | IllegalArgumentException | JsonProcessingException e) {
            Throwable cause = e instanceof InvocationTargetException && e.getCause() != null ? e.getCause() : e;
            throw StorableTypes.refusal(type, "it cannot be built again: " + cause.getMessage());
        }
    }

    /** A field may be of a special collection, such as an EnumMap, or have had another type when it was stored. */
    private static @Nullable Object fitted(@Nullable Object value, Field field) {
        Class<?> wanted = field.getType();
        if (value == null) {
            return wanted.isPrimitive()
                    ? java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(wanted, 1), 0)
                    : null;
        }
        if (MethodType.methodType(wanted).wrap().returnType().isInstance(value)) {
            return value;
        }
        Object converted =
                StorableTypes.MAPPER.convertValue(value, StorableTypes.MAPPER.constructType(field.getGenericType()));
        boolean isContainer = value instanceof Collection || value instanceof Map;
        if (isContainer && !value.equals(converted)) {
            throw new IllegalArgumentException(
                    "the " + wanted.getName() + " in its field " + field.getName() + " would not be equal");
        }
        return converted;
    }
}
