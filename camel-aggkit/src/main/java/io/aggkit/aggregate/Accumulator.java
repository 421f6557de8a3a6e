package io.aggkit.aggregate;

import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;

/**
 * The state of one aggregate for many groups, which are numbered from 0. Splitting a group's rows anywhere, and
 * merging what the later part wrote into the earlier, gives the same result as adding them all.
 */
public interface Accumulator {
    /** Makes room for this many groups, which is more than before. New groups are empty. */
    void grow(int capacity);

    /** Adds each row to its group, in order. The batch's columns are the aggregate's arguments. */
    void add(int[] groups, Batch arguments);

    /** The result of each of these groups. Their state stays as it is. */
    Column finish(int[] groups);

    void write(int group, Encoder out);

    /** Adds written state, whose rows came after the group's own. Into an empty group, that reads it back. */
    void merge(int group, Decoder in);

    void clear(int group);

    /** Whether {@link #add} can fail on arguments that were prepared without fault. */
    default boolean canRefuse() {
        return false;
    }

    /** Whether {@link #finish} takes longer the more rows a group has. */
    default boolean growsWithRows() {
        return false;
    }
}
