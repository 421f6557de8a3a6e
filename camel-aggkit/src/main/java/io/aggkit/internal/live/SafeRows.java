package io.aggkit.internal.live;

import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.input.RowBuffer;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.value.Conventions;
import java.math.BigDecimal;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Rows that are acknowledged before they are in their groups, since their values show that nothing can refuse them. */
public final class SafeRows {
    private static final int MOST_ROWS = 4096;

    private final RowBuffer rows;
    private final BitSet numbers;
    private final Conventions conventions;

    private SafeRows(Projection projection, BitSet numbers) {
        this.rows = new RowBuffer(projection);
        this.numbers = numbers;
        this.conventions = projection.conventions();
    }

    /** Null for a plan that has to try each row. */
    public static @Nullable SafeRows of(LivePlan plan) {
        BitSet numbers = plan.slotsOfSafeNumbers();
        return numbers == null ? null : new SafeRows(plan.plan().projection(), numbers);
    }

    /** False for a message that has to be admitted by itself. */
    public boolean add(Body message, KeyedProcessor state) {
        if (rows.size() == MOST_ROWS
                || state.openGroups() + rows.size() >= state.plan.maxGroups()
                || !RowBuffer.canRead(message)
                || message.reading() != null
                || hasIdentity(message.envelope())) {
            return false;
        }
        for (int slot = 0; slot < rows.width(); slot++) {
            Object value = rows.read(slot, message);
            if (!(value instanceof Long
                    || value instanceof Integer
                    || (numbers.get(slot) ? isDecimal(value) : value instanceof String))) {
                return false;
            }
        }
        rows.keep();
        return true;
    }

    private static boolean hasIdentity(Envelope message) {
        Provenance provenance = message instanceof Provenance.Known known ? known.provenance() : null;
        return provenance != null && provenance.origin() != null;
    }

    private boolean isDecimal(@Nullable Object value) {
        return (value instanceof BigDecimal || value instanceof Double)
                && !ObjectColumn.repeat(value, 1).readNumbers(conventions).hasWords();
    }

    /** Adds them to their groups, and gives how many they were. If that fails, they are still here. */
    public int moveTo(KeyedProcessor state) {
        int count = rows.size();
        if (count > 0) {
            state.addSafe(rows.toBatch(0));
            rows.clear();
        }
        return count;
    }
}
