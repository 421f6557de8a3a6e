package io.aggkit.internal.live;

import io.aggkit.internal.input.Body;
import org.jspecify.annotations.Nullable;

/** What the messages of a live aggregation are sent to. Any thread may call it. */
public interface MessageTaker {
    /** Takes a message wholly, or throws and changes nothing. It waits while too many groups wait for delivery. */
    default LiveEngine.Receipt add(Body message) {
        return add(message, null);
    }

    /** @param earlier a message that has to come before this one: if that is lost, this one is refused */
    LiveEngine.Receipt add(Body message, LiveEngine.@Nullable Receipt earlier);
}
