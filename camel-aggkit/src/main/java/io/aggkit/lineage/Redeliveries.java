package io.aggkit.lineage;

import java.util.Objects;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.spi.ErrorHandlerRedeliveryCustomizer;
import org.apache.camel.spi.InternalProcessor;
import org.apache.camel.support.processor.DelegateAsyncProcessor;
import org.apache.camel.support.service.ServiceHelper;

/** Stands between an error handler and its step, and has each attempt begin where the first did. */
final class Redeliveries extends DelegateAsyncProcessor {
    private final Marker marker;

    private record Checkpoint(
            Trail trail, Counters.State counters, FormatOneTrail formatOne, Counters.State formatOneCounters)
            implements Runnable {
        void rewind(Exchange exchange) {
            trail.layOn(exchange).counters.rewind(counters);
            formatOne.layOn(exchange).counters.rewind(formatOneCounters);
        }

        /** There is nothing to take back. */
        @Override
        public void run() {}
    }

    private Redeliveries(Processor step, Marker marker) {
        super(step);
        this.marker = marker;
    }

    static void watch(InternalProcessor channel, ErrorHandlerRedeliveryCustomizer handler, int order) {
        Marker marker = new Marker(order, exchange -> {
            Trail trail = Trail.on(exchange);
            if (trail == null) {
                return null;
            }
            FormatOneTrail formatOne =
                    Objects.requireNonNullElseGet(FormatOneTrail.on(exchange), () -> FormatOneTrail.begin(exchange));
            return new Checkpoint(trail, trail.counters.state(), formatOne, formatOne.counters.state());
        });
        channel.addAdvice(marker);
        Redeliveries between = new Redeliveries(handler.getOutput(), marker);
        handler.changeOutput(between);
        if (ServiceHelper.isStarted(handler)) {
            between.start();
        }
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        if (marker.visitOf(exchange) instanceof Checkpoint checkpoint
                && exchange.getMessage().getHeader(Exchange.REDELIVERED) != null) {
            checkpoint.rewind(exchange);
        }
        return super.process(exchange, callback);
    }
}
