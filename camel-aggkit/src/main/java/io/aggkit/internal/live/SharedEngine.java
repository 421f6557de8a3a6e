package io.aggkit.internal.live;

/** An engine whose rows are aggregated later, and perhaps by other instances: its status cannot tell what is left. */
public interface SharedEngine extends LiveEngine {
    /** True from the start, and from each message, until a flush or a drain that began after it has returned. */
    boolean mayHaveWork();

    /** Returns once the rows so far are in their groups, and the finished groups are delivered. It closes none. */
    void drain();
}
