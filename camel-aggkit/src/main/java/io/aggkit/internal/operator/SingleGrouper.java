package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.key.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One group, for rows that are known to share their key. */
public final class SingleGrouper implements Grouper {
    private final int slot;
    private final int width;
    private List<@Nullable Object> key = List.of();

    public SingleGrouper(int slot, int width) {
        this.slot = slot;
        this.width = width;
    }

    @Override
    public int[] assign(Batch prepared) {
        if (key.size() < width) {
            key = ((Keys) prepared.column(slot)).tuple(0);
        }
        return new int[prepared.size()];
    }

    @Override
    public int adopt(Grouper other, int group) {
        key = key.size() < width ? ((SingleGrouper) other).key : key;
        return group;
    }

    void reorder(int[] places) {
        List<@Nullable Object> stored = key;
        key = new ArrayList<>();
        IntStream.of(places).forEach(place -> key.add(stored.get(place)));
    }

    @Override
    public int capacity() {
        return key.size() < width ? 0 : 1;
    }

    @Override
    public Groups takeAll() {
        List<Column> columns = new ArrayList<>(width);
        for (int part = 0; part < width; part++) {
            columns.add(ObjectColumn.repeat(key.isEmpty() ? null : key.get(part), capacity()));
        }
        return new Groups(new int[capacity()], columns);
    }

    @Override
    public void write(Encoder out, IntConsumer writeGroup) {
        out.writeValues(key);
        writeGroup.accept(0);
    }

    @Override
    public void read(Decoder in, IntConsumer readGroup) {
        key = in.readValues(width);
        readGroup.accept(0);
    }
}
