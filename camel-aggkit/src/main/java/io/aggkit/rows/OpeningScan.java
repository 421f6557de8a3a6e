package io.aggkit.rows;

import io.aggkit.operator.Plan;
import io.aggkit.value.Opening;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows the first rows of an input to its {@link Opening} before any of them is worked on. */
final class OpeningScan implements Scan {
    /** Very long rows end the opening sooner. */
    private static final int MOST_BYTES = 8 << 20;

    private final Scan scan;
    private final boolean readsAhead;
    private final Opening opening;
    private final Lookahead<Plan.Ahead> ahead;

    /** @param readsAhead false where a row is gone once the next is read, or may be long in coming */
    OpeningScan(Scan scan, Opening opening, boolean readsAhead) {
        this.scan = scan;
        this.readsAhead = readsAhead;
        this.opening = readsAhead ? opening : opening.ready();
        this.ahead = new Lookahead<>(scan::next);
    }

    @Override
    public Plan.@Nullable Ahead next() {
        if (!opening.isReady()) {
            boolean more = true;
            while (more && !opening.isFull() && scan.bytesRead() < MOST_BYTES) {
                more = pull();
            }
            opening.ready();
        }
        if (ahead.items.isEmpty()) {
            pull();
        }
        return ahead.poll();
    }

    private boolean pull() {
        Plan.Ahead batch = ahead.pull();
        if (batch != null && !(readsAhead && opening.isReady())) {
            opening.add(batch.input());
        }
        return batch != null;
    }

    @Override
    public List<String> columns() {
        return scan.columns();
    }

    @Override
    public boolean mayWiden() {
        return scan.mayWiden();
    }

    @Override
    public void close() {
        scan.close();
    }
}
