package io.aggkit.runner;

import java.util.concurrent.atomic.AtomicLong;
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

/** The {@code from} of one route under {@code --once}: gives it an end, and tells whether it has more to come. */
final class RouteInput extends RoutePolicySupport {
    private final AtomicLong exchanges = new AtomicLong();
    private final AtomicLong files = new AtomicLong();

    @Override
    public void onInit(Route route) {
        Endpoint from = route.getEndpoint();
        if (from instanceof TimerEndpoint timer) {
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
        if (route.getEndpoint() instanceof TimerEndpoint timer) {
            return exchanges.get() < timer.getRepeatCount();
        }
        return route.getEndpoint() instanceof SedaEndpoint seda && seda.getCurrentQueueSize() > 0;
    }

    /** Polls if the route has polls left, and returns whether that may have made new work. */
    boolean poll(Route route) {
        if (!(route.getConsumer() instanceof ScheduledPollConsumer consumer)) {
            return false;
        }
        // Only a folder is sure to run dry: a query may give the same rows for ever.
        boolean folder = route.getEndpoint() instanceof GenericFileEndpoint<?>;
        if (!folder && consumer.getCounter() >= Math.max(1, consumer.getRepeatCount())) {
            return false;
        }
        long filesBefore = files.get();
        consumer.run();
        if (consumer.getErrorCounter() > 0) {
            throw new UsageException("could not poll " + route.getEndpoint().getEndpointBaseUri());
        }
        return !folder || files.get() > filesBefore;
    }
}
