package io.aggkit.internal.camel.live;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.lineage.StepEffects;
import io.aggkit.internal.camel.message.Deliveries;
import io.aggkit.internal.camel.message.ResultMessages;
import io.aggkit.internal.codec.StoredHeaders;
import io.aggkit.internal.live.ClosedBy;
import io.aggkit.internal.live.FinishedGroup;
import java.util.ArrayList;
import java.util.stream.Stream;
import org.apache.camel.Channel;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.ShutdownRunningTask;
import org.apache.camel.processor.errorhandler.RedeliveryErrorHandler;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.spi.ShutdownPrepared;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.service.ServiceSupport;

/** Sends each finished group through a route. */
public final class LiveConsumer extends DefaultConsumer implements ShutdownAware {
    private final LiveName name;
    private final LiveNames names;
    private final LastFlush lastFlush = new LastFlush();

    LiveConsumer(OperationEndpoint endpoint, Processor processor, LiveName name, LiveNames names) {
        super(endpoint, processor);
        this.name = name;
        this.names = names;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        name.attach(this);
        Route route = getRoute();
        if (route != null && equals(route.getConsumer())) {
            route.addService(lastFlush);
        }
    }

    /** Camel prepares a route's services after the inputs have stopped, and while queues such as seda still run. */
    private final class LastFlush extends ServiceSupport implements ShutdownPrepared {
        @Override
        public void prepareShutdown(boolean suspendOnly, boolean forced) {
            try {
                if (!forced && getEndpoint().getCamelContext().isStopping()) {
                    names.flushForStop();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    protected void doStop() throws Exception {
        name.detach(this);
        super.doStop();
    }

    /** Throws unless the route took the group, or its error handler handled the failure. */
    void deliver(String messageId, FinishedGroup group, Pipeline pipeline) throws Exception {
        Deliveries.sendNew(this, exchange -> fill(exchange, messageId, group, pipeline));
    }

    private void fill(Exchange exchange, String messageId, FinishedGroup group, Pipeline pipeline) {
        Message message = exchange.getMessage();
        if (group.headers() != null) {
            message.getHeaders().putAll(StoredHeaders.read(group.headers()));
            // These spoke of another body, or of another group.
            Stream.of(
                            Exchange.CONTENT_LENGTH,
                            AggkitHeaders.KEY,
                            AggkitHeaders.CLOSED_BY,
                            AggkitHeaders.REASON,
                            AggkitHeaders.PROBLEM)
                    .forEach(message::removeHeader);
        }
        if (!group.key().isEmpty()) {
            message.setHeader(
                    AggkitHeaders.KEY, group.key().size() == 1 ? group.key().get(0) : new ArrayList<>(group.key()));
        }
        message.setHeader(AggkitHeaders.SIZE, group.size());
        if (group.closedBy() != ClosedBy.OPEN) {
            message.setHeader(AggkitHeaders.CLOSED_BY, group.closedBy().toString());
        }
        message.setHeader(AggkitHeaders.MESSAGE_ID, messageId);
        try {
            if (group.fault() != null) {
                throw new AggkitException(group.fault());
            }
            ResultMessages.set(exchange, pipeline.bodyOf(group.row()), pipeline);
        } catch (RuntimeException e) {
            if (!handlesFaults()) {
                throw e;
            }
            message.setBody(group.row());
            exchange.setException(e);
            // A redelivery would clear the exception, and run the route on a row that is no result.
            exchange.getExchangeExtension().setRedeliveryExhausted(true);
        }
    }

    /** Any other error handler would run the route's first step on an exchange that has failed already. */
    private boolean handlesFaults() {
        Route route = getRoute();
        Processor step = route == null ? null : route.getProcessor();
        while (step != null && !(step instanceof Channel)) {
            step = StepEffects.childrenOf(step).stream().findFirst().orElse(null);
        }
        return route != null
                && step instanceof Channel first
                && first.getErrorHandler() instanceof RedeliveryErrorHandler handler
                && (handler.isDeadLetterChannel() || !route.getOnExceptions().isEmpty());
    }

    /** Senders that are still at work may be waiting for deliveries. */
    @Override
    public boolean deferShutdown(ShutdownRunningTask task) {
        return true;
    }

    @Override
    public int getPendingExchangesSize() {
        return 0;
    }

    /** The last flush comes before any deferred route has stopped. */
    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {
        if (!suspendOnly && getEndpoint().getCamelContext().isStopping()) {
            name.detach(this);
        }
    }
}
