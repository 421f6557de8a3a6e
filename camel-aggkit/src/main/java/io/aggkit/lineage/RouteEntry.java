package io.aggkit.lineage;

import java.util.Objects;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.jspecify.annotations.Nullable;

/** Begins the trail of a message that a route has consumed, or gives a copy from another route a trail of its own. */
final class RouteEntry implements Marker.Entry {
    private final Lineage lineage;
    private final String uri;
    private final Supplier<Reach> reach;
    private final Supplier<Long> reader;

    RouteEntry(Lineage lineage, Route route) {
        this.lineage = lineage;
        this.uri = route.getEndpoint().getEndpointBaseUri();
        this.reach = lineage.kept(routes -> new Reach(routes).add(route));
        this.reader = lineage.kept(routes -> Readers.of(route, routes));
    }

    @Override
    public @Nullable Runnable enter(Exchange exchange) {
        if (Trail.on(exchange) != null) {
            return arrive(exchange, uri, reader.get());
        }
        Reach ahead = reach.get();
        if (ahead.mayArrive() || MessageId.in(exchange.getMessage()) != null) {
            lineage.begin(exchange, uri, reader.get(), ahead.isExpected(), () -> lineage.fileReceivers(ahead));
        }
        return null;
    }

    /** For an exchange that has a trail. */
    static @Nullable Runnable arrive(Exchange exchange, String uri, long reader) {
        Trail arrived = Objects.requireNonNull(Trail.on(exchange));
        FormatOneTrail.enterRoute(exchange, uri, arrived.id.given() != null || arrived.input.natural != null);
        if (arrived.isOwnedBy(exchange)) {
            Trail.current(exchange);
            return null;
        }
        String target = uri + "#" + reader;
        Trail.Handover given = arrived.handover;
        long number = given != null ? 0 : arrived.next(exchange, target);
        Trail.Handover handover = given != null ? given : arrived.handover(target, number, false);
        if (reader != 0) {
            handover = new Trail.Handover(
                    handover.way().after(Way.Turn.BRANCH, reader),
                    handover.suffix() + Trail.suffix("r", reader),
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
