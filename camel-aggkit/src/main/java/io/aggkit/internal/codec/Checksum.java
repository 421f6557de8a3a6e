package io.aggkit.internal.codec;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** The CRC-32C of stored bytes. It also covers a context that is not stored, so that bytes from elsewhere do not pass. */
public final class Checksum {
    public static final Checksum PLAIN = new Checksum(new byte[0]);

    private final byte[] context;

    public Checksum(byte[] context) {
        this.context = context;
    }

    public long of(byte[] bytes, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(context);
        checksum.update(bytes, 0, length);
        return checksum.getValue();
    }

    /** The bytes, then their checksum in four more. */
    public byte[] seal(byte[] bytes) {
        return ByteBuffer.allocate(bytes.length + Integer.BYTES)
                .put(bytes)
                .putInt((int) of(bytes, bytes.length))
                .array();
    }

    /** Whether {@link #seal} gave this. */
    public boolean seals(byte[] frame) {
        int length = frame.length - Integer.BYTES;
        return length > 0 && ByteBuffer.wrap(frame).getInt(length) == (int) of(frame, length);
    }
}
