package io.aggkit.internal.camel.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.live.GroupKey;
import io.aggkit.internal.value.Values;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultProducer;
import org.jspecify.annotations.Nullable;

/** Adds a message to a live aggregation or flushes that, and leaves the message as it is; or puts open groups into it. */
final class LiveProducer extends DefaultProducer {
    private final LiveName name;
    private final OperationEndpoint endpoint;
    private final @Nullable KeyOption key;

    LiveProducer(OperationEndpoint endpoint, LiveName name) {
        super(endpoint);
        this.name = name;
        this.endpoint = endpoint;
        this.key = endpoint.getKey() == null ? null : new KeyOption(endpoint.getKey());
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        name.start();
        RunningAggregation running = name.running();
        if (running != null) {
            requireFit(running);
        }
    }

    private void requireFit(RunningAggregation running) {
        if (key != null) {
            key.requireFit(String.valueOf(endpoint.getName()), running.plan());
        }
        if (endpoint.getOperation().equals(OperationEndpoint.GET)
                && running.plan().passesFirstRow()) {
            throw new AggkitException(Values.quote(endpoint.getName())
                    + " passes each key's first row on, and keeps only the key. To keep the row too, add emit=change");
        }
    }

    @Override
    public void process(Exchange exchange) {
        RunningAggregation running = name.open();
        if (endpoint.takesRows()) {
            running.add(exchange);
            return;
        }
        requireFit(running);
        GroupKey named = key == null ? null : key.of(exchange.getMessage(), running.plan());
        if (endpoint.getOperation().equals(OperationEndpoint.FLUSH)) {
            running.flush(named);
        } else {
            exchange.getMessage().setBody(running.get(named));
        }
    }
}
