package io.aggkit.internal.camel.lineage;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.spi.CamelInternalProcessorAdvice;
import org.jspecify.annotations.Nullable;

/** Something that happens to a lineage as an exchange enters a step, and is taken back as it leaves. */
final class StepHook implements CamelInternalProcessorAdvice<Object>, Ordered {
    private final Entry entry;
    private final int order;
    /** Not in Camel's hands, since a hook may be added to a step that exchanges are passing. */
    private final Map<Exchange, Visit> visits = new ConcurrentHashMap<>();

    interface Entry {
        /** Gives what is to be done when the exchange leaves, if anything. */
        @Nullable
        Runnable enter(Exchange exchange);
    }

    /** @param outer a visit that is still under way, in a route that calls itself */
    private record Visit(@Nullable Runnable leave, @Nullable Visit outer) {}

    /** @param order hooks of one step are entered from the lowest */
    StepHook(int order, Entry entry) {
        this.order = order;
        this.entry = entry;
    }

    @Override
    public @Nullable Object before(Exchange exchange) {
        Runnable leave = entry.enter(exchange);
        Visit outer = visits.isEmpty() ? null : visits.get(exchange);
        if (leave != null || outer != null) {
            visits.put(exchange, new Visit(leave, outer));
        }
        return null;
    }

    @Override
    public void after(Exchange exchange, @Nullable Object state) {
        Visit visit = visits.isEmpty() ? null : visits.remove(exchange);
        if (visit != null && visit.outer != null) {
            visits.put(exchange, visit.outer);
        }
        if (visit != null && visit.leave != null) {
            visit.leave.run();
        }
    }

    /** What {@link Entry#enter} gave for an exchange that is in the step. */
    @Nullable
    Runnable visitOf(Exchange exchange) {
        Visit visit = visits.isEmpty() ? null : visits.get(exchange);
        return visit == null ? null : visit.leave;
    }

    @Override
    public boolean hasState() {
        return false;
    }

    @Override
    public int getOrder() {
        return order;
    }
}
