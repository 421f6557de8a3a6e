package io.aggkit.internal.camel.live;

import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultProducer;

/** Adds a message to a live aggregation, or flushes it. The message stays as it is. */
final class LiveProducer extends DefaultProducer {
    private final LiveName name;
    private final boolean flushes;

    LiveProducer(OperationEndpoint endpoint, LiveName name, boolean flushes) {
        super(endpoint);
        this.name = name;
        this.flushes = flushes;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        name.start();
    }

    @Override
    public void process(Exchange exchange) {
        if (flushes) {
            name.open().flush();
        } else {
            name.open().add(exchange);
        }
    }
}
