package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.window.Windows;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A group for each part of each key's timeline. At the end it makes the windows of those. */
public final class WindowGrouper implements Grouper, Windows.Groups {

    private final Grouper keys;
    private final WindowSlots slots;
    private final Windows windows;
    private final Conventions conventions;
    private final KeyTimelines lines;

    /** Pairs of an earlier and a later group of one session. They are combined at the end, when both have all their rows. */
    private final IntArrayList joins = new IntArrayList();

    /** Where each row ends a window: its group. */
    private final IntArrayList groupOfRow = new IntArrayList();

    private int groups;
    private long rows;

    /** @param keys numbers the keys from 0, as they come */
    public WindowGrouper(Grouper keys, WindowSlots slots, Conventions conventions) {
        this.keys = keys;
        this.slots = slots;
        this.windows = slots.windows();
        this.conventions = conventions;
        this.lines = new KeyTimelines(windows);
    }

    @Override
    public Batch withPlaces(Batch prepared) {
        rows += prepared.size();
        return slots.withPlaces(prepared, rows - prepared.size());
    }

    @Override
    public int[] assign(Batch prepared) {
        int[] numbers = keys.assign(prepared);
        lines.reserve(keys.capacity());
        lines.assign(numbers, slots.timesOf(prepared), this);
        if (windows.endWithRows()) {
            groupOfRow.addElements(groupOfRow.size(), numbers);
        }
        return numbers;
    }

    @Override
    public long open() {
        if (groups == conventions.limits().maxGroups()) {
            throw Limits.exceeded("The number of groups", "maxGroups", groups);
        }
        return groups++;
    }

    /** Further rows go to the later group, so that they come last. */
    @Override
    public long join(long earlier, long later) {
        joins.add((int) earlier);
        joins.add((int) later);
        return later;
    }

    @Override
    public int capacity() {
        return groups;
    }

    @Override
    public Groups takeAll() {
        throw new IllegalStateException("Windows are made of the contents of groups");
    }

    @Override
    public Groups takeAll(GroupingOperator contents) {
        WindowResults results = new WindowResults(this, windows, contents);
        results.join(joins);
        for (int key = 0; key < lines.size(); key++) {
            results.add(key, lines.get(key));
        }
        return results.inOrder(
                windows.endWithRows() ? groupOfRow : null,
                keys.takeAll().keys(),
                conventions.dates().zone());
    }

    @Override
    public void write(Encoder out, IntConsumer writeGroup) {
        out.writeLong(rows);
        out.writeLong(groups);
        IntStream.range(0, groups).forEach(writeGroup);
        for (IntArrayList numbers : List.of(joins, groupOfRow)) {
            out.writeLong(numbers.size());
            numbers.forEach((int number) -> out.writeLong(number));
        }
        keys.write(
                out,
                key -> out.writeSkippable(() -> {
                    if (key < lines.size()) {
                        lines.get(key).write(out);
                    }
                }));
    }

    @Override
    public void read(Decoder in, IntConsumer readGroup) {
        rows = in.readLong();
        groups = in.readCount();
        IntStream.range(0, groups).forEach(readGroup);
        for (IntArrayList numbers : List.of(joins, groupOfRow)) {
            in.repeat(() -> numbers.add(in.readBelow(groups)));
        }
        keys.read(in, key -> lines.read(key, new Decoder(in.readBytes())));
    }
}
