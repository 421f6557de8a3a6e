package io.aggkit.camel;

import io.aggkit.live.FinishedGroup;
import io.aggkit.rows.Pipeline;
import io.aggkit.value.AggkitException;
import java.util.ArrayList;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.ShutdownRunningTask;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.support.DefaultConsumer;

/** Sends each finished group through a route. */
final class LiveConsumer extends DefaultConsumer implements ShutdownAware {
    private final LiveName name;
    private final LiveNames names;

    LiveConsumer(AggkitEndpoint endpoint, Processor processor, LiveName name, LiveNames names) {
        super(endpoint, processor);
        this.name = name;
        this.names = names;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        name.attach(this);
    }

    @Override
    protected void doStop() throws Exception {
        name.detach(this);
        super.doStop();
    }

    /** Throws unless the route took the group, or its error handler handled the failure. */
    void deliver(String messageId, FinishedGroup group, Pipeline pipeline) throws Exception {
        Exchange exchange = createExchange(false);
        try {
            fill(exchange, messageId, group, pipeline);
            Deliveries.send(this, exchange);
        } finally {
            releaseExchange(exchange, false);
        }
    }

    private static void fill(Exchange exchange, String messageId, FinishedGroup group, Pipeline pipeline) {
        Message message = exchange.getMessage();
        if (!group.key().isEmpty()) {
            message.setHeader(
                    AggkitHeaders.KEY, group.key().size() == 1 ? group.key().get(0) : new ArrayList<>(group.key()));
        }
        message.setHeader(AggkitHeaders.SIZE, group.size());
        message.setHeader(AggkitHeaders.CLOSED_BY, group.closedBy().toString());
        message.setHeader(AggkitHeaders.MESSAGE_ID, messageId);
        try {
            if (group.fault() != null) {
                throw new AggkitException(group.fault());
            }
            Results.set(exchange, pipeline.bodyOf(group.row()), pipeline);
        } catch (RuntimeException e) {
            message.setBody(group.row());
            exchange.setException(e);
            // A redelivery would clear the exception, and run the route on a row that is no result.
            exchange.getExchangeExtension().setRedeliveryExhausted(true);
        }
    }

    /** Senders that are still at work may be waiting for deliveries. */
    @Override
    public boolean deferShutdown(ShutdownRunningTask task) {
        return true;
    }

    /** Of Camel's calls during a stop, only this one comes after the inputs have stopped and while seda still runs. */
    @Override
    public int getPendingExchangesSize() {
        try {
            return !getEndpoint().getCamelContext().isStopping() || names.flushForStop() ? 0 : 1;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return 1;
        }
    }

    /** The last flush comes before any deferred route has stopped. */
    @Override
    public void prepareShutdown(boolean suspendOnly, boolean forced) {
        if (!suspendOnly && getEndpoint().getCamelContext().isStopping()) {
            name.detach(this);
        }
    }
}
