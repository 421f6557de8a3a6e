package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Limits;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Groups of neighbouring rows, with one open group for each partition. */
public final class RunGrouper implements Grouper {

    private final Rule rule;
    private final Conventions conventions;
    private final KeyTable partitions;
    private final List<Open> openOfPartition = new ArrayList<>();
    private final @Nullable KeyOrder order;
    private final IntArrayList closed = new IntArrayList();
    private final IntArrayList free = new IntArrayList();
    /** By group: when it began, and the values of its partition and key, one after the other. */
    private final LongArrayList began = new LongArrayList();

    private final List<@Nullable Object> keyValues = new ArrayList<>();
    private long groupsBegun;

    /**
     * When a run ends. The slots are those of prepared columns, or {@link #UNUSED}.
     *
     * @param sortedKeys the names of the keys if they are declared to be sorted, else none
     */
    public record Rule(
            int partitionSlot,
            int partitionWidth,
            int keySlot,
            int keyWidth,
            int startSlot,
            int endSlot,
            long size,
            boolean keylessRowsStandAlone,
            List<String> sortedKeys) {

        public static Rule ofSize(int partitionSlot, int partitionWidth, long size) {
            return new Rule(partitionSlot, partitionWidth, UNUSED, 0, UNUSED, UNUSED, size, false, List.of());
        }

        public static Rule sorted(int keySlot, List<Item> keys, boolean keylessRowsStandAlone) {
            List<String> names = keys.stream().map(Item::name).toList();
            return new Rule(
                    UNUSED, 0, keySlot, keys.size(), UNUSED, UNUSED, Long.MAX_VALUE, keylessRowsStandAlone, names);
        }

        int width() {
            return partitionWidth + keyWidth;
        }
    }

    /** A partition's open run, whose key is {@code keyRow} of {@code keys}. */
    private static final class Open {
        int group = UNUSED;
        long size;

        @Nullable
        Keys keys;

        int keyRow;
    }

    public RunGrouper(Rule rule, Conventions conventions) {
        this.rule = rule;
        this.conventions = conventions;
        this.partitions = new KeyTable(rule.partitionWidth, conventions);
        this.order = rule.sortedKeys.isEmpty() ? null : new KeyOrder(rule.sortedKeys);
    }

    @Override
    public int[] assign(Batch prepared) {
        Keys sources = rule.partitionWidth == 0 ? null : (Keys) prepared.column(rule.partitionSlot);
        Keys keys = rule.keyWidth == 0 ? null : (Keys) prepared.column(rule.keySlot);
        Column starts = rule.startSlot == UNUSED ? null : prepared.column(rule.startSlot);
        Column ends = rule.endSlot == UNUSED ? null : prepared.column(rule.endSlot);
        List<Open> keyedInBatch = new ArrayList<>();
        int[] groups = new int[prepared.size()];
        int row = -1;
        while (++row < groups.length) {
            if (keys != null && rule.keylessRowsStandAlone && keys.isAllMissing(row)) {
                groups[row] = begin(sources, keys, row);
                closed.add(groups[row]);
                continue;
            }
            Open open = open(sources == null ? 0 : partitions.add(sources, row));
            if ((starts != null && !starts.isMissing(row))
                    || (keys != null && open.keys != null && !keys.same(row, open.keys, open.keyRow))) {
                close(open);
            }
            if (open.group == UNUSED) {

                if (keys != null && open.keys != keys) {
                    keyedInBatch.add(open);
                }
                open.group = begin(sources, keys, row);
                open.keys = keys;
                open.keyRow = row;
                if (order != null && keys != null) {
                    order.next(prepared, keys, row, valuesOf(open.group));
                }
            }
            groups[row] = open.group;
            if (order != null && keys != null) {
                // Sorted keys have no other rule, so the rest of the run needs no more than this.
                for (int first = row; row + 1 < groups.length && keys.same(row + 1, keys, first); open.size++) {
                    groups[++row] = open.group;
                }
            }
            if (++open.size >= rule.size || (ends != null && !ends.isMissing(row))) {
                close(open);
            }
        }
        keyedInBatch.forEach(this::detachKey);
        return groups;
    }

    /** Counts rows into the open run of the only partition. */
    int[] extend(int rows) {
        Open open = open(0);
        open.size += rows;
        int[] groups = new int[rows];
        Arrays.fill(groups, open.group);
        return groups;
    }

