package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.spill.StoredColumn;
import io.aggkit.internal.spill.Workspace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a group's values in order, and makes the result from that list. */
final class Collect extends PerGroup<List<@Nullable Object>> {
    private final boolean skipMissing;
    private final Supplier<@Nullable Object> ofNothing;

    /** Null if the list is the result. */
    private final @Nullable Function<List<@Nullable Object>, Object> ofValues;

    Collect(
            boolean skipMissing,
            Supplier<@Nullable Object> ofNothing,
            @Nullable Function<List<@Nullable Object>, Object> ofValues) {
        this.skipMissing = skipMissing;
        this.ofNothing = ofNothing;
        this.ofValues = ofValues;
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        Column values = arguments.column(0);
        for (int row = 0; row < groups.length; row++) {
            Object value = values.get(row);
            if (value != null || !skipMissing) {
                stateOrNew(groups[row], ArrayList::new).add(value);
            }
        }
    }

    @Override
    Object result(List<@Nullable Object> values) {
        return ofValues == null ? new ArrayList<>(values) : ofValues.apply(values);
    }

    @Override
    public Column finishLarge(int group, Iterable<Batch> later, long rows, Workspace space) {
        Column earlier = ObjectColumn.of(
                Objects.requireNonNullElse(state(group), List.of()).toArray());
        Iterator<Column> parts = Aggregate.valuesOf(earlier, later)
                .map(values -> skipMissing ? values.select(values.presentRows()) : values)
                .iterator();
        List<@Nullable Object> all = StoredColumn.listOf(parts, space);
        return ObjectColumn.repeat(all.isEmpty() ? ofNothing.get() : ofValues == null ? all : ofValues.apply(all), 1);
    }

    @Override
    @Nullable
    Object resultOfNothing() {
        return ofNothing.get();
    }

    @Override
    void writeState(List<@Nullable Object> values, Encoder out) {
        out.writeValues(values);
    }

    @Override
    List<@Nullable Object> readState(Decoder in) {
        List<@Nullable Object> values = in.readValues();
        in.require(!skipMissing || !values.contains(null));
        return values;
    }

    @Override
    void combineState(int group, List<@Nullable Object> later) {
        stateOrNew(group, ArrayList::new).addAll(later);
    }

    @Override
    public boolean skipsMissing() {
        return skipMissing;
    }

    @Override
    public boolean growsWithRows() {
        return true;
    }

    @Override
    public boolean keepsEveryValue() {
        return true;
    }

    @Override
    public boolean followsOrder() {
        return true;
    }
}
