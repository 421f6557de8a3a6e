package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Limits;
import java.util.List;
import java.util.function.IntConsumer;

/** For rows that carry the numbers of their groups, counted from 0 as those come. They come only at the end of the input. */
public final class NumberedGrouper implements Grouper {
    private final int slot;
    private final int most;
    private int groups;

    public NumberedGrouper(int slot, Conventions conventions) {
        this.slot = slot;
        this.most = conventions.limits().maxGroups();
    }

    @Override
    public int[] assign(Batch prepared) {
        NumberColumn given = prepared.column(slot).readNumbers(prepared.conventions());
        int[] numbers = new int[given.size()];
        for (int row = 0; row < numbers.length; row++) {
            numbers[row] = (int) given.unscaled(row);
            groups = Math.max(groups, numbers[row] + 1);
        }
        if (groups > most) {
            throw Limits.exceeded("The number of groups", "maxGroups", most);
        }
        return numbers;
    }

    @Override
    public int capacity() {
        return groups;
    }

    @Override
    public Groups takeAll() {
        return new Groups(RowSets.all(groups), List.of());
    }

    @Override
    public void write(Encoder out, IntConsumer writeGroup) {}

    @Override
    public void read(Decoder in, IntConsumer readGroup) {}
}
