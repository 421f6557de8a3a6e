package io.aggkit.internal.live.kafka;

import static java.util.Map.entry;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Where Kafka is, and how new topics are made. Users' settings override our defaults, but not our guarantees.
 *
 * @param replication -1 for the brokers' default
 * @param more further settings of Kafka's clients and of Streams; they may hold secrets
 */
public record KafkaSettings(String brokers, int partitions, int replication, Map<String, Object> more) {
    /** A rejected record of another topic may be as large as Kafka allows, and then gets a frame. */
    static final int MOST_BYTES_OF_REJECTED = 16 << 20;

    private static final int PATIENCE_MILLIS = 15_000;
    private static final String GLOBAL_HANDLER = "processing.exception.handler.global.enabled";

    Map<String, Object> admin() {
        return settings(
                StreamsConfig.ADMIN_CLIENT_PREFIX,
                Map.of(
                        AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                        PATIENCE_MILLIS,
                        AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG,
                        PATIENCE_MILLIS),
                Map.of());
    }

    Map<String, Object> producer() {
        return settings(
                StreamsConfig.PRODUCER_PREFIX,
                Map.ofEntries(
                        // A sender waits for its row, so lingering would only hold it up.
                        entry(ProducerConfig.LINGER_MS_CONFIG, 0),
                        entry(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, MOST_BYTES_OF_REJECTED),
                        entry(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10),
                        entry(ProducerConfig.MAX_BLOCK_MS_CONFIG, PATIENCE_MILLIS),
                        entry(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, PATIENCE_MILLIS),
                        entry(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 2 * PATIENCE_MILLIS),
                        entry(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 2 * PATIENCE_MILLIS)),
                Map.of(ProducerConfig.ACKS_CONFIG, "all", ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true));
    }

    Map<String, Object> consumer() {
        return settings(
                StreamsConfig.CONSUMER_PREFIX,
                Map.of(
                        ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                        PATIENCE_MILLIS,
                        ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                        100),
                Map.ofEntries(
                        entry(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false),
                        entry(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false),
                        entry(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest"),
                        entry(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed")));
    }

    Properties streams(Topics topics, Path stateDirectory) {
        Properties properties = new Properties();
        properties.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, replication);
        properties.put(StreamsConfig.STATE_DIR_CONFIG, stateDirectory.toString());
        // A partition of format 1 is migrated in one transaction.
        properties.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 2 * PATIENCE_MILLIS);
        // There is no global store, but Streams warns at each start unless this is set.
        properties.put(GLOBAL_HANDLER, true);
        properties.put(StreamsConfig.consumerPrefix(GLOBAL_HANDLER), true);
        properties.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, RocksMemory.class);
        properties.putAll(more);
        properties.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, brokers);
        properties.put(StreamsConfig.APPLICATION_ID_CONFIG, topics.application());
        properties.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);

        return properties;
    }

    private Map<String, Object> settings(String prefix, Map<String, Object> defaults, Map<String, Object> fixed) {
        Map<String, Object> settings = new HashMap<>(defaults);
        settings.putAll(more);
        more.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                settings.put(key.substring(prefix.length()), value);
            }
        });
        settings.putAll(fixed);
        settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, brokers);
        return settings;
    }

    @Override
    public String toString() {
        return "Kafka at " + brokers;
    }
}
