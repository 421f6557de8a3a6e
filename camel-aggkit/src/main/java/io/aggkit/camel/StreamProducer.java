package io.aggkit.camel;

import io.aggkit.stream.NewEvent;
import java.io.InputStream;
import java.io.Reader;
import java.util.List;
import java.util.UUID;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultProducer;

/** Writes a message as an event, and returns when it is committed. */
final class StreamProducer extends DefaultProducer {
    private final StreamEndpoint endpoint;

    StreamProducer(StreamEndpoint endpoint) {
        super(endpoint);
        this.endpoint = endpoint;
    }

    @Override
    public void process(Exchange exchange) throws InvalidPayloadException {
        Message message = exchange.getMessage();
        String data = EventMessages.data(message);
        if (message.getBody() instanceof InputStream || message.getBody() instanceof Reader) {
            message.setBody(data);
        }
        NewEvent event = new NewEvent(
                UUID.randomUUID(),
                endpoint.streamOf(message),
                endpoint.typeOf(message),
                data,
                EventMessages.metadata(message),
                message.getHeader(AggkitHeaders.EXPECTED_VERSION, Long.class));
        long position = endpoint.store().write(List.of(event), null);
        // The expectation was about this write, not about a later one.
        message.removeHeader(AggkitHeaders.EXPECTED_VERSION);
        message.setHeader(AggkitHeaders.STREAM_NAME, event.stream());
        message.setHeader(AggkitHeaders.POSITION, position);
    }
}
