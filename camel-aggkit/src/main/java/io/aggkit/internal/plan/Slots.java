package io.aggkit.internal.plan;

import java.util.ArrayList;
import java.util.List;

/** Hands out the slots of a batch while a definition is compiled. Equal requests share a slot. */
final class Slots<T> {
    private final List<T> items = new ArrayList<>();

    private final List<Integer> requests = new ArrayList<>();

    int of(T item) {
        if (!items.contains(item)) {
            items.add(item);
        }
        requests.add(items.indexOf(item));
        return items.indexOf(item);
    }

    /** The slot of each request so far. */
    List<Integer> requests() {
        return requests;
    }

    List<T> toList() {
        return List.copyOf(items);
    }
}
