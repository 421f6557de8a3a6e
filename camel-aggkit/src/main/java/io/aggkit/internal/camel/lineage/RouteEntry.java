package io.aggkit.internal.camel.lineage;

import java.util.Objects;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.jspecify.annotations.Nullable;

/** Begins the lineage of a message that a route has consumed, or gives a copy from another route a lineage of its own. */
final class RouteEntry implements StepHook.Entry {
    private final LineageTracker tracker;
    private final String uri;
    private final Supplier<StepEffects> reach;
    private final Supplier<Long> reader;
    private final Supplier<Boolean> takesNamelessRows;

    RouteEntry(LineageTracker tracker, Route route) {
        this.tracker = tracker;
        this.uri = route.getEndpoint().getEndpointBaseUri();
        this.reach = tracker.kept(routes -> new StepEffects(routes).add(route));
        this.takesNamelessRows = tracker.kept(routes -> reach.get().takesNamelessRows());
        this.reader = tracker.kept(routes -> Readers.of(route, routes));
    }

    @Override
    public @Nullable Runnable enter(Exchange exchange) {
        if (Lineage.on(exchange) != null) {
            return arrive(exchange, uri, reader.get());
        }
        if (takesNamelessRows.get() && Send.isNameless(exchange)) {
            return null;
        }
        StepEffects ahead = reach.get();
        if (ahead.mayArrive() || MessageId.in(exchange.getMessage()) != null) {
            tracker.begin(exchange, uri, reader.get(), ahead.isExpected(), () -> tracker.fileReceivers(ahead));
        }
        return null;
    }

    /** For an exchange that has a lineage. */
    static @Nullable Runnable arrive(Exchange exchange, String uri, long reader) {
        Lineage arrived = Objects.requireNonNull(Lineage.on(exchange));
        FormatOneLineage.enterRoute(exchange, uri, arrived.id.given() != null || arrived.input.natural != null);
        if (arrived.isOwnedBy(exchange)) {
            Lineage.current(exchange);
            return null;
        }
        String target = uri + "#" + reader;
        Lineage.Handover given = arrived.handover;
        long number = given != null ? 0 : arrived.next(exchange, target);
        Lineage.Handover handover = given != null ? given : arrived.handover(target, number, false);
        if (reader != 0) {
            handover = new Lineage.Handover(
                    handover.way().after(PlaceInInput.Turn.BRANCH, reader),
                    handover.suffix() + Lineage.suffix("r", reader),
                    false);
        }
        arrived.takeOver(exchange, handover);
        return () -> {

            // An error handler may send this copy again, or a step take it for its result. A queue's copy ends here.
            if (!uri.startsWith("seda:")) {
                arrived.restoreOn(exchange);
                if (given == null) {
                    arrived.settle(exchange, target, number, exchange.isFailed());
                }
            }
        };
    }
}