    private Open open(int partition) {
        if (partition == openOfPartition.size()) {
            openOfPartition.add(new Open());
        }
        return openOfPartition.get(partition);
    }

    /** Lets go of the batch that the run began in. */
    private void detachKey(Open open) {
        open.keyRow = 0;
        open.keys = open.group == UNUSED
                ? null
                : Keys.ofTuple(valuesOf(open.group).subList(rule.partitionWidth, rule.width()), conventions);
    }

    private List<@Nullable Object> valuesOf(int group) {
        return keyValues.subList(group * rule.width(), (group + 1) * rule.width());
    }

    private int begin(@Nullable Keys sources, @Nullable Keys keys, int row) {
        int group = newGroup();
        for (int part = 0; sources != null && part < rule.partitionWidth; part++) {
            keyValues.set(group * rule.width() + part, sources.part(part).get(row));
        }
        for (int part = 0; keys != null && part < rule.keyWidth; part++) {
            keyValues.set(
                    group * rule.width() + rule.partitionWidth + part,
                    keys.part(part).get(row));
        }
        return group;
    }

    private int newGroup() {
        if (!free.isEmpty()) {
            int group = free.popInt();
            began.set(group, groupsBegun++);
            return group;
        }
        // A run that has just closed still has its number when the next begins.
        if (began.size() == Math.max(2, conventions.limits().maxGroups())) {
            throw Limits.exceeded("The number of groups", "maxGroups", began.size());
        }
        began.add(groupsBegun++);
        for (int part = 0; part < rule.width(); part++) {
            keyValues.add(null);
        }
        return began.size() - 1;
    }

    private void close(Open open) {
        if (open.group != UNUSED) {
            closed.add(open.group);
            open.group = UNUSED;
            open.size = 0;
        }
    }

    @Override
    public int capacity() {
        return began.size();
    }

    @Override
    public Groups takeClosed() {
        int[] groups = closed.toIntArray();
        free.addAll(closed);
        closed.clear();
        return withKeys(groups);
    }

    /** How many groups began before each of these, which have just been taken. */
    Column beginningsOf(int[] groups) {
        return NumberColumn.of(IntStream.of(groups).mapToLong(began::getLong).toArray());
    }

    @Override
    public Groups peek() {
        return withKeys(openOfPartition.stream()
                .mapToInt(open -> open.group)
                .filter(group -> group != UNUSED)
                .toArray());
    }

    @Override
    public boolean hasOpen() {
        return began.size() > closed.size() + free.size();
    }

    @Override
    public boolean hasClosed() {
        return !closed.isEmpty();
    }

    private Groups withKeys(int[] groups) {
        List<Column> keys = new ArrayList<>();
        for (int part = 0; part < rule.width(); part++) {
            int place = part;
            keys.add(ObjectColumn.of(groups.length, i -> keyValues.get(groups[i] * rule.width() + place)));
        }
        return new Groups(groups, keys);
    }

    @Override
    public Groups takeAll() {
        openOfPartition.forEach(this::close);
        closed.sort((int a, int b) -> Long.compare(began.getLong(a), began.getLong(b)));
        return takeClosed();
    }

    @Override
    public void write(Encoder out, IntConsumer writeGroup) {
        IntConsumer write = group -> {
            out.writeLong(began.getLong(group));
            out.writeValues(valuesOf(group));
            writeGroup.accept(group);
        };
        out.writeLong(closed.size());
        closed.forEach(write);
        out.writeAll(
                openOfPartition.stream().filter(open -> open.group != UNUSED).toList(), open -> {
                    write.accept(open.group);
                    out.writeLong(open.size);
                });
        out.writeLong(groupsBegun);
        if (order != null) {
            order.write(out);
        }
    }

    @Override
    public void read(Decoder in, IntConsumer readGroup) {
        IntSupplier read = () -> {
            int group = newGroup();
            began.set(group, in.readLong());
            Collections.copy(valuesOf(group), in.readValues(rule.width()));
            readGroup.accept(group);
            return group;
        };
        in.repeat(() -> closed.add(read.getAsInt()));
        in.repeat(() -> {
            int group = read.getAsInt();
            Open open =
                    open(partitions.add(Keys.ofTuple(valuesOf(group).subList(0, rule.partitionWidth), conventions), 0));
            open.group = group;
            open.size = in.readLong();
            detachKey(open);
        });
        groupsBegun = in.readLong();
        if (order != null) {
            order.read(in);
        }
    }
}
