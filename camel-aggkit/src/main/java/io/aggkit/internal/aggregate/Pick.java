package io.aggkit.internal.aggregate;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.RowSets;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The first or last value, of all or of those that are not missing. */
final class Pick extends PerGroup<Optional<Object>> {
    private final boolean last;
    private final boolean skipMissing;

    Pick(boolean last, boolean skipMissing) {
        this.last = last;
        this.skipMissing = skipMissing;
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        Column values = arguments.column(0);
        for (int row = 0; row < groups.length; row++) {
            boolean replacedAtOnce = last && !skipMissing && row + 1 < groups.length && groups[row + 1] == groups[row];
            if (takes(groups[row]) && !replacedAtOnce && !(skipMissing && values.isMissing(row))) {
                set(groups[row], Optional.ofNullable(values.get(row)));
            }
        }
    }

    boolean takesLast() {
        return last;
    }

    @Override
    public boolean skipsMissing() {
        return skipMissing;
    }

    private boolean takes(int group) {
        return last || Objects.isNull(state(group));
    }

    @Override
    @Nullable
    Object result(Optional<Object> picked) {
        return picked.orElse(null);
    }

    @Override
    void writeState(Optional<Object> picked, Encoder out) {
        out.writeValue(picked.orElse(null));
    }

    @Override
    Optional<Object> readState(Decoder in) {
        return Optional.ofNullable(in.readValue());
    }

    @Override
    void combineState(int group, Optional<Object> later) {
        if (takes(group)) {
            set(group, later);
        }
    }

    @Override
    public boolean followsOrder() {
        return true;
    }

    @Override
    public int[] decisiveRows(Batch arguments) {
        int[] rows = skipMissing ? arguments.column(0).presentRows() : RowSets.all(arguments.size());
        return rows.length == 0 ? rows : new int[] {rows[last ? rows.length - 1 : 0]};
    }
}
