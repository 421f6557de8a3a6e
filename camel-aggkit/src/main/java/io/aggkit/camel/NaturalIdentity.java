package io.aggkit.camel;

import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.WrappedFile;
import org.jspecify.annotations.Nullable;

/**
 * What a message is known by as it leaves its consumer. Stored identities depend on these texts.
 *
 * @param position its offset, where the source is a log
 */
record NaturalIdentity(String source, long position) {
    /** How the source of a record that is known by its offset begins. */
    static final String KAFKA = "kafka:";

    private static final String KAFKA_ENDPOINT = "org.apache.camel.component.kafka.KafkaEndpoint";
    private static final String KAFKA_TOPIC = "CamelKafkaTopic";
    private static final String KAFKA_PARTITION = "CamelKafkaPartition";
    private static final String KAFKA_OFFSET = "CamelKafkaOffset";

    /** Headers of Kafka, streams and files count only on a message that such a consumer has just made. */
    static @Nullable NaturalIdentity ofConsumed(Exchange exchange) {
        Message message = exchange.getMessage();
        if (!message.hasHeaders()) {
            return null;
        }
        Endpoint from = exchange.getFromEndpoint();
        boolean kafka = isKafka(from);
        if (kafka && Sources.holdsMessages(message.getBody())) {
            return null;
        }
        NaturalIdentity declared = ofHeader(message);
        if (declared != null) {
            return declared;
        }
        if (kafka && message.getHeader(KAFKA_OFFSET) instanceof Long offset) {
            return new NaturalIdentity(
                    KAFKA + message.getHeader(KAFKA_TOPIC) + ":" + message.getHeader(KAFKA_PARTITION), offset);
        }
        if (from != null
                && from.getComponent() instanceof AggkitComponent
                && message.getHeader(AggkitHeaders.POSITION) instanceof Long position) {
            return new NaturalIdentity("stream:" + message.getHeader(AggkitHeaders.STREAM_NAME), position);
        }
        return message.getBody() instanceof WrappedFile<?> ? ofFile(message) : null;
    }

    static @Nullable NaturalIdentity ofHeader(Message message) {
        String id = message.hasHeaders() ? message.getHeader(AggkitHeaders.MESSAGE_ID, String.class) : null;
        return id == null || id.isBlank() ? null : new NaturalIdentity("id:" + id, 0);
    }

    static boolean isKafka(@Nullable Endpoint endpoint) {
        return endpoint != null && endpoint.getClass().getName().equals(KAFKA_ENDPOINT);
    }

    private static @Nullable NaturalIdentity ofFile(Message message) {
        Object path = message.getHeader("CamelFileAbsolutePath");
        Object time = message.getHeader(Exchange.FILE_LAST_MODIFIED);
        if (path == null || time == null) {
            return null;
        }
        Object size = message.getHeader(Exchange.FILE_LENGTH, 0L);
        return new NaturalIdentity(
                "file:" + size + ":" + time + ":" + message.getHeader("CamelFileHost", "") + ":" + path, 0);
    }
}
