package io.aggkit.internal.column;

import io.aggkit.internal.value.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Column names in order, shared by all the rows that have them. */
public final class Schema {
    private final List<String> names;
    private final Map<String, Integer> places;
    private final int hash;

    /** @throws AggkitException if a name stands twice */
    public Schema(List<String> names) {
        this.names = List.copyOf(names);
        this.hash = names.hashCode();
        this.places = new HashMap<>(names.size() * 2);
        for (String name : names) {
            if (places.put(name, places.size()) != null) {
                throw Names.twice(name, name, name);
            }
        }
    }

    public List<String> names() {
        return names;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
        return other instanceof Schema schema && (names == schema.names || names.equals(schema.names));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** Gives -1 if it has no column of exactly this name. */
    public int placeOf(@Nullable Object name) {
        return places.getOrDefault(name, -1);
    }
}
