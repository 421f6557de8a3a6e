package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;

/** Whether all values hold, or any. */
final class Truth extends PerGroup<Boolean> {
    private final boolean any;

    Truth(boolean any) {
        this.any = any;
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        for (int row = 0; row < groups.length; row++) {
            if (arguments.column(0).get(row) instanceof Boolean truth) {
                combineState(groups[row], truth);
            }
        }
    }

    @Override
    Object result(Boolean truth) {
        return truth;
    }

    @Override
    void writeState(Boolean truth, Encoder out) {
        out.writeBoolean(truth);
    }

    @Override
    Boolean readState(Decoder in) {
        return in.readBoolean();
    }

    @Override
    void combineState(int group, Boolean later) {
        if (later == any || state(group) == null) {
            set(group, later);
        }
    }
}
