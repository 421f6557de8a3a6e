package io.aggkit.aggregate;

import io.aggkit.value.Batch;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;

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
                add(groups[row], truth);
            }
        }
    }

    private void add(int group, boolean truth) {
        if (truth == any || state(group) == null) {
            set(group, truth);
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
    void mergeState(int group, Decoder in) {
        add(group, in.readBoolean());
    }
}
