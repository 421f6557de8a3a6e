package io.aggkit.internal.format.json;

import io.aggkit.internal.column.Original;
import io.aggkit.internal.object.Envelope;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.IntFunction;

/** Keeps what a parser reads of a stream, so that the text of its rows can be had afterwards. */
final class KeptBytes extends FilterInputStream {
    private byte[] bytes = new byte[0];
    private int length;
    /** The place in the stream of the first byte that is held, and of the first that is needed. */
    private long held;

    private long needed;

    KeptBytes(InputStream in) {
        super(in);
    }

    @Override
    public int read(byte[] target, int offset, int most) throws IOException {
        int read = super.read(target, offset, most);
        if (read > 0) {
            if (length + read > bytes.length) {
                int dropped = (int) (needed - held);
                length -= dropped;
                bytes = Arrays.copyOfRange(bytes, dropped, dropped + 2 * (length + read));
                held = needed;
            }
            System.arraycopy(target, offset, bytes, length, read);
            length += read;
        }
        return read;
    }

    void forgetBefore(long place) {
        needed = place;
    }

    /** @param bounds for each row, the places of its first byte and of the one after its last */
    IntFunction<Original> rowsAt(LongArrayList bounds) {
        // What is in this array stays as it is.
        byte[] text = bytes;
        long start = held;
        return row -> {
            long from = bounds.getLong(2 * row);
            int size = (int) (bounds.getLong(2 * row + 1) - from);
            return new Original(
                    new String(text, (int) (from - start), size, StandardCharsets.UTF_8), null, Envelope.NONE);
        };
    }
}
