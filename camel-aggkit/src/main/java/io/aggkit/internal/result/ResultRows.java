package io.aggkit.internal.result;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.JoinedColumn;
import io.aggkit.internal.column.NumberTypes;
import io.aggkit.internal.format.OutputColumns;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.Workspace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of a result: in the heap while there is room, and else in a temporary file. */
public final class ResultRows {
    private static final int FEW_ROWS = 32;

    private final Workspace space;
    private final @Nullable NumberTypes types;
    private final UnaryOperator<Column> mapping;
    private final @Nullable Set<String> columns;
    private final List<Column> few = new ArrayList<>(1);
    private @Nullable BatchStore many;
    private long size;

    /** A few rows are weighed only once memory is short, when they may hold long lists. */
    private long bytes;

    /** @param types null if numbers keep their types */
    ResultRows(Workspace space, @Nullable NumberTypes types, UnaryOperator<Column> mapping, boolean notesColumns) {
        this.space = space;
        this.types = types;
        this.mapping = mapping;
        this.columns = notesColumns ? new LinkedHashSet<>() : null;
    }

    public void add(Column part) {
        Column rows = mapping.apply(types == null ? part : types.see(part));
        if (columns != null) {
            columns.addAll(OutputColumns.of(rows));
        }
        size += rows.size();
        few.add(rows);
        bytes += many == null && (size > FEW_ROWS || space.spills()) ? rows.bytes() : 0;
        if (size > space.grain()
                || bytes > (space.spills() ? space.blockBytes() : space.grainBytes())
                || many != null) {
            BatchStore store = many != null ? many : new BatchStore(space, space.lastingFile());
            many = store;
            few.forEach(some -> store.addInBlocks(BatchStore.resultRows(some)));
            few.clear();
        }
    }

    /** Those that its rows have, if it was to note them. */
    Collection<String> columns() {
        return columns == null ? List.of() : columns;
    }

    Column all() {
        UnaryOperator<Column> unify = types == null ? UnaryOperator.identity() : types::unified;
        if (many != null) {
            return many.asColumn(unify);
        }
        few.replaceAll(unify);
        return JoinedColumn.of(few);
    }
}
