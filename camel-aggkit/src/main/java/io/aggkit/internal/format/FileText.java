package io.aggkit.internal.format;

/** A text that is UTF-8 in its file, from an offset to the end, so that each thread can read a part of it by itself. */
public record FileText(FollowedFile file, long offset, long end) {
    public FileText after(long bytes) {
        return new FileText(file, offset + bytes, end);
    }
}
