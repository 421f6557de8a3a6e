package io.aggkit.runner;

import io.aggkit.camel.MergeConsumer;
import io.aggkit.internal.camel.merge.MergeEndpoint;
import io.aggkit.internal.camel.rejected.RejectedEndpoint;
import io.aggkit.internal.camel.stream.StreamEndpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.component.file.FileComponent;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.apache.camel.component.seda.SedaEndpoint;
import org.apache.camel.component.timer.TimerEndpoint;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.support.ScheduledPollConsumer;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.apache.camel.support.service.ServiceHelper;

/** The {@code from} of one route under {@code --once}: gives it an end, and tells whether it has more to come. */
final class RouteInput extends RoutePolicySupport {
    private final AtomicLong exchanges = new AtomicLong();
    private final AtomicLong files = new AtomicLong();

    @Override
    public void onInit(Route route) {
        giveAnEnd(route.getEndpoint());
    }

    private static void giveAnEnd(Endpoint from) {
        if (from instanceof MergeEndpoint merge) {
            merge.setRetrying(false);
            merge.sources().forEach(RouteInput::giveAnEnd);
        } else if (from instanceof TimerEndpoint timer) {
            timer.setRepeatCount(Math.max(1, timer.getRepeatCount()));
        } else if (from instanceof ScheduledPollEndpoint polled) {
            // poll() stands in for the schedule, so no delay is waited out and no poll is under way unseen.
            polled.setStartScheduler(false);
        } else if (from instanceof KafkaEndpoint) {
            throw new UsageException(
                    "--once cannot tell when " + from.getEndpointBaseUri() + " is done; run this route without it");
        }
    }

    @Override
    public void onExchangeBegin(Route route, Exchange exchange) {
        exchanges.incrementAndGet();
        if (exchange.getProperty(FileComponent.FILE_EXCHANGE_FILE) != null) {
            files.incrementAndGet();
        }
    }

    long exchanges() {
        return exchanges.get();
    }

    /** Whether a timer has yet to fire, or a queue holds exchanges. */
    boolean hasMoreToCome(Route route) {
        long firings = 0;
        for (Consumer consumer : consumersOf(route)) {
            if (consumer.getEndpoint() instanceof TimerEndpoint timer) {
                firings += timer.getRepeatCount();
            } else if (consumer.getEndpoint() instanceof SedaEndpoint seda && seda.getCurrentQueueSize() > 0) {
                return true;
            }
        }
        return messages(route) < firings;
    }

    private static List<Consumer> consumersOf(Route route) {
        return route.getConsumer() instanceof MergeConsumer merge ? merge.sources() : List.of(route.getConsumer());
    }

    /** A merge knows some duplicates before they enter its route. */
    private long messages(Route route) {
        return exchanges.get()
                + (route.getConsumer() instanceof MergeConsumer merge
                        ? merge.status().duplicates()
                        : 0);
    }

    /** Polls if the route has polls left, and returns whether that may have made new work. */
    boolean poll(Route route) {
        boolean found = false;
        List<String> failed = new ArrayList<>();
        for (Consumer consumer : consumersOf(route)) {
            found |= consumer instanceof ScheduledPollConsumer polled && poll(route, polled);
            if (!ServiceHelper.isStarted(consumer)
                    || (consumer instanceof ScheduledPollConsumer polled && polled.getErrorCounter() > 0)) {
                failed.add(consumer.getEndpoint().getEndpointBaseUri());
            }
        }
        if (!failed.isEmpty()) {
            throw new UsageException("could not poll " + String.join(", ", failed));
        }
        return found;
    }

    private boolean poll(Route route, ScheduledPollConsumer consumer) {
        // Only folders, streams and rejected rows are sure to run dry: a query may give the same rows for ever.
        Endpoint from = consumer.getEndpoint();
        boolean runsDry = from instanceof GenericFileEndpoint<?>
                || from instanceof StreamEndpoint
                || from instanceof RejectedEndpoint;
        if (!runsDry && consumer.getCounter() >= Math.max(1, consumer.getRepeatCount())) {
            return false;
        }
        LongSupplier taken = route.getEndpoint() instanceof GenericFileEndpoint<?> ? files::get : () -> messages(route);
        long before = taken.getAsLong();
        consumer.run();
        return !runsDry || taken.getAsLong() > before;
    }
}
