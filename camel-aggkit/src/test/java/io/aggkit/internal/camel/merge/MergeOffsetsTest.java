package io.aggkit.internal.camel.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.camel.SalesTopic;
import io.aggkit.camel.StreamRig;
import io.aggkit.internal.event.CopyIds;
import io.aggkit.internal.event.EventStore;
import io.aggkit.internal.event.StoredEvents;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.store.Database;
import io.aggkit.testing.KafkaBroker;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class MergeOffsetsTest {
    @TempDir
    Path folder;

    private final List<String> attempts = new CopyOnWriteArrayList<>();

    @Test
    void aMarkWaitsAtARecordThatFailed() {
        try (Database database = Database.sqlite(folder)) {
            EventStore store = new StoredEvents(database, Clock.systemUTC());
            MergeOffsets offsets = new MergeOffsets(new CopyIds("m", "kafka://t"), () -> store);
            offsets.pass(at(0));
            offsets.holdAt(at(1));
            offsets.pass(at(2));
            assertThat(offsets.cover(at(0))).isTrue();
            assertThat(offsets.cover(at(1))).isFalse();
            offsets.pass(at(1));
            offsets.pass(at(2));
            assertThat(offsets.cover(at(2))).isTrue();
            assertThat(offsets.cover(at(3))).isFalse();
        }
    }

    private static Provenance at(long offset) {
        return Provenance.of("kafka:t:0", offset);
    }

    @Test
    void marksTakeThePlaceOfIdsThroughARetryADeadLetterAndARestart() throws Exception {
        SalesTopic topic = new SalesTopic();
        topic.add(9);
        try (StreamRig rig = new StreamRig(StreamRig.Kind.SQLITE, folder)) {
            start(rig, topic.uri("a"));
            await().until(() -> topic.committed("a") == 9);
            assertThat(rig.status("m").copied()).isEqualTo(8);
            assertThat(attempts).hasSize(10);
            assertThat(attempts.get(2)).isEqualTo(attempts.get(1));

            topic.add(3);
            await().until(() -> topic.committed("a") == 12);
            start(rig, topic.uri("b"));
            topic.add(3);
            await().until(() -> topic.committed("b") == 15);
            // The dead letter is among them, though it was never delivered under its id.
            assertThat(rig.status("m").duplicates()).isEqualTo(12);
            assertThat(attempts).hasSize(16);
            assertThat(Set.copyOf(attempts)).hasSize(15);
        }
    }

    @Test
    void aRetryDoesNotRepeatTheEarlierRowsOfARecord() throws Exception {
        KafkaBroker broker = KafkaBroker.shared();
        String topic = broker.newTopic(1);
        Map<String, Object> settings = Map.of("bootstrap.servers", broker.bootstrapServers());
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>(topic, "[{\"n\":1},{\"n\":2},{\"n\":3}]"))
                    .get();
        }
        try (StreamRig rig = new StreamRig(StreamRig.Kind.SQLITE, folder)) {
            start(rig, "kafka:" + topic + "?pollTimeoutMs=50&brokers=" + broker.bootstrapServers());
            await().until(() -> rig.status("m").copied() >= 3);
            assertThat(attempts).hasSize(4);
            assertThat(attempts.get(2)).isEqualTo(attempts.get(1));
        }
    }

    private void start(StreamRig rig, String source) throws Exception {
        rig.start(routes -> {
            routes.onException(IllegalArgumentException.class).handled(true).to("mock:dead");
            routes.from("direct:out").errorHandler(routes.noErrorHandler()).process(exchange -> {
                attempts.add(exchange.getMessage().getHeader(AggkitHeaders.MESSAGE_ID, String.class));
                if (attempts.size() == 2) {
                    throw new IllegalStateException("not yet");
                }
                if (attempts.size() == 5) {
                    throw new IllegalArgumentException("never");
                }
            });
            Aggkit.merge("m").from(source).format("json").to("direct:out", routes);
        });
    }
}
