package io.aggkit.internal.format;

import java.nio.channels.FileChannel;

/** A text that is UTF-8 in its file, from an offset to the end, so that each thread can read a part of it by itself. */
public record FileText(FileChannel file, long offset, long end) {
    public FileText after(long bytes) {
        return new FileText(file, offset + bytes, end);
    }
}
