package io.aggkit.internal.result;

import io.aggkit.internal.format.BlockStream;
import io.aggkit.internal.format.TextOutput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** A workbook that is written as it is read. */
final class LazyWorkbook extends BlockStream {
    private static final int ROWS_AT_ONCE = 256;

    private final RowIterator rows;
    private final ByteArrayOutputStream written;
    private final TextOutput output;

    /** @param output writes to {@code written} */
    LazyWorkbook(RowIterator rows, ByteArrayOutputStream written, TextOutput output) {
        this.rows = rows;
        this.written = written;
        this.output = output;
    }

    @Override
    public ByteArrayInputStream nextBlock() throws IOException {
        for (int count = 0; count < ROWS_AT_ONCE && rows.hasNext(); count++) {
            output.write(rows.next());
        }
        ended = !rows.hasNext();
        if (ended) {
            output.end();
        } else {
            output.flush();
        }
        byte[] block = written.toByteArray();
        written.reset();
        return new ByteArrayInputStream(block);
    }

    @Override
    public void close() {
        rows.close();
    }
}
