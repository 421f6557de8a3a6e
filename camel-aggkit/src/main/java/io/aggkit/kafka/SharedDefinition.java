package io.aggkit.kafka;

import io.aggkit.value.AggkitException;
import io.aggkit.value.Values;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** The first record of the definition topic, which all instances of a name have to agree with. */
final class SharedDefinition {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final int MOST_POLLS = 75;

    private SharedDefinition() {}

    /** Gives what keeps message ids apart from those of earlier topics of the same name. */
    static String agree(String definition, Topics topics, KafkaSettings settings, Sender sender) {
        TopicPartition only = new TopicPartition(topics.definition(), 0);
        try (KafkaConsumer<String, String> consumer =
                new KafkaConsumer<>(settings.consumer(), new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(only));
            if (consumer.endOffsets(List.of(only)).equals(consumer.beginningOffsets(List.of(only)))) {
                sender.send(List.of(new ProducerRecord<>(
                                topics.definition(), utf8(UUID.randomUUID().toString()), utf8(definition))))
                        .await();
            }
            for (int poll = 0; poll < MOST_POLLS; poll++) {
                List<ConsumerRecord<String, String>> records =
                        consumer.poll(POLL).records(only);
                if (!records.isEmpty()) {
                    return idOf(records.get(0), definition, topics);
                }
            }
        }
        throw new AggkitException(settings + " does not give the first record of " + topics.definition());
    }

    private static String idOf(ConsumerRecord<String, String> first, String definition, Topics topics) {
        if (!definition.equals(first.value())) {
            throw new AggkitException(
                    "The topics of " + Values.quote(topics.name()) + " belong to another definition: " + first.value()
                            + ". Give the new one another name; or flush the old one, stop it, and delete its topics and consumer groups");
        }
        return first.key();
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
