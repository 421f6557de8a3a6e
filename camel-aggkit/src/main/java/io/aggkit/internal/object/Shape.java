package io.aggkit.internal.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.ValueNode;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How rows of one Java class show their columns. */
public abstract class Shape {
    /** What {@link #get} gives for a column that the row does not have. */
    public static final Object ABSENT = new Object();

    private static final Shape SINGLE = new Single();
    private static final ClassValue<Shape> OF_CLASS = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            if (Map.class.isAssignableFrom(type)) {
                return new OfMap();
            }
            if (ObjectNode.class.isAssignableFrom(type)) {
                return new OfTree();
            }
            if (Iterable.class.isAssignableFrom(type) && !Path.class.isAssignableFrom(type)) {
                boolean scalarNode = ValueNode.class.isAssignableFrom(type);
                return scalarNode ? SINGLE : new OfList();
            }
            if (type.isArray()) {
                return type == byte[].class ? SINGLE : new OfList();
            }
            Shape bean = BeanShape.find(type);
            return bean == null ? SINGLE : bean;
        }
    };

    Shape() {}

    public static Shape of(@Nullable Object row) {
        return row == null || row instanceof String ? SINGLE : OF_CLASS.get(row.getClass());
    }

    /** Worth asking first: to find that a row does not have some interface takes the JVM longer than reading it. */
    public static boolean isUsualMap(@Nullable Object row) {
        return row instanceof AbstractMap;
    }

    /** The value of the column of exactly this name, or {@link #ABSENT}. */
    public abstract @Nullable Object get(Object row, String name);

    /** What {@link #get} does for one name, with the name looked up once. */
    public Function<Object, @Nullable Object> getter(String name) {
        return row -> get(row, name);
    }

    public abstract List<String> names(Object row);

    /** A new row of the same type with these cells in place of its own, or a map if the type cannot hold them. */
    public Object with(Object row, Map<String, @Nullable Object> changes) {
        Map<String, @Nullable Object> cells = new LinkedHashMap<>();
        forEach(row, cells::put);
        cells.putAll(changes);
        return cells;
    }

    public void forEach(@Nullable Object row, BiConsumer<String, @Nullable Object> action) {
        if (row == null) {
            action.accept(Single.NAME, null);
        } else {
            names(row).forEach(name -> action.accept(name, get(row, name)));
        }
    }

    public boolean isSingleValue() {
        return this == SINGLE;
    }

    public boolean isList() {
        return this instanceof OfList;
    }

    /** The items of a list of any class; any other value is its own one item, and null has none. */
    public static List<?> itemsOf(@Nullable Object value) {
        return value == null ? List.of() : of(value).isList() ? OfList.cells(value) : List.of(value);
    }

    /** The name of a column that has none: {@code c1} for place 0. */
    public static String positionalName(int place) {
        return "c" + (place + 1);
    }

    private static final class Single extends Shape {
        static final String NAME = "value";

        @Override
        public @Nullable Object get(Object row, String name) {
            if (!NAME.equals(name)) {
                return ABSENT;
            }
            return row instanceof JsonNode node ? Json.plain(node) : row;
        }

        @Override
        public List<String> names(Object row) {
            return List.of(NAME);
        }
    }

    private static final class OfMap extends Shape {
        @Override
        public @Nullable Object get(Object row, String name) {
            Map<?, ?> map = (Map<?, ?>) row;
            Object value = map.get(name);
            return value != null || map.containsKey(name) ? value : ABSENT;
        }

        @Override
        public List<String> names(Object row) {
            return ((Map<?, ?>) row).keySet().stream().map(String::valueOf).toList();
        }

        @Override
        public void forEach(@Nullable Object row, BiConsumer<String, @Nullable Object> action) {
            ((Map<?, ?>) Objects.requireNonNull(row))
                    .forEach((name, value) -> action.accept(String.valueOf(name), value));
        }
    }

    private static final class OfTree extends Shape {
        @Override
        public @Nullable Object get(Object row, String name) {
            JsonNode value = ((JsonNode) row).get(name);
            return value == null ? ABSENT : Json.plain(value);
        }

        @Override
        public List<String> names(Object row) {
            return ((JsonNode) row).properties().stream().map(Map.Entry::getKey).toList();
        }

        @Override
        public Object with(Object row, Map<String, @Nullable Object> changes) {
            return Json.MAPPER.valueToTree(super.with(row, changes));
        }
    }

    private static final class OfList extends Shape {
        private static final Pattern POSITIONAL = Pattern.compile("c[1-9][0-9]{0,8}");

        @Override
        public @Nullable Object get(Object row, String name) {
            List<?> cells = cells(row);
            int place = POSITIONAL.matcher(name).matches() ? Integer.parseInt(name, 1, name.length(), 10) - 1 : -1;
            return place >= 0 && place < cells.size() ? cells.get(place) : ABSENT;
        }

        @Override
        public List<String> names(Object row) {
            return IntStream.range(0, cells(row).size())
                    .mapToObj(Shape::positionalName)
                    .toList();
        }

        @Override
        public void forEach(@Nullable Object row, BiConsumer<String, @Nullable Object> action) {
            int place = 0;
            for (Object cell : cells(Objects.requireNonNull(row))) {
                action.accept(positionalName(place++), cell);
            }
        }

        @Override
        public Object with(Object row, Map<String, @Nullable Object> changes) {
            Map<?, ?> cells = (Map<?, ?>) super.with(row, changes);
            List<Object> values = new ArrayList<>(cells.values());
            return List.copyOf(cells.keySet()).equals(names(values)) ? values : cells;
        }

        private static List<?> cells(Object row) {
            if (row instanceof List<?> list) {
                return list;
            }
            List<@Nullable Object> cells = new ArrayList<>();
            if (row instanceof Iterable<?> items) {
                items.forEach(item -> cells.add(item instanceof JsonNode node ? Json.plain(node) : item));
            } else {
                for (int place = 0; place < java.lang.reflect.Array.getLength(row); place++) {
                    cells.add(java.lang.reflect.Array.get(row, place));
                }
            }
            return cells;
        }
    }
}
