package io.aggkit.camel;

import io.aggkit.live.Backoff;
import io.aggkit.value.Unavailable;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.StreamCache;
import org.apache.camel.spi.PropertyConfigurerGetter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Unless told otherwise, camel-kafka commits past a record that failed. Such a record waits out an outage here. */
final class KafkaInputs {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaInputs.class);

    private KafkaInputs() {}

    static boolean wouldLoseOnFailure(@Nullable Endpoint from) {
        return from != null
                && NaturalIdentity.isKafka(from)
                && (!isSet(from, "breakOnFirstError")
                        || (isSet(from, "batching") && !isSet(from, "allowManualCommit")));
    }

    private static boolean isSet(Endpoint kafka, String option) {
        var component = kafka.getComponent();
        return component != null
                && component.getEndpointPropertyConfigurer() instanceof PropertyConfigurerGetter options
                && Boolean.TRUE.equals(options.getOptionValue(kafka, option, false));
    }

    /** Repeats a send for as long as it is only its store or its consumer that fails. */
    static void insist(Exchange exchange, Runnable send, BooleanSupplier goesOn) {
        Object body = exchange.getMessage().getBody();
        boolean readOnce =
                !(body instanceof StreamCache) && (body instanceof AutoCloseable || body instanceof Iterator);
        for (Backoff backoff = new Backoff(); ; ) {
            try {
                send.run();
                return;
            } catch (Unavailable e) {
                if (readOnce || !goesOn.getAsBoolean() || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                long pause = backoff.next();
                LOG.warn("A record from Kafka waits, and is tried again in {} ms: {}", pause, e.getMessage());
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
            }
        }
    }
}
