package io.aggkit.aggregate;

import io.aggkit.value.Column;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.ObjectColumn;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An accumulator whose state is one object for each group that has had a value. */
abstract class PerGroup<S> implements Accumulator {
    private @Nullable Object[] states = new Object[0];

    abstract @Nullable Object result(S state);

    abstract void writeState(S state, Encoder out);

    abstract void mergeState(int group, Decoder in);

    @Nullable
    Object resultOfNothing() {
        return null;
    }

    @SuppressWarnings("unchecked") // only set() fills the array
    final @Nullable S state(int group) {
        return (S) states[group];
    }

    final void set(int group, S state) {
        states[group] = state;
    }

    final S stateOrNew(int group, Supplier<S> empty) {
        S state = state(group);
        if (state == null) {
            state = empty.get();
            set(group, state);
        }
        return state;
    }

    @Override
    public void grow(int capacity) {
        states = Arrays.copyOf(states, capacity);
    }

    @Override
    public final Column finish(int[] groups) {
        return ObjectColumn.of(groups.length, i -> {
            S state = state(groups[i]);
            return state == null ? resultOfNothing() : result(state);
        });
    }

    @Override
    public final void write(int group, Encoder out) {
        S state = state(group);
        out.writeBoolean(state != null);
        if (state != null) {
            writeState(state, out);
        }
    }

    @Override
    public final void merge(int group, Decoder in) {
        if (in.readBoolean()) {
            mergeState(group, in);
        }
    }

    @Override
    public void clear(int group) {
        states[group] = null;
    }
}
