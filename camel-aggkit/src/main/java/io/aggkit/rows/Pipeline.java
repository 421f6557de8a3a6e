package io.aggkit.rows;

import io.aggkit.operator.Option;
import io.aggkit.operator.Plan;
import io.aggkit.operator.Run;
import io.aggkit.value.AggkitException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A plan between the reading of bodies and the form of its result. Any number of threads can use one. */
public final class Pipeline {
    private final Plan plan;
    private final Bodies bodies;
    private final Results results;
    private final boolean messagesAreBatches;

    /** @throws AggkitException if a reading or output option is wrong */
    public Pipeline(Plan plan, @Nullable Class<?> outputClass, Parallelism parallelism) {
        this.plan = plan;
        this.bodies = new Bodies(plan, parallelism);
        this.results = new Results(plan, outputClass);
        this.messagesAreBatches = plan.definition().flag(Option.BATCH, false);
    }

    public Plan plan() {
        return plan;
    }

    /** Whether a message is read as a whole body is. */
    public boolean takesBatches() {
        return messagesAreBatches;
    }

    /** Whether a result reads its body as it is asked for rows. */
    public boolean isLazy() {
        return results.isLazy();
    }

    /**
     * The result for a body that holds all rows: a {@code List} or, with {@code outputFormat}, a {@code String}. With
     * {@code outputType=StreamList} it is an {@code Iterator} or an {@code InputStream}, which the caller closes.
     */
    public Object process(Source body) {
        try {
            return results.of(plan.start(), bodies.open(body, 0));
        } catch (OutOfMemoryError e) {
            // What filled the heap is garbage by now.
            throw new AggkitException(
                    "The groups or the kept rows do not fit in the heap of "
                            + (Runtime.getRuntime().maxMemory() >> 20)
                            + " MB. Raise -Xmx; or, for input in key order, set sorted=true and outputType=StreamList",
                    e);
        }
    }

    /** Reads a message as one row or, with {@code batch=true}, as a whole body. */
    public void read(Source message, long rowsBefore, Consumer<Plan.Ahead> sink) {
        if (!messagesAreBatches) {
            bodies.readOne(message, rowsBefore, sink);
            return;
        }
        try (Scan scan = bodies.open(message, rowsBefore)) {
            for (Plan.Ahead batch = scan.next(); batch != null; batch = scan.next()) {
                sink.accept(batch);
            }
        }
    }

    /** Ends a run, and gives its result as {@link #process} does. */
    public Object result(Run run) {
        return results.of(run, null);
    }

    /** One result row as a body, by {@code outputClass} and {@code outputFormat}. */
    public @Nullable Object bodyOf(@Nullable Object row) {
        return results.one(row);
    }
}
