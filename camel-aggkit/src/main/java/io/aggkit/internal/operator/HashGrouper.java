package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.key.KeyTable;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.spill.RowRoutes;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/** A group for each key. */
public final class HashGrouper implements Grouper {
    final int slot;
    private final int width;
    private final boolean keylessRowsStandAlone;
    private final Conventions conventions;
    private final KeyTable table;

    public HashGrouper(int slot, int width, boolean keylessRowsStandAlone, Conventions conventions) {
        this.slot = slot;
        this.width = width;
        this.keylessRowsStandAlone = keylessRowsStandAlone;
        this.conventions = conventions;
        this.table = new KeyTable(width, conventions);
        if (width == 0) {
            // A total exists even if there are no rows.
            table.add(Keys.ofTuple(List.of(), conventions), 0);
        }
    }

    @Override
    public int[] assign(Batch prepared) {
        return width == 0 ? new int[prepared.size()] : assign((Keys) prepared.column(slot));
    }

    boolean hasKeys() {
        return width > 0;
    }

    HashGrouper fresh() {
        return new HashGrouper(slot, width, keylessRowsStandAlone, conventions);
    }

    /** The keys of its groups. */
    Keys keys() {
        return table.keys();
    }

    /** The group of each key, or -1. One that stands alone is never found. */
    int[] find(Keys keys) {
        return table.findAll(keys);
    }

    /** See {@link RowRoutes#byHash}. Rows that stand alone are dealt out in turn. */
    int[] routes(Keys keys, int partitions, int depth) {
        int[] routes = RowRoutes.byHash(keys, partitions, depth);
        for (int row = 0; keylessRowsStandAlone && row < routes.length; row++) {
            routes[row] = keys.isAllMissing(row) ? row % partitions : routes[row];
        }
        return routes;
    }

    @Override
    public long bytes() {
        return table.bytes();
    }

    int[] assign(Keys keys) {
        boolean anyAlone = false;
        for (int row = 0; keylessRowsStandAlone && row < keys.size(); row++) {
            anyAlone |= keys.isAllMissing(row);
        }
        if (!anyAlone) {
            return table.addAll(keys);
        }
        int[] groups = new int[keys.size()];
        Arrays.setAll(groups, row -> keys.isAllMissing(row) ? table.append(keys, row) : table.add(keys, row));
        return groups;
    }

    @Override
    public int adopt(Grouper other, int group) {
        return table.add(Keys.ofTuple(((HashGrouper) other).table.tuple(group), conventions), 0);
    }

    @Override
    public int capacity() {
        return table.size();
    }

    @Override
    public Groups takeAll() {
        int[] numbers = RowSets.all(table.size());
        List<Column> keys = new ArrayList<>(width);
        for (int part = 0; part < width; part++) {
            keys.add(table.column(part));
        }
        return new Groups(numbers, keys);
    }

    @Override
    public void write(Encoder out, IntConsumer writeGroup) {
        out.writeLong(table.size());
        for (int group = 0; group < table.size(); group++) {
            out.writeValues(table.tuple(group));
            writeGroup.accept(group);
        }
    }

    @Override
    public void read(Decoder in, IntConsumer readGroup) {
        in.repeat(() -> readGroup.accept(assign(Keys.ofTuple(in.readValues(width), conventions))[0]));
    }
}
