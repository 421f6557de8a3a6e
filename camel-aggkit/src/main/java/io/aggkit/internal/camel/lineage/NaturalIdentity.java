package io.aggkit.internal.camel.lineage;

import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * What a message is known by as it leaves its consumer. Stored identities depend on these texts.
 *
 * @param source names where it came from; asking may take a look-up, or the reading of a file
 * @param position its offset, where the source is a log
 * @param reader who read it, where that has a name
 * @param plainSource the source as format 1 named it, which is enough to tell inputs of one route apart
 */
public record NaturalIdentity(
        Supplier<String> source, long position, @Nullable String reader, String plainSource, long plainPosition) {
    private static final String PROPERTY = "CamelAggkitNaturalIdentity";

    /** Gives an exchange that a consumer of ours has made this identity. */
    public void giveTo(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(PROPERTY, new Given(this));
    }

    private record Given(NaturalIdentity identity) implements SafeCopyProperty {
        @Override
        public SafeCopyProperty safeCopy() {
            return this;
        }
    }

    /** Headers of Kafka and files count only on a message that such a consumer has just made. */
    static @Nullable NaturalIdentity ofConsumed(Exchange exchange, @Nullable FileAttempt file) {
        Given given = exchange.getExchangeExtension().getSafeCopyProperty(PROPERTY, Given.class);
        if (given != null) {
            return given.identity;
        }
        if (file != null) {
            return file.identity();
        }
        return KafkaInputs.isKafka(exchange.getFromEndpoint()) ? KafkaRecords.identityOf(exchange) : null;
    }
}
