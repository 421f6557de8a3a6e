package io.aggkit.camel;

import static org.awaitility.Awaitility.await;

import io.aggkit.testing.KafkaBroker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** A topic of sales in JSON on a real broker, which knows what its totals have to be. */
public final class SalesTopic {
    private static final int PARTITIONS = 3;

    private final KafkaBroker broker = KafkaBroker.shared();
    private final String name = broker.newTopic(PARTITIONS);
    private final Map<String, Long> totals = new TreeMap<>();
    private int sales;

    public SalesTopic() throws Exception {}

    /** Each amount is another power of two, so that a lost and a repeated sale cannot cancel out. */
    public void add(int count) throws Exception {
        Map<String, Object> settings = Map.of("bootstrap.servers", broker.bootstrapServers());
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            List<Future<?>> sent = new ArrayList<>();
            for (int end = sales + count; sales < end; sales++) {
                String region = sales % 2 == 0 ? "north" : "south";
                long amount = 1L << sales;
                totals.merge(region, amount, Long::sum);
                String json = "{\"region\": \"%s\", \"amount\": %d}".formatted(region, amount);
                sent.add(producer.send(new ProducerRecord<>(name, sales % PARTITIONS, region, json)));
            }
            for (Future<?> record : sent) {
                record.get();
            }
        }
    }

    Map<String, Long> totals() {
        return totals;
    }

    /** A consumer that commits often and reacts quickly, so that a test need not wait. */
    public String uri(String group) {
        return "kafka:" + name + "?brokers=" + broker.bootstrapServers() + "&groupId=" + name + group
                + "&autoOffsetReset=earliest&pollTimeoutMs=50&fetchWaitMaxMs=20&autoCommitIntervalMs=20";
    }

    /** Has a group that has stopped read from the start again. */
    void rewind(String group) throws Exception {
        Map<TopicPartition, OffsetAndMetadata> start = new HashMap<>();
        for (int partition = 0; partition < PARTITIONS; partition++) {
            start.put(new TopicPartition(name, partition), new OffsetAndMetadata(0));
        }
        await().ignoreExceptions()
                .until(() -> broker.admin()
                                .alterConsumerGroupOffsets(name + group, start)
                                .all()
                                .get()
                        == null);
    }

    /** How many records lie before the group's committed offsets. */
    public long committed(String group) throws Exception {
        return broker
                .admin()
                .listConsumerGroupOffsets(name + group)
                .partitionsToOffsetAndMetadata()
                .get()
                .values()
                .stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }
}
