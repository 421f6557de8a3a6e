package io.aggkit.internal.camel.lineage;

import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** What can be asked about camel-kafka whether or not it is on the classpath. */
public final class KafkaInputs {
    /** How the source of a record that is known by its offset begins. */
    public static final String SOURCE_PREFIX = "kafka:";

    private static final String ENDPOINT = "org.apache.camel.component.kafka.KafkaEndpoint";
    private static final ClassValue<Boolean> IS_KAFKA = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type.getName().equals(ENDPOINT) || (type.getSuperclass() != null && get(type.getSuperclass()));
        }
    };

    private KafkaInputs() {}

    public static boolean isKafka(@Nullable Endpoint endpoint) {
        return endpoint != null && IS_KAFKA.get(endpoint.getClass());
    }

    /** Unless told otherwise, camel-kafka commits past a record that failed. */
    public static boolean wouldLoseOnFailure(@Nullable Endpoint from) {
        return from != null && isKafka(from) && KafkaRecords.skipsFailures(from);
    }

    /** The exchange of a record in a batch, if the value is one that no route has had. */
    static @Nullable Exchange recordOf(@Nullable Object value) {
        return value instanceof Exchange record && isKafka(record.getFromEndpoint()) && Lineage.on(record) == null
                ? record
                : null;
    }
}
