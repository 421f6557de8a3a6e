package io.aggkit.internal.result;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.stage.Run;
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
                InputBatch batch = scan.next();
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
            close();
            return rest;
        } catch (AggkitException e) {
            close();
            throw e.inFile(file);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        Scan open = scan;
        scan = null;
        Utf8.close(open);
    }
}
