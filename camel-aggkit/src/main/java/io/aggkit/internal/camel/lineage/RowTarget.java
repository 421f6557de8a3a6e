package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.identity.FileReceiver;
import org.apache.camel.Route;
import org.jspecify.annotations.Nullable;

/** An endpoint that may count or store the messages that are sent to it. */
public interface RowTarget {
    /** Equal for all endpoints whose rows are compared with each other; null if this one keeps none. */
    @Nullable
    String targetName();

    /** Null while it does not run. */
    @Nullable
    FileReceiver fileReceiver();

    /** Whether a row that it has taken may be safe only later. */
    default boolean sharesCommits() {
        return false;
    }

    /** Whether a message that has no identity of its own needs no lineage here. */
    default boolean takesNamelessRows() {
        return false;
    }

    /** What a consumer of this endpoint calls itself, if several of them can read the same messages. */
    default @Nullable String readerName(Route route) {
        return null;
    }
}
