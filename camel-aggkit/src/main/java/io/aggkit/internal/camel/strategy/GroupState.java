package io.aggkit.internal.camel.strategy;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.stage.Run;
import java.io.Serial;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One version of a group of the {@code aggregate} EIP. It never changes, since under optimistic locking retries and
 * other threads go on from the same version. The first of them takes over its run; the others rebuild one.
 */
final class GroupState implements Serializable {
    @Serial
    private static final long serialVersionUID = 1L;

    private final transient Pipeline pipeline;
    private final transient StateFormat format;
    private final transient History history;
    private final transient AtomicReference<@Nullable Run> unclaimed;

    private GroupState(Pipeline pipeline, StateFormat format, History history, @Nullable Run run) {
        this.pipeline = pipeline;
        this.format = format;
        this.history = history;
        this.unclaimed = new AtomicReference<>(run);
    }

    static GroupState empty(Pipeline pipeline, StateFormat format) {
        return new GroupState(pipeline, format, History.NONE, null);
    }

    static GroupState restore(byte[] stored, Pipeline pipeline, StateFormat format) {
        return new GroupState(pipeline, format, History.from(format.unframe(stored)), null);
    }

    /** The next version. If the message has a bad value, this one stays good. */
    GroupState plus(Body message) {
        Run run = claim();
        History.Recorder recorder =
                history.recorder(StateFormat.isStorable(pipeline.plan().definition()));
        pipeline.read(message, run.rows(), ahead -> {
            run.add(ahead);
            recorder.add(ahead.input());
        });
        return new GroupState(pipeline, format, recorder.finish(run), run);
    }

    Object finish() {
        return pipeline.result(claim());
    }

    private Run claim() {
        Run run = unclaimed.getAndSet(null);
        return run != null ? run : history.replay(pipeline.plan());
    }

    /** Camel's repositories read back only the classes of the JDK and of Camel, and only few objects. */
    @Serial
    private Object writeReplace() {
        StateFormat.requireStorable(pipeline.plan().definition());
        Run run = claim();
        Encoder out = new Encoder();
        run.write(out);
        unclaimed.set(run);
        return format.frame(out.toBytes());
    }

    @Override
    public String toString() {
        return "An open group of " + pipeline.plan().definition();
    }
}
