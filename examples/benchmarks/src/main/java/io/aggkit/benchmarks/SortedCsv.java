package io.aggkit.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.nio.ByteBuffer;

/** CSV that is made as it is read. Row n has the key {@code k} = n / groupRows, and the value {@code v} = n % 10. */
final class SortedCsv extends InputStream {
    private static final int BUFFER_CHARS = 1 << 16;

    private final int rows;
    private final int groupRows;
    private final StringBuilder text = new StringBuilder();
    private ByteBuffer ready = ByteBuffer.wrap("k,v\n".getBytes(UTF_8));
    private int row;

    SortedCsv(int rows, int groupRows) {
        this.rows = rows;
        this.groupRows = groupRows;
    }

    static int value(int row) {
        return row % 10;
    }

    @Override
    public int read() {
        return refill() ? ready.get() : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (!refill()) {
            return -1;
        }
        int count = Math.min(length, ready.remaining());
        ready.get(into, offset, count);
        return count;
    }

    private boolean refill() {
        if (!ready.hasRemaining()) {
            text.setLength(0);
            for (; row < rows && text.length() < BUFFER_CHARS; row++) {
                text.append(row / groupRows).append(',').append(value(row)).append('\n');
            }
            ready = ByteBuffer.wrap(text.toString().getBytes(UTF_8));
        }
        return ready.hasRemaining();
    }
}
