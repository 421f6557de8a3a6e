package io.aggkit.live;

import io.aggkit.operator.Definition;
import io.aggkit.operator.LivePlan;
import io.aggkit.operator.Option;

/** When groups close, beside the operation's own rule. Times are in milliseconds. */
public record ClosingRules(LivePlan plan, long size, long idle, long age) {
    public static final long NEVER = Long.MAX_VALUE;

    public static ClosingRules of(LivePlan plan) {
        Definition definition = plan.plan().definition();
        return new ClosingRules(
                plan,
                definition.has(Option.COMPLETION_SIZE) ? definition.number(Option.COMPLETION_SIZE, 0) : NEVER,
                definition.millis(Option.COMPLETION_TIMEOUT, NEVER),
                definition.millis(Option.MAX_AGE, NEVER));
    }

    static long after(long time, long span) {
        return span == NEVER ? NEVER : time + span;
    }
}
