package io.aggkit.internal.event;

/**
 * How far a reader has come. It is stored under a category and the reader's name.
 *
 * @param position the global position of the last event that is dealt with, or 0
 * @param copiedUpTo the last global position that a merge found copied when it first started, or 0
 * @param version counts its moves from 0, so that two readers cannot both make one; -1 if it was never stored
 */
public record Bookmark(String category, String reader, long position, long copiedUpTo, long version) {
    static Bookmark start(String category, String reader) {
        return new Bookmark(category, reader, 0, 0, -1);
    }

    public boolean isStored() {
        return version >= 0;
    }

    public Bookmark withCopiedUpTo(long globalPosition) {
        return new Bookmark(category, reader, position, globalPosition, version);
    }

    public Bookmark movedTo(long globalPosition) {
        return new Bookmark(category, reader, globalPosition, copiedUpTo, version + 1);
    }
}
