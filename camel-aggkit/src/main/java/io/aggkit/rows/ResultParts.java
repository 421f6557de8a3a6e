package io.aggkit.rows;

import io.aggkit.operator.Plan;
import io.aggkit.operator.Run;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Column;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pulls batches through a run until it has result rows to give. It closes its scan at the end, or at a fault. */
final class ResultParts implements AutoCloseable {
    private final Run run;
    private final boolean inClosingOrder;
    private @Nullable Scan scan;
    private boolean ended;

    private final @Nullable String file;

    /** @param scan null if the run has had all its rows */
    ResultParts(Run run, @Nullable Scan scan, @Nullable String file, boolean inClosingOrder) {
        this.file = file;
        this.run = run;
        this.scan = scan;
        this.inClosingOrder = inClosingOrder;
    }

    /** The next result rows, or null at the end. */
    @Nullable
    Column next() {
        if (ended) {
            return null;
        }
        try {
            while (scan != null && !run.isSatisfied()) {
                Plan.Ahead batch = scan.next();
                if (batch == null) {
                    break;
                }
                run.add(batch);
                Optional<Column> finished = run.takeFinished(inClosingOrder);
                if (finished.isPresent() && finished.get().size() > 0) {
                    return finished.get();
                }
            }
            Column rest = run.finish();
            ended = true;
            closeScan();
            return rest;
        } catch (AggkitException e) {
            close();
            throw e.inFile(file);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    private void closeScan() {
        Scan open = scan;
        scan = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        closeScan();
    }
}
