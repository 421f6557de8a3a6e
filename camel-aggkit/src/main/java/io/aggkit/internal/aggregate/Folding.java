package io.aggkit.internal.aggregate;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.object.Json;
import java.util.Objects;

/** Runs a {@link Fold}. It has no way to join two states, so only an empty group can take over another's. */
final class Folding extends PerGroup<Object> {
    /** Stands where format 1 has the state as JSON. */
    private static final String NOT_JSON = "";

    private final Fold fold;

    Folding(Fold fold) {
        this.fold = fold;
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        for (int row = 0; row < groups.length; row++) {
            Object value = arguments.column(0).get(row);
            Object state = state(groups[row]);
            try {
                state = state != null
                        ? state
                        : Objects.requireNonNull(fold.seed().apply(value), "the seed is null");
                set(groups[row], Objects.requireNonNull(fold.step().apply(state, value), "the step gave null"));
            } catch (RuntimeException e) {
                throw arguments.badRow(row, "a fold failed: " + e, e);
            }
        }
    }

    @Override
    Object result(Object state) {
        return state;
    }

    @Override
    void writeState(Object state, Encoder out) {
        stateType();
        // By value also where the encoder keeps references, since a step may change its state.
        Encoder copy = new Encoder();
        copy.writeValue(state);
        out.writeText(NOT_JSON);
        out.writeBytes(copy.toBytes());
    }

    @Override
    Object readState(Decoder in) {
        String json = in.readText();
        return json.equals(NOT_JSON)
                ? new Decoder(in.readBytes()).read(Object.class)
                : in.parse(json, stateType(), Json.MAPPER);
    }

    @Override
    void combineState(int group, Object later) {
        if (state(group) != null) {
            throw new AggkitException("Two states of a fold cannot be combined");
        }
        set(group, later);
    }

    private Class<?> stateType() {
        if (fold.stateType() == null) {
            throw new AggkitException("The state of a fold can be stored only if the fold names a state class");
        }
        return fold.stateType();
    }

    @Override
    public boolean canRefuse() {
        return true;
    }

    @Override
    public boolean combines() {
        return false;
    }
}
