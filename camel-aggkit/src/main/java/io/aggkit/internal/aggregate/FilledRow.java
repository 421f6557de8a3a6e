package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A group's first or last row, with its gaps filled from the others. No input row is changed. */
final class FilledRow extends PerGroup<Object> {
    private final boolean last;
    private final Conventions conventions;
    /** Groups whose row has a value in every column of {@link #schema}: further rows of it are not even built. */
    private final BitSet complete = new BitSet(0);

    private @Nullable Schema schema;

    FilledRow(boolean last, Conventions conventions) {
        this.last = last;
        this.conventions = conventions;
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        Column rows = arguments.column(0);
        RowColumn table = !last && rows instanceof RowColumn columns ? columns : null;
        if (table != null && !table.schema().equals(schema)) {
            schema = table.schema();
            complete.clear();
        }
        for (int row = 0; row < groups.length; row++) {
            if (table == null || (!complete.get(groups[row]) && hasNews(groups[row], table, row))) {
                Object next = rows.get(row);
                if (next != null) {
                    combineState(groups[row], next);
                }
            }
        }
    }

    private boolean hasNews(int group, RowColumn table, int row) {
        if (!(state(group) instanceof Map<?, ?> kept)) {
            return true;
        }
        List<String> names = table.schema().names();
        boolean gaps = false;
        for (int place = 0; place < names.size(); place++) {
            if (kept.get(names.get(place)) == null) {
                if (!table.column(place).isMissing(row) || !kept.containsKey(names.get(place))) {
                    return true;
                }
                gaps = true;
            }
        }
        complete.set(group, !gaps);
        return false;
    }

    private Object filled(Object row, Object other) {
        Shape shape = Shape.of(row);
        if (shape.isSingleValue()) {
            return row;
        }
        Map<String, @Nullable Object> changes = new LinkedHashMap<>();
        Shape.of(other).forEach(other, (name, cell) -> {
            String own = Names.spellingIn(row, name);
            Object value = conventions.clean(cell);
            if (own == null) {
                changes.put(name, value);
            } else if (value != null && conventions.clean(shape.get(row, own)) == null) {
                changes.put(own, value);
            }
        });
        return changes.isEmpty() ? row : shape.with(row, changes);
    }

    @Override
    Object result(Object row) {
        return row;
    }

    @Override
    void writeState(Object row, Encoder out) {
        out.writeValue(row);
    }

    @Override
    Object readState(Decoder in) {
        return in.read(Object.class);
    }

    @Override
    void combineState(int group, Object later) {
        Object kept = state(group);
        set(group, kept == null ? later : last ? filled(later, kept) : filled(kept, later));
    }

    @Override
    public void clear(int group) {
        super.clear(group);
        complete.clear(group);
    }

    @Override
    public boolean canRefuse() {
        return true;
    }

    @Override
    public boolean followsOrder() {
        return true;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public int[] decisiveRows(Batch arguments) {
        BitSet decisive = new BitSet();
        Object kept = null;
        for (int step = 0; step < arguments.size(); step++) {
            int row = last ? arguments.size() - 1 - step : step;
            Object next = arguments.column(0).get(row);
            Object fuller = next == null ? kept : kept == null ? next : filled(kept, next);
            decisive.set(row, fuller != kept);
            kept = fuller;
        }
        return decisive.stream().toArray();
    }
}
