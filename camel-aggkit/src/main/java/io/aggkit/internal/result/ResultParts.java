package io.aggkit.internal.result;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.stage.Run;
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
            Column rows = run.pollFinished();
            while (rows == null && scan != null) {
                InputBatch batch = run.isSatisfied() ? null : scan.next();
                if (batch == null) {
                    closeScan();
                } else {
                    run.add(batch);
                    run.passFinished(inClosingOrder);
                    rows = run.pollFinished();
                }
            }
            rows = rows != null ? rows : run.finishSome(inClosingOrder);
            if (rows == null) {
                ended = true;
                close();
            }
            return rows;
        } catch (AggkitException e) {
            RuntimeException first = run.firstFault(e);
            discard();
            throw first instanceof AggkitException own ? own.inFile(file) : first;
        } catch (RuntimeException | Error e) {
            discard();
            throw e;
        }
    }

    /** Ends a run that has failed. */
    void discard() {
        run.space().discard();
        close();
    }

    @Override
    public void close() {
        run.close();
        closeScan();
    }

    private void closeScan() {
        Scan open = scan;
        scan = null;
        Utf8.close(open);
    }
}
