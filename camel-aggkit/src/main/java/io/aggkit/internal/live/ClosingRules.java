package io.aggkit.internal.live;

import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.LivePlan;

/** When groups close, beside the operation's own rule. Times are in milliseconds. */
public record ClosingRules(LivePlan plan, long size, long idle, long age) {
    public static final long NEVER = Long.MAX_VALUE;

    static ClosingRules of(LivePlan plan) {
        Definition definition = plan.plan().definition();
        return new ClosingRules(
                plan,
                definition.number(Option.COMPLETION_SIZE, NEVER),
                definition.number(Option.COMPLETION_TIMEOUT, NEVER),
                definition.number(Option.MAX_AGE, NEVER));
    }

    static long after(long time, long span) {
        return span == NEVER ? NEVER : time + span;
    }
}
