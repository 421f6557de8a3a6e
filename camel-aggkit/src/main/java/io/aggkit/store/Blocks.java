package io.aggkit.store;

import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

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
        CRC32C checksum = new CRC32C();
        checksum.update(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
        checksum.update(block);
        return checksum.getValue();
    }

    static void unpack(byte[] block, Consumer<Decoder> reader) {
        for (Decoder in = new Decoder(block); in.hasMore(); ) {
            reader.accept(new Decoder(in.readBytes()));
        }
    }
}
