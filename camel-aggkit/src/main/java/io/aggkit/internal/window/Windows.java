package io.aggkit.internal.window;

import org.jspecify.annotations.Nullable;

/** A kind of windows. It cuts the rows of a key into the parts of a {@link Timeline}, and tells the windows of those. */
public interface Windows {
    /** Keeps the groups that hold the rows of parts. */
    interface Groups {
        /** The id of a new group, which the next row goes to. */
        long open();

        /** Makes one group of two, with the earlier one's rows first, and gives its id. */
        long join(long earlier, long later);
    }

    /** The place of the part that takes a row of this time. */
    long placeFor(Timeline line, long time, Groups groups);

    /** A key's last part takes the rows from its start up to, but without, this long after its end. */
    long reach();

    /** The first window with a part that is due after this time, if there is one. */
    @Nullable
    Window next(Timeline line, long after);

    /** Once the windows are sent that are due up to this time, no part that starts before the result is needed. */
    long neededFrom(long sentUpTo);

    /**
     * Whether a row belongs in a window that is due by {@code closedUpTo}.
     *
     * @param line has no such window left
     * @param sentUpTo when the last window that the key has sent was due
     */
    boolean isLate(Timeline line, long time, long closedUpTo, long sentUpTo);

    /** Whether a part can be in several windows. If not, each part is a window. */
    boolean overlap();

    /** Whether each row is sent at once, with the window that it ends. */
    default boolean endWithRows() {
        return false;
    }

    /** When the key next has something to send or to forget; {@link Long#MAX_VALUE} for never. */
    default long nextDue(Timeline line, long sentUpTo) {
        Window next = next(line, sentUpTo);
        return next == null ? Long.MAX_VALUE : next.due();
    }
}
