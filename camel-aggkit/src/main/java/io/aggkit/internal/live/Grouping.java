package io.aggkit.internal.live;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.identity.RejectedRow;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** How the rows of a key become results: in one open group, or in windows. Each call is a part of a change. */
interface Grouping {
    /** Takes the rows that do not count. */
    interface Refusals {
        void refuse(int row, RejectedRow.Reason reason, String problem);
    }

    void add(Batch prepared, BitSet lacking, Refusals refusals);

    void close(StoredGroup group, ClosedBy reason);

    /** Sends what is open and has changed, if this group has. */
    void sendChanges(StoredGroup group);

    /** Gives this group's share of all results, as they would close now. */
    void show(StoredGroup group, Consumer<FinishedGroup> shown);

    /** The open groups of the key with this entry in {@link Space#GROUP}. */
    List<StoredGroup> groupsOf(byte[] key);
}
