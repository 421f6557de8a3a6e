package io.aggkit.camel;

import io.aggkit.rows.Pipeline;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultProducer;

/** Replaces a whole body by its result. */
final class AggkitProducer extends DefaultProducer {
    private final Pipeline pipeline;

    AggkitProducer(AggkitEndpoint endpoint, Pipeline pipeline) {
        super(endpoint);
        this.pipeline = pipeline;
    }

    @Override
    public void process(Exchange exchange) {
        Results.replaceBody(exchange, pipeline);
    }
}
