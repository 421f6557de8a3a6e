package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;

/** Why a group closed. The ordinals are stored: add new reasons at the end only. */
public enum ClosedBy {
    /** The operation's own rule: a run ended, a list is full, or a row is a result by itself. */
    RULE("rule"),
    SIZE("size"),
    PREDICATE("predicate"),
    TIMEOUT("timeout"),
    AGE("age"),
    FLUSH("flush"),
    WINDOW("window"),
    BYTES("bytes"),
    /** It has not closed, and is sent or looked at as it is. */
    OPEN("open");

    private final String label;

    ClosedBy(String label) {
        this.label = label;
    }

    static ClosedBy read(Decoder in) {
        return values()[in.readBelow(values().length)];
    }

    @Override
    public String toString() {
        return label;
    }
}
