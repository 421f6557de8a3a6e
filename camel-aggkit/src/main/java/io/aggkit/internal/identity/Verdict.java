package io.aggkit.internal.identity;

/** What a row turns out to be. */
public enum Verdict {
    NEW,
    /** It is new, and shares its identity with other rows of its input. */
    SIBLING,
    DUPLICATE,
    /** It was counted from an earlier version of its file. */
    CARRIED_OVER,
    /** Its identity is known, with other values. */
    CONFLICT;

    public boolean counts() {
        return this == NEW || this == SIBLING;
    }

    /** Whether the row has to be remembered. */
    boolean isNews() {
        return counts() || this == CARRIED_OVER;
    }
}
