package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An accumulator whose state is one object for each group that has had a value. */
abstract class PerGroup<S> implements Accumulator {
    private static final int STATE_BYTES = 32;

    private @Nullable Object[] states = new Object[0];

    abstract @Nullable Object result(S state);

    abstract void writeState(S state, Encoder out);

    abstract S readState(Decoder in);

    /** Adds a later state, without keeping any part of it that can change. */
    abstract void combineState(int group, S later);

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
    @SuppressWarnings("unchecked") // it is of the same aggregate
    public final void combine(int group, Accumulator other, int otherGroup) {
        S later = ((PerGroup<S>) other).state(otherGroup);
        if (later != null) {
            combineState(group, later);
        }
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
            combineState(group, readState(in));
        }
    }

    @Override
    public long bytes(int groups, long rows, long valueBytes) {
        return groups * (STATE_BYTES + valueBytes) + rows * bytesPerRow(valueBytes);
    }

    @Override
    public void clear(int group) {
        states[group] = null;
    }
}
