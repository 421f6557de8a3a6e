package io.aggkit.internal.live;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.identity.Identity;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.spill.RowRoutes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each key has at most one open group. */
final class GroupPerKey implements Grouping {
    private static final int FEWEST_ROWS_AT_ONCE = 8;

    private final boolean addsAtOnce;
    private final KeyedProcessor state;
    private final ClosingRules rules;
    private final GroupTable groups;

    GroupPerKey(KeyedProcessor state) {
        this.state = state;
        this.rules = state.rules;
        this.groups = state.groups;
        this.addsAtOnce = state.plan.addsRowsAtOnce();
    }

    @Override
    public void add(Batch rows, BitSet lacking, Refusals refusals) {
        if (!addsAtOnce
                || rows.size() < FEWEST_ROWS_AT_ONCE
                || state.counters.get(Counters.Counter.HAS_FORMAT_ONE_GROUPS) > 0) {
            addEach(rows, lacking, refusals);
            return;
        }
        Keys keys = state.keysOf(rows);
        int[] numbers =
                keys == null ? new int[rows.size()] : new KeyTable(keys.width(), keys.conventions()).addAll(keys);
        int[][] rowsOfKey =
                RowRoutes.rowsOf(numbers, IntStream.of(numbers).max().orElseThrow() + 1);
        List<byte[]> names =
                Stream.of(rowsOfKey).map(own -> GroupTable.keyOf(keys, own[0])).toList();
        groups.fetch(names);
        for (int key = 0; key < rowsOfKey.length; key++) {
            Batch own = rows.select(rowsOfKey[key]);
            StoredGroup group = groups.find(names.get(key));
            if (group == null || closesBefore(group, own)) {
                group = groups.newGroup(names.get(key));
            }
            groups.addAll(group, own, lacking, state.now());
            afterRows(group);
        }
    }

    private void addEach(Batch rows, BitSet lacking, Refusals refusals) {
        Keys keys = state.keysOf(rows);
        byte[][] names = new byte[rows.size()][];
        Arrays.setAll(names, row -> GroupTable.keyOf(keys, row));
        if (names.length > 1) {
            groups.fetch(Arrays.asList(names));
        }
        for (int place = 0; place < names.length; place++) {
            Batch row = rows.row(place);
            if (rules.plan().standsAlone(rows, place)) {
                OpenGroup.passAlone(rules, row, lacking, state::finish);
                continue;
            }
            StoredGroup group = groups.find(names[place]);
            if (group == null && keys != null && state.counters.get(Counters.Counter.HAS_FORMAT_ONE_GROUPS) > 0) {
                group = groups.find(GroupTable.keyOf(keys.asSpelled(), place));
            }
            if (group != null && !closesBefore(group, row)) {
                add(group, row, lacking);
            } else if (!wasClosed(names[place])) {
                add(groups.newGroup(names[place]), row, lacking);
            } else {
                refusals.refuse(
                        place, RejectedRow.Reason.CLOSED, "The group of its key has closed within closedRetention");
            }
        }
    }

    private boolean closesBefore(StoredGroup group, Batch row) {
        // Many groups that fall due at once are closed a few at a time.
        ClosedBy reason = state.deadlines.reasonToClose(group, state.now());
        if (reason == null && group.group.bytes + rules.plan().extras().bytesOf(row) > rules.bytes()) {
            reason = ClosedBy.BYTES;
        }
        if (reason != null) {
            close(group, reason);
        }
        return reason != null;
    }

    private void add(StoredGroup group, Batch row, BitSet lacking) {
        groups.add(group, row, lacking, state.now());
        afterRows(group);
    }

    private void afterRows(StoredGroup group) {
        if (!group.group.isOpen()) {
            noteClosed(group.key);
        } else if (rules.emit() == 0) {
            show(group, state::finish);
        } else if (rules.emit() != ClosingRules.NEVER) {
            state.deadlines.noteChange(group, state.now());
        }
    }

    @Override
    public void close(StoredGroup group, ClosedBy reason) {
        groups.close(group, reason);
        noteClosed(group.key);
    }

    /** A closed key is stored among the identities, and so expires as they do. */
    private static Identity identityOf(byte[] key) {
        ByteBuffer hash = ByteBuffer.wrap(Digests.sha256(key));
        return new Identity(hash.getLong(), hash.getLong(), 0);
    }

    private void noteClosed(byte[] key) {
        if (rules.closedRetention() > 0) {
            state.identities.keep(identityOf(key), new long[] {state.now()}, rules.closedRetention());
        }
    }

    private boolean wasClosed(byte[] key) {
        long[] closedAt = rules.closedRetention() > 0 ? state.identities.get(identityOf(key)) : null;
        return closedAt != null && state.now() - closedAt[0] < rules.closedRetention();
    }

    @Override
    public void sendChanges(StoredGroup group) {
        if (state.deadlines.unmark(group)) {
            groups.markChanged(group);
            show(group, state::finish);
        }
    }

    @Override
    public void show(StoredGroup group, Consumer<FinishedGroup> shown) {
        group.loaded().preview(null, ClosedBy.OPEN, shown);
    }

    @Override
    public List<StoredGroup> groupsOf(byte[] key) {
        return Stream.ofNullable(groups.find(key)).toList();
    }
}
