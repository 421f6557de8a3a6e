package io.aggkit.internal.live;

import io.aggkit.internal.stage.InputBatch;

/** What the rows of one message tell about event time. */
public interface MessageTimes {
    MessageTimes NONE = new MessageTimes() {};

    default void see(InputBatch rows) {}

    /** For an engine that puts it after all rows of the message, wherever those go. */
    default Progress after() {
        return Progress.NONE;
    }

    /** For an engine that cannot: how far the message's inputs had come before it. */
    default Progress before() {
        return Progress.NONE;
    }
}
