package io.aggkit.internal.column;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Several columns, one after the other. */
public final class JoinedColumn extends Column {
    private static final int BLOCK_BITS = 8;

    private final List<Column> parts;
    private final int[] starts;
    /** The part that holds the first row of each block of rows. */
    private final int[] partOfBlock;

    private JoinedColumn(List<Column> parts) {
        this.parts = parts;
        starts = new int[parts.size() + 1];
        for (int part = 0; part < parts.size(); part++) {
            starts[part + 1] = Math.addExact(starts[part], parts.get(part).size());
        }
        partOfBlock = new int[(starts[parts.size()] >> BLOCK_BITS) + 1];
        for (int part = 0, block = 0; part < parts.size(); part++) {
            while (block < partOfBlock.length && block << BLOCK_BITS < starts[part + 1]) {
                partOfBlock[block++] = part;
            }
        }
    }

    public static Column of(List<Column> parts) {
        return parts.size() == 1
                ? parts.get(0)
                : new JoinedColumn(
                        parts.stream().filter(part -> part.size() > 0).toList());
    }

    @Override
    public int size() {
        return starts[parts.size()];
    }

    @Override
    public @Nullable Object get(int row) {
        int part = partOf(row);
        return parts.get(part).get(row - starts[part]);
    }

    @Override
    public int @Nullable [] firstEqualRows() {
        int[] firsts = null;
        for (int part = 0; part < parts.size(); part++) {
            int[] own = parts.get(part).firstEqualRows();
            if (own != null && firsts == null) {
                firsts = IntStream.range(0, size()).toArray();
            }
            for (int row = 0; own != null && firsts != null && row < own.length; row++) {
                firsts[starts[part] + row] = starts[part] + own[row];
            }
        }
        return firsts;
    }

    @Override
    public boolean isVerbatim() {
        return parts.stream().anyMatch(Column::isVerbatim);
    }

    @Override
    void readInto(NumberReader reader) {
        for (int part = 0; part < parts.size(); part++) {
            reader.copy(starts[part], parts.get(part).readNumbers(reader.conventions));
        }
    }

    private int partOf(int row) {
        int part = partOfBlock[row >> BLOCK_BITS];
        while (starts[part + 1] <= row) {
            part++;
        }
        return part;
    }
}
