package io.aggkit.internal.format.json;

import io.aggkit.internal.format.BadLine;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Stops a parser that reads on and on within one record. */
final class RecordBound extends FilterInputStream {
    /** The parser reads ahead by a buffer, which must not count against the record. */
    private static final int READ_AHEAD = 16 << 10;

    private final int maxRecordSize;
    private long bytesLeft;
    private long line = 1;

    RecordBound(InputStream in, int maxRecordSize) {
        super(in);
        this.maxRecordSize = maxRecordSize;
        this.bytesLeft = (long) maxRecordSize + READ_AHEAD;
    }

    void beginRecord(long firstLine) {
        line = firstLine;
        bytesLeft = (long) maxRecordSize + READ_AHEAD;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int read = super.read(target, offset, length);
        bytesLeft -= Math.max(0, read);
        if (bytesLeft < 0) {
            throw BadLine.overLimit(line, "is longer than", "maxRecordSize", maxRecordSize);
        }
        return read;
    }
}
