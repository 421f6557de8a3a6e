package io.aggkit.operator;

import java.util.ArrayList;
import java.util.List;

/** Hands out the slots of a batch while a definition is compiled. Equal requests share a slot. */
final class Slots<T> {
    private final List<T> items = new ArrayList<>();

    int of(T item) {
        if (!items.contains(item)) {
            items.add(item);
        }
        return items.indexOf(item);
    }

    List<T> toList() {
        return List.copyOf(items);
    }
}
