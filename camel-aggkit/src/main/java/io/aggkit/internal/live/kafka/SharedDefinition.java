package io.aggkit.internal.live.kafka;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Values;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * The topic of a name's definition. All instances have to agree with its first record. The later ones name the columns
 * that rows have had.
 *
 * @param id keeps the message ids of format 1 apart from those of earlier topics of the same name
 * @param beganInFormatOne whether the topics may hold identities of format 1
 */
record SharedDefinition(String id, boolean beganInFormatOne, List<String> columnsSeen) {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final int MOST_POLLS = 75;
    private static final String FORMAT_HEADER = "AggkitFormat";
    private static final String COLUMN = "column";

    /** Reads the topic, and writes its first record if it has none. */
    static SharedDefinition agree(String definition, Topics topics, KafkaSettings settings, Sender sender) {
        TopicPartition only = new TopicPartition(topics.definition(), 0);
        try (KafkaConsumer<String, String> consumer =
                new KafkaConsumer<>(settings.consumer(), new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(only));
            if (consumer.endOffsets(List.of(only)).equals(consumer.beginningOffsets(List.of(only)))) {
                Headers format = new RecordHeaders().add(FORMAT_HEADER, utf8("2"));
                sender.sendEach(List.of(new ProducerRecord<>(
                        topics.definition(), 0, utf8(UUID.randomUUID().toString()), utf8(definition), format)));
            }
            long end = consumer.endOffsets(List.of(only)).getOrDefault(only, 0L);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            for (int poll = 0; poll < MOST_POLLS; poll++) {
                records.addAll(consumer.poll(POLL).records(only));
                if (!records.isEmpty() && consumer.position(only) >= end) {
                    return of(records, definition, topics);
                }
            }
        }
        throw new AggkitException(settings + " does not give the first record of " + topics.definition());
    }

    private static SharedDefinition of(List<ConsumerRecord<String, String>> records, String definition, Topics topics) {
        ConsumerRecord<String, String> first = records.get(0);
        if (!definition.equals(first.value())) {
            throw new AggkitException(
                    "The topics of " + Values.quote(topics.name()) + " belong to another definition: " + first.value()
                            + ". Give the new one another name; or flush the old one, stop it, and delete its topics and consumer groups");
        }
        return new SharedDefinition(
                first.key(),
                first.headers().lastHeader(FORMAT_HEADER) == null,
                records.stream()
                        .filter(record -> COLUMN.equals(record.key()))
                        .map(ConsumerRecord::value)
                        .toList());
    }

    static void addColumns(Collection<String> columns, Topics topics, Sender sender) {
        sender.sendEach(columns.stream()
                .map(column -> new ProducerRecord<>(topics.definition(), 0, utf8(COLUMN), utf8(column)))
                .toList());
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
