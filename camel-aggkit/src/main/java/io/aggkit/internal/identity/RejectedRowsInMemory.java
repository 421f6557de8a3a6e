package io.aggkit.internal.identity;

import io.aggkit.internal.value.Unavailable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The rejected rows of {@code store=memory}. */
public final class RejectedRowsInMemory implements RejectedRows {
    private final int most;
    private final RejectionLog log;
    private final Map<String, byte[]> waiting = new LinkedHashMap<>();

    public RejectedRowsInMemory(int most, RejectionLog log) {
        this.most = most;
        this.log = log;
    }

    @Override
    public synchronized void keep(List<RejectedRow> rows) {
        if (waiting.size() >= most) {
            throw new Unavailable(
                    rows.get(0).problem() + ". It cannot be kept as rejected, since " + waiting.size()
                            + " such rows wait for a route from aggkit:rejected (maxWaiting)",
                    null);
        }
        for (RejectedRow row : rows) {
            if (waiting.putIfAbsent(row.id(), row.toBytes()) == null) {
                log.add(row);
            }
        }
    }

    public synchronized int size() {
        return waiting.size();
    }

    private synchronized @Nullable RejectedRow first() {
        return waiting.values().stream().findFirst().map(RejectedRow::read).orElse(null);
    }

    @Override
    public int deliver(Taker taker, BooleanSupplier goesOn) throws Exception {
        int taken = 0;
        for (RejectedRow row = first(); row != null && goesOn.getAsBoolean(); row = first(), taken++) {
            taker.take(row);
            synchronized (this) {
                waiting.remove(row.id());
            }
        }
        return taken;
    }
}
