package io.aggkit.internal.store;

import io.aggkit.internal.codec.Checksum;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Packs records into blocks, each with a checksum that also covers its number. */
final class Blocks {
    private static final int FULL_BYTES = 1 << 20;

    private final List<byte[]> full = new ArrayList<>();
    private Encoder open = new Encoder();
    private long bytes;

    void add(byte[] record) {
        open.writeBytes(record);
        bytes += record.length;
        if (open.size() >= FULL_BYTES) {
            full.add(open.toBytes());
            open = new Encoder();
        }
    }

    long bytes() {
        return bytes;
    }

    List<byte[]> toList() {
        List<byte[]> all = new ArrayList<>(full);
        if (open.size() > 0) {
            all.add(open.toBytes());
        }
        return all;
    }

    static long checksum(long number, byte[] block) {
        return new Checksum(ByteBuffer.allocate(Long.BYTES).putLong(number).array()).of(block, block.length);
    }

    static void unpack(byte[] block, Consumer<Decoder> reader) {
        for (Decoder in = new Decoder(block); in.hasMore(); ) {
            reader.accept(new Decoder(in.readBytes()));
        }
    }
}
