package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.Sizes;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.spill.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * The state of one aggregate for many groups, which are numbered from 0. Splitting a group's rows anywhere, and
 * combining the later part with the earlier, gives the same result as adding them all.
 */
public interface Accumulator {
    /** Makes room for this many groups, which is more than before. New groups are empty. */
    void grow(int capacity);

    /** Adds each row to its group, in order. The batch's columns are the aggregate's arguments. */
    void add(int[] groups, Batch arguments);

    /** The result of each of these groups. Their state stays as it is. */
    Column finish(int[] groups);

    /**
     * Adds the state of a group whose rows came after this one's own. That group stays as it is, and shares nothing.
     *
     * @param other of the same aggregate; it may be this one
     */
    void combine(int group, Accumulator other, int otherGroup);

    void write(int group, Encoder out);

    /** As {@link #combine}, with written state. Into an empty group, that reads it back. */
    void merge(int group, Decoder in);

    void clear(int group);

    /** Whether {@link #add} can fail on arguments that were prepared without fault. */
    default boolean canRefuse() {
        return false;
    }

    /** Whether two groups with rows can be combined. */
    default boolean combines() {
        return true;
    }

    /** Whether its result depends on the order of the rows. */
    default boolean followsOrder() {
        return false;
    }

    /** Of the rows of a group, in order, those that can decide its result whatever other rows come between them. */
    default int[] decisiveRows(Batch arguments) {
        return RowSets.all(arguments.size());
    }

    /** Whether {@link #finish} takes longer the more rows a group has. */
    default boolean growsWithRows() {
        return false;
    }

    /** Whether a row counts for nothing if its first argument is missing, where that saves work. */
    default boolean skipsMissing() {
        return false;
    }

    /** How it follows rows that come and go, if it has a way of its own. */
    default @Nullable Sliding sliding(Batch arguments) {
        return null;
    }

    /** About how much of the heap a further row takes, if its arguments take this much as objects. */
    default long bytesPerRow(long valueBytes) {
        return growsWithRows() ? valueBytes + 2 * Sizes.REFERENCE : 0;
    }

    /** The same for all its state, after so many rows. */
    default long bytes(int groups, long rows, long valueBytes) {
        return groups * (Long.BYTES + 1L);
    }

    /**
     * The result of a group with more rows than the heap holds, as a column of one row. Null if it has no way but to add them.
     *
     * @param later the arguments of the rows after those that it has
     */
    default @Nullable Column finishLarge(int group, Iterable<Batch> later, long rows, Workspace space) {
        return null;
    }

    /** Whether its state is about as large as the rows that made it. */
    default boolean keepsEveryValue() {
        return false;
    }
}
