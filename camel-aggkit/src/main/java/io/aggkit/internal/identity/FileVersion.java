package io.aggkit.internal.identity;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;

/**
 * A file as one route found it.
 *
 * @param reader tells routes apart that read the same files; mostly 0
 * @param version a hash of its size, time and content
 * @param movedTo where {@code preMove} has put it, else nothing
 */
public record FileVersion(String path, long reader, long version, String movedTo) {
    public void write(Encoder out) {
        out.writeText(path);
        out.writeLong(reader);
        out.writeHash(version);
        out.writeText(movedTo);
    }

    public static FileVersion read(Decoder in) {
        return new FileVersion(in.readText(), in.readLong(), in.readHash(), in.readText());
    }
}
