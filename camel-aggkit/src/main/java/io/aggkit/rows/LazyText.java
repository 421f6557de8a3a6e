package io.aggkit.rows;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;

/** A result as UTF-8 text that is written as it is read. */
final class LazyText extends InputStream {
    private static final int ROWS_AT_ONCE = 256;

    private final RowIterator rows;
    private final StringWriter written;
    private final TextOutput output;
    private InputStream ready = InputStream.nullInputStream();
    private boolean ended;

    /** @param output writes to {@code written} */
    LazyText(RowIterator rows, StringWriter written, TextOutput output) {
        this.rows = rows;
        this.written = written;
        this.output = output;
    }

    @Override
    public int read() throws IOException {
        return filled().read();
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return filled().read(target, offset, length);
    }

    private InputStream filled() throws IOException {
        while (ready.available() == 0 && !ended) {
            for (int count = 0; count < ROWS_AT_ONCE && rows.hasNext(); count++) {
                output.write(rows.next());
            }
            ended = !rows.hasNext();
            if (ended) {
                output.end();
            } else {
                output.flush();
            }
            ready = new ByteArrayInputStream(written.toString().getBytes(StandardCharsets.UTF_8));
            written.getBuffer().setLength(0);
        }
        return ready;
    }

    @Override
    public void close() {
        rows.close();
    }
}
