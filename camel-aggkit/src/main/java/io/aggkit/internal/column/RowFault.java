package io.aggkit.internal.column;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Names;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A fault of one row, without which the input could be read. */
public final class RowFault extends AggkitException {
    @Serial
    private static final long serialVersionUID = 1L;

    private final transient BatchFindings findings;
    private final long row;
    private boolean looksBack;
    private boolean isAboutText;

    RowFault(Batch batch, int index, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.findings = batch.findings();
        this.row = batch.origin().row(index);
        inFile(batch.origin().fileName(index));
        if (!findings.isOfSlice) {
            super.fillInStackTrace();
        }
    }

    /** The constructor takes the trace, unless the row is about to be set aside: there may be many of those. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }

    RowFault about(String column, @Nullable Object value) {
        looksBack = Names.looksBack(column);
        isAboutText = value instanceof String;
        return this;
    }

    /** The number of its row in the input. */
    public long row() {
        return row;
    }

    public boolean isAboutText() {
        return isAboutText;
    }

    public RowFault blamingItsRow() {
        looksBack = false;
        return this;
    }

    /** False if the row that it names may only have met the bad value of an earlier one. */
    public boolean blamesItsRow() {
        return !looksBack;
    }

    /** The place of its row in a batch from which it has come, else -1. */
    public int placeIn(Batch batch) {
        for (int index = 0; batch.findings().equals(findings) && index < batch.size(); index++) {
            if (batch.origin().row(index) == row) {
                return index;
            }
        }
        return -1;
    }
}
