package io.aggkit.internal.body;

import io.aggkit.internal.format.Lookahead;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.value.OpeningRows;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows the first rows of an input to its {@link OpeningRows} before any of them is worked on. */
final class OpeningScan implements Scan {
    /** Very long rows end the opening sooner. */
    private static final int MOST_BYTES = 8 << 20;

    private final Scan scan;
    private final Projection projection;
    private final boolean readsAhead;
    private final OpeningRows opening;
    private final Lookahead<InputBatch> ahead;

    /** @param readsAhead false where a row is gone once the next is read, or may be long in coming */
    OpeningScan(Scan scan, Projection projection, boolean readsAhead) {
        this.projection = projection;
        OpeningRows opening = projection.conventions().opening();
        this.scan = scan;
        this.readsAhead = readsAhead;
        this.opening = readsAhead ? opening : opening.ready();
        this.ahead = new Lookahead<>(scan::next);
    }

    /** Whether the rows of a scan can wait for those after them. */
    static boolean mayWait(Scan scan) {
        return !(scan instanceof OpeningScan opening) || opening.readsAhead;
    }

    @Override
    public @Nullable InputBatch next() {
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
        InputBatch batch = ahead.pull();
        if (batch != null && !(readsAhead && opening.isReady())) {
            projection.addToOpening(batch.input());
        }
        return batch != null;
    }

    @Override
    public List<String> columns() {
        return scan.columns();
    }

    @Override
    public Map<Option, String> settings() {
        return scan.settings();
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
