package io.aggkit.internal.live;

import io.aggkit.internal.input.Body;
import java.time.Duration;
import java.util.List;

/** One engine running one definition, under a clock that the test moves. */
public interface LiveRig extends AutoCloseable {
    /** Returns when the message is safe. */
    void send(Body message);

    void advance(Duration span);

    void flush();

    /** The groups that were finished since the last call, once they are all delivered. */
    List<FinishedGroup> delivered();

    @Override
    void close();
}
