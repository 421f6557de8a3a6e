package io.aggkit.internal.object;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.aggkit.AggkitException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records and beans. Their columns have the names of their Java properties. */
final class BeanShape extends Shape {
    private static final ObjectMapper BY_JAVA_NAMES =
            JsonMapper.builder().disable(MapperFeature.USE_ANNOTATIONS).build();

    private final Class<?> type;
    private final Map<String, BeanPropertyDefinition> properties = new LinkedHashMap<>();
    private final Map<String, AnnotatedMember> accessors = new HashMap<>();
    private final Map<String, Function<Object, @Nullable Object>> getters = new HashMap<>();
    private final List<String> names;

    private BeanShape(Class<?> type) {
        this.type = type;
        Set<String> components = type.isRecord()
                ? Arrays.stream(type.getRecordComponents())
                        .map(RecordComponent::getName)
                        .collect(Collectors.toSet())
                : null;
        for (BeanPropertyDefinition property : BY_JAVA_NAMES
                .getSerializationConfig()
                .introspect(BY_JAVA_NAMES.constructType(type))
                .findProperties()) {
            AnnotatedMember accessor = property.getAccessor();
            if (accessor != null && (components == null || components.contains(property.getName()))) {
                accessor.fixAccess(true);
                properties.put(property.getName(), property);
                accessors.put(property.getName(), accessor);
                getters.put(property.getName(), getter(accessor));
            }
        }
        names = List.copyOf(properties.keySet());
    }

    /** Null for a class whose objects are single values: the JDK's own, enums, and those without properties. */
    static @Nullable Shape find(Class<?> type) {
        String module = type.getModule().getName();
        if ((module != null && module.startsWith("java."))
                || Stream.of(Enum.class, Number.class, CharSequence.class, java.util.Date.class)
                        .anyMatch(single -> single.isAssignableFrom(type))) {
            return null;
        }
        BeanShape shape = new BeanShape(type);
        return shape.names.isEmpty() ? null : shape;
    }

    @Override
    public @Nullable Object get(Object row, String name) {
        return getter(name).apply(row);
    }

    @Override
    public Function<Object, @Nullable Object> getter(String name) {
        return getters.getOrDefault(name, row -> ABSENT);
    }

    private static Function<Object, @Nullable Object> getter(AnnotatedMember accessor) {
        try {
            MethodHandle handle = (accessor.getMember() instanceof Method method
                            ? MethodHandles.lookup().unreflect(method)
                            : MethodHandles.lookup().unreflectGetter((Field) accessor.getMember()))
                    .asType(MethodType.methodType(Object.class, Object.class));
            return row -> {
                try {
                    return (Object) handle.invokeExact(row);
                } catch (Error e) {
                    throw e;
                } catch (Throwable e) {
                    throw new AggkitException(accessor.getFullName() + " failed: " + e, e);
                }
            };
        } catch (IllegalAccessException e) {
            throw new AggkitException(accessor.getFullName() + " cannot be read", e);
        }
    }

    @Override
    public List<String> names(Object row) {
        return names;
    }

    @Override
    public Object with(Object row, Map<String, @Nullable Object> changes) {
        if (!properties.keySet().containsAll(changes.keySet())) {
            return super.with(row, changes);
        }
        try {
            return type.isRecord() ? newRecord(row, changes) : newBean(row, changes);
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            Throwable cause = e instanceof InvocationTargetException && e.getCause() != null ? e.getCause() : e;
            throw new AggkitException("A " + type.getName() + " cannot be made with " + changes + ": " + cause, e);
        }
    }

    private Object newRecord(Object row, Map<String, @Nullable Object> changes) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            String name = components[i].getName();
            types[i] = components[i].getType();
            values[i] = changes.containsKey(name) ? fitted(name, changes.get(name)) : get(row, name);
        }
        Constructor<?> canonical = type.getDeclaredConstructor(types);
        canonical.setAccessible(true);
        return canonical.newInstance(values);
    }

    private Object newBean(Object row, Map<String, @Nullable Object> changes) throws ReflectiveOperationException {
        if (Arrays.stream(type.getDeclaredConstructors()).noneMatch(maker -> maker.getParameterCount() == 0)) {
            return Json.MAPPER.convertValue(super.with(row, changes), type);
        }
        Constructor<?> blank = type.getDeclaredConstructor();
        blank.setAccessible(true);
        Object copy = blank.newInstance();
        Map<String, Field> fields = new HashMap<>();
        for (Class<?> level = type; level != null && level != Object.class; level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    field.set(copy, field.get(row));
                    fields.putIfAbsent(field.getName(), field);
                }
            }
        }
        for (String name : changes.keySet()) {
            // The field comes first: a setter might write into a list that the copy shares with the input.
            Field field = fields.get(name);
            BeanPropertyDefinition property = Objects.requireNonNull(properties.get(name));
            if (field != null && field.getType().isAssignableFrom(property.getRawPrimaryType())) {
                field.set(copy, fitted(name, changes.get(name)));
            } else if (property.hasSetter()) {
                property.getSetter().fixAccess(true);
                property.getSetter().setValue(copy, fitted(name, changes.get(name)));
            }
        }
        return copy;
    }

    private @Nullable Object fitted(String name, @Nullable Object value) {
        JavaType wanted = Objects.requireNonNull(accessors.get(name)).getType();
        return wanted.getRawClass().isInstance(value) ? value : Json.MAPPER.convertValue(value, wanted);
    }
}
