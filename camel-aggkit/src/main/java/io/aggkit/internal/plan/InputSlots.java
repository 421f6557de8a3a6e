package io.aggkit.internal.plan;

import io.aggkit.internal.input.Input;
import io.aggkit.internal.value.Names;
import java.util.ArrayList;
import java.util.List;

/** Hands out the slots of an input batch while a definition is compiled. Equal requests share a slot. */
final class InputSlots {
    private final List<Input> inputs = new ArrayList<>();
    private final List<Integer> requests = new ArrayList<>();
    private final List<List<String>> unnested = new ArrayList<>();

    int of(Input input) {
        // A column that has to be there after all takes the slot that it had while it need not.
        int optional = input instanceof Input.Field field ? inputs.indexOf(new Input.OptionalField(field)) : -1;
        if (optional >= 0) {
            inputs.set(optional, input);
        } else if (!inputs.contains(input)) {
            inputs.add(input);
        }
        requests.add(inputs.indexOf(input));
        return inputs.indexOf(input);
    }

    boolean has(Input input) {
        return inputs.contains(input);
    }

    /** Has this path stand for an item of its list from now on. */
    void unnest(List<String> path) {
        unnested.add(path);
    }

    Input.Field field(List<String> path) {
        int list = unnested.size();
        while (list > 0 && !Names.startsWith(path, unnested.get(list - 1))) {
            list--;
        }
        return Input.Field.of(path, list);
    }

    /** The slot of each request so far. */
    List<Integer> requests() {
        return requests;
    }

    List<Input> toList() {
        return List.copyOf(inputs);
    }
}
