package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.value.Unavailable;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.component.kafka.DefaultKafkaClientFactory;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.apache.camel.util.ObjectHelper;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The identities of camel-kafka's records. It needs camel-kafka: {@link KafkaInputs} guards it. */
final class KafkaRecords {
    private static final int PATIENCE_MILLIS = 15_000;
    private static final long NANOS_BETWEEN_LOOKUPS = TimeUnit.SECONDS.toNanos(1);
    private static final Map<KafkaConfiguration, Map<String, Topic>> TOPICS =
            Collections.synchronizedMap(new WeakHashMap<>());

    /** By consumer and partition, the offset of the last record. A commit trails it, and may never come. */
    private static final Map<KafkaConfiguration, Map<String, Long>> CONSUMED =
            Collections.synchronizedMap(new WeakHashMap<>());

    private static final String OFFSET = headerNamed("OFFSET");
    private static final String TOPIC = headerNamed("TOPIC");
    private static final String PARTITION = headerNamed("PARTITION");

    private KafkaRecords() {}

    /** The names differ between versions of camel-kafka, and the compiler would copy those of ours. */
    private static String headerNamed(String constant) {
        return Objects.requireNonNull(ObjectHelper.lookupConstantFieldValue(KafkaConstants.class, constant));
    }

    static boolean skipsFailures(Endpoint from) {
        KafkaConfiguration options = ((KafkaEndpoint) from).getConfiguration();
        return !options.isBreakOnFirstError() || (options.isBatching() && !options.isAllowManualCommit());
    }

    /** Null unless the route names one: one that Camel makes up is another on the next start. */
    static @Nullable String groupOf(Endpoint from) {
        return ((KafkaEndpoint) from).getConfiguration().getGroupId();
    }

    /** Equal for endpoints that read the same records. */
    static String sourceOf(Endpoint from) {
        KafkaConfiguration options = ((KafkaEndpoint) from).getConfiguration();
        return options.getBrokers() + "/" + options.getTopic();
    }

    /** Null for a batch, whose records each have their own. */
    static @Nullable NaturalIdentity identityOf(Exchange exchange) {
        Message record = exchange.getMessage();
        if (!(record.getHeader(OFFSET) instanceof Long offset)
                || !(exchange.getFromEndpoint() instanceof KafkaEndpoint from)) {
            return null;
        }
        String topic = String.valueOf(record.getHeader(TOPIC));
        String partition = String.valueOf(record.getHeader(PARTITION));
        String plain = plainSource(topic, partition);
        CONSUMED.computeIfAbsent(from.getConfiguration(), first -> new ConcurrentHashMap<>())
                .put(plain, offset);
        Supplier<String> source = () -> plain + "@"
                + TOPICS.computeIfAbsent(from.getConfiguration(), first -> new ConcurrentHashMap<>())
                        .computeIfAbsent(topic, Topic::new)
                        .id(from, partition, offset);
        return new NaturalIdentity(source, offset, groupOf(from), plain, offset);
    }

    static String plainSource(String topic, Object partition) {
        return KafkaInputs.SOURCE_PREFIX + topic + ":" + partition;
    }

    /** The offset of the last record that has entered its route, or -1. */
    static long lastConsumed(KafkaConfiguration consumer, TopicPartition partition) {
        return CONSUMED.getOrDefault(consumer, Map.of())
                .getOrDefault(plainSource(partition.topic(), partition.partition()), -1L);
    }

    /** For a client of our own. Null if the endpoint has a factory of its own, which alone knows how to reach the brokers. */
    static @Nullable Properties clientSettings(KafkaEndpoint from) {
        if (from.getKafkaClientFactory().getClass() != DefaultKafkaClientFactory.class) {
            return null;
        }
        Properties settings = from.getConfiguration().createConsumerProperties();
        from.updateClassProperties(settings);
        settings.remove(AdminClientConfig.CLIENT_ID_CONFIG);
        settings.put(
                AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG,
                from.getKafkaClientFactory().getBrokers(from.getConfiguration()));
        settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, PATIENCE_MILLIS);
        settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, PATIENCE_MILLIS);
        return settings;
    }

    /** A topic's cluster and own id. A topic that is deleted and made again gives the same offsets to other records. */
    private static final class Topic {
        private final String name;
        private final Map<String, Long> lastOffsets = new HashMap<>();
        private @Nullable String id;
        private boolean wentBack;
        private long lookedUpAt;

        Topic(String name) {
            this.name = name;
        }

        synchronized String id(KafkaEndpoint from, String partition, long offset) {
            Long last = lastOffsets.put(partition, offset);
            wentBack |= last != null && offset <= last;
            if (id == null || (wentBack && System.nanoTime() - lookedUpAt > NANOS_BETWEEN_LOOKUPS)) {
                id = lookUp(from);
                wentBack = false;
                lookedUpAt = System.nanoTime();
            }
            return id;
        }

        private String lookUp(KafkaEndpoint from) {
            String brokers = from.getKafkaClientFactory().getBrokers(from.getConfiguration());
            Properties settings = clientSettings(from);
            if (settings == null) {
                return String.valueOf(brokers);
            }
            try (Admin admin = Admin.create(settings)) {
                TopicDescription topic = admin.describeTopics(List.of(name))
                        .allTopicNames()
                        .get()
                        .values()
                        .iterator()
                        .next();
                return admin.describeCluster().clusterId().get() + ":" + topic.topicId();
            } catch (ExecutionException | KafkaException | InterruptedException e) {
                if (e instanceof InterruptedException) {
                    Thread.currentThread().interrupt();
                }
                throw new Unavailable(
                        "Kafka at " + brokers + " does not tell the id of " + name + ": " + e.getMessage(), e);
            }
        }
    }
}
