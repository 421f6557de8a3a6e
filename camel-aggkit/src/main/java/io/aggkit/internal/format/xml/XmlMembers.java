package io.aggkit.internal.format.xml;

import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The attributes, the children and the text of one element. Children that repeat, or that are unnested, are a list. */
final class XmlMembers {
    private final XmlCursor cursor;
    private final int maxColumns;
    private final List<XmlName> names = new ArrayList<>();
    private final List<@Nullable Object> values = new ArrayList<>();

    XmlMembers(XmlCursor cursor, int maxColumns) {
        this.cursor = cursor;
        this.maxColumns = maxColumns;
    }

    @SuppressWarnings("unchecked") // the only lists here are those made below
    void add(XmlName name, @Nullable Object value) {
        if (name.owner != this) {
            if (names.size() == maxColumns) {
                throw cursor.overLimit("has more columns than", "maxColumns", maxColumns);
            }
            name.owner = this;
            name.place = names.size();
            names.add(name);
            values.add(name.use.isUnnested() ? listOf(value) : value);
        } else if (values.get(name.place) instanceof List<?> repeated) {
            ((List<@Nullable Object>) repeated).add(value);
        } else if (name.use.isReadAsOne()) {
            throw new BadLine(
                    cursor.recordLine(),
                    "has several of " + Values.quote(name.key) + ", so a column within it has no one value."
                            + " For a row of each, set unnest or path to it");
        } else {
            List<@Nullable Object> both = listOf(values.get(name.place));
            both.add(value);
            values.set(name.place, both);
        }
    }

    private static List<@Nullable Object> listOf(@Nullable Object first) {
        List<@Nullable Object> list = new ArrayList<>();
        list.add(first);
        return list;
    }

    Map<String, @Nullable Object> toMap() {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int place = 0; place < names.size(); place++) {
            map.put(names.get(place).key, values.get(place));
        }
        return map.size() == names.size() ? map : withClashes();
    }

    private Map<String, @Nullable Object> withClashes() {
        Map<String, List<XmlName>> byKey = names.stream().collect(Collectors.groupingBy(name -> name.key));
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (XmlName name : names) {
            List<XmlName> alike = byKey.getOrDefault(name.key, List.of());
            if (alike.size() > 1 && name.use.isUsed()) {
                throw new BadLine(
                        cursor.recordLine(),
                        "has " + Values.quote(name.key) + " twice. Write "
                                + alike.stream()
                                        .map(one -> '"' + one.full + '"')
                                        .collect(Collectors.joining(" or ")));
            }
            String key = alike.size() > 1 ? name.keyInClash : name.key;
            while (map.containsKey(key)) {
                key += "_";
            }
            map.put(key, values.get(name.place));
        }
        return map;
    }
}
