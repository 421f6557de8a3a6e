package io.aggkit.internal.live;

import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.LivePlan;

/**
 * When groups close, beside the operation's own rule, and when they are sent before. Times are in milliseconds.
 *
 * @param emit 0 for each change
 * @param closedRetention 0 for none
 */
public record ClosingRules(LivePlan plan, long size, long bytes, long idle, long age, long emit, long closedRetention) {
    public static final long NEVER = Long.MAX_VALUE;

    static ClosingRules of(LivePlan plan) {
        Definition definition = plan.plan().definition();
        return new ClosingRules(
                plan,
                definition.number(Option.COMPLETION_SIZE, NEVER),
                definition.number(Option.COMPLETION_BYTES, NEVER),
                definition.number(Option.COMPLETION_TIMEOUT, NEVER),
                definition.number(Option.MAX_AGE, NEVER),
                definition.is(Option.EMIT, "change") ? 0 : definition.number(Option.EMIT, NEVER),
                definition.number(Option.CLOSED_RETENTION, 0));
    }

    /** Whether a row can be kept as rejected while its message is taken. */
    boolean rejectRows() {
        return closedRetention > 0 || plan.windows() != null;
    }

    static long after(long time, long span) {
        return span == NEVER ? NEVER : time + span;
    }
}
