package io.aggkit.internal.result;

import io.aggkit.internal.format.BlockStream;
import io.aggkit.internal.format.TextOutput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;

/** A result as UTF-8 text that is written as it is read. */
final class LazyText extends BlockStream {
    private static final int ROWS_AT_ONCE = 256;

    private final RowIterator rows;
    private final StringWriter written;
    private final TextOutput output;

    /** @param output writes to {@code written} */
    LazyText(RowIterator rows, StringWriter written, TextOutput output) {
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
        byte[] block = written.toString().getBytes(StandardCharsets.UTF_8);
        written.getBuffer().setLength(0);
        return new ByteArrayInputStream(block);
    }

    @Override
    public void close() {
        rows.close();
    }
}
