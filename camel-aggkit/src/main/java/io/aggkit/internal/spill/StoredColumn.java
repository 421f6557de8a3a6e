package io.aggkit.internal.spill;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ColumnList;
import io.aggkit.internal.column.InputLedger;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Values in a temporary file that lives as long as they are referred to. Any thread may read it. */
public final class StoredColumn extends Column {
    private final List<SpilledBatch> blocks;
    private final int[] starts;
    private final UnaryOperator<Column> change;
    private final InputLedger ledger = new InputLedger();

    /** Many such columns may be looked at one after another, and must not each keep a block. */
    private volatile SoftReference<Block> latest = new SoftReference<>(null);

    private record Block(int start, Column values) {}

    /** @param change is applied to each block as it is read */
    StoredColumn(List<SpilledBatch> blocks, UnaryOperator<Column> change) {
        this.blocks = blocks;
        this.change = change;
        this.starts = new int[blocks.size() + 1];
        for (int block = 0; block < blocks.size(); block++) {
            if (blocks.get(block).size() > Integer.MAX_VALUE - starts[block]) {
                throw new AggkitException(
                        "A list holds at most " + Integer.MAX_VALUE + " rows. Set outputType=StreamList");
            }
            starts[block + 1] = starts[block] + blocks.get(block).size();
        }
    }

    /** The values of these columns as a list. */
    public static List<@Nullable Object> listOf(Iterator<Column> parts, Workspace space) {
        List<SpilledBatch> blocks = new ArrayList<>();
        parts.forEachRemaining(part -> {
            if (part.size() > 0) {
                Batch batch = BatchStore.resultRows(part);
                SpilledBatch.cut(batch, batch.bytes(), space)
                        .forEach(piece -> blocks.add(SpilledBatch.write(piece, space.lastingFile(), space)));
            }
        });
        return new ColumnList(new StoredColumn(blocks, UnaryOperator.identity()));
    }

    @Override
    public int size() {
        return starts[blocks.size()];
    }

    @Override
    public @Nullable Object get(int row) {
        Block block = latest.get();
        if (block == null || row < block.start || row - block.start >= block.values.size()) {
            int found = Arrays.binarySearch(starts, row);
            int number = found >= 0 ? found : -found - 2;
            block = new Block(
                    starts[number], change.apply(blocks.get(number).read(ledger).column(0)));
            latest = new SoftReference<>(block);
        }
        return block.values.get(row - block.start);
    }

    @Override
    public boolean isOnDisk() {
        return true;
    }
}
