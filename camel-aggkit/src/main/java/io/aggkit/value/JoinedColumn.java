package io.aggkit.value;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Several columns, one after the other. */
public final class JoinedColumn extends Column {
    private final List<Column> parts;
    private final int[] starts;

    private JoinedColumn(List<Column> parts) {
        this.parts = parts;
        starts = new int[parts.size() + 1];
        for (int part = 0; part < parts.size(); part++) {
            starts[part + 1] = Math.addExact(starts[part], parts.get(part).size());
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
    public boolean isVerbatim() {
        return !parts.isEmpty() && parts.get(0).isVerbatim();
    }

    @Override
    void readInto(NumberReader reader) {
        for (int part = 0; part < parts.size(); part++) {
            reader.copy(starts[part], parts.get(part).readNumbers(reader.conventions()));
        }
    }

    private int partOf(int row) {
        int found = Arrays.binarySearch(starts, row);
        return found >= 0 ? found : -found - 2;
    }
}
