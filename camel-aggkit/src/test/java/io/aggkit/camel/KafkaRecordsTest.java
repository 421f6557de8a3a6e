package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.live.LiveNames;
import io.aggkit.internal.store.TestStore;
import io.aggkit.testing.ChildJvm;
import io.aggkit.testing.KafkaBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a record is known by, and that camel-kafka's default settings lose none. */
final class KafkaRecordsTest extends LiveRoutes {
    private static final String TOTAL = "aggkit:group:sum?select=sum(v) as total&format=json&completionManual=true";

    private final KafkaBroker broker = KafkaBroker.shared();
    private final String topic = broker.newTopic(1);
    private final AtomicInteger done = new AtomicInteger();
    private final List<String> rejected = new CopyOnWriteArrayList<>();

    KafkaRecordsTest() throws Exception {}

    private String uri(String brokers, String group) {
        return "kafka:" + topic + "?autoOffsetReset=earliest&pollTimeoutMs=50&brokers=" + brokers
                + (group == null ? "" : "&groupId=" + topic + group);
    }

    private String uri(String group) {
        return uri(broker.bootstrapServers(), group);
    }

    private void produceAt(String brokers, String... values) {
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", brokers), new StringSerializer(), new StringSerializer())) {
            Stream.of(values).forEach(value -> producer.send(new ProducerRecord<>(topic, value)));
        }
    }

    private void produce(String... values) {
        produceAt(broker.bootstrapServers(), values);
    }

    private void read(String step, String... sources) throws Exception {
        start(dsl -> {
            for (String source : sources) {
                dsl.from(source)
                        .onCompletion()
                        .process(record -> done.incrementAndGet())
                        .end()
                        .to(step);
            }
            if (step.startsWith("aggkit:group")) {
                dsl.from("aggkit:group:sum").process(this::collect);
            }
            dsl.from("aggkit:rejected:sum")
                    .process(row -> rejected.add(row.getMessage().getHeader(AggkitHeaders.REASON) + " "
                            + row.getMessage().getBody()));
        });
    }

    private void awaitDone(int messages) {
        await().atMost(Duration.ofSeconds(25)).until(() -> done.get() >= messages);
    }

    private void assertTotal(long total) throws Exception {
        flush("sum");
        assertThat(results).containsExactly("{'total':" + total + "}");
    }

    @Test
    void twoClustersWithATopicOfOneNameBothCount() throws Exception {
        try (ChildJvm other =
                ChildJvm.start(List.of("-Djava.io.tmpdir=" + folder), KafkaEngineRoutesTest.Broker.class)) {
            other.awaitLine(line -> line.startsWith("127."));
            String address = other.lines().get(other.lines().size() - 1);
            produce("{\"v\":1}");
            produceAt(address, "{\"v\":1}");
            read(TOTAL, uri("a"), uri(address, "a"));
            awaitDone(2);
            assertTotal(2);
            stop();
        }
    }

    @Test
    void eachNamedGroupCountsAndOneThatCamelMakesUpIsTheSameAfterARestart() throws Exception {
        produce("{\"v\":1}");
        read(TOTAL, uri("a"), uri("b"), uri(null));
        awaitDone(3);
        read(TOTAL, uri("a"), uri("b"), uri(null));
        awaitDone(4);
        assertTotal(3);
    }

    @Test
    void aTopicThatIsMadeAgainHasNewRecords() throws Exception {
        produce("{\"v\":1}");
        read(TOTAL, uri(null));
        awaitDone(1);
        stop();
        broker.admin().deleteTopics(List.of(topic)).all().get();
        await().ignoreExceptions()
                .until(() -> broker.admin()
                                .createTopics(List.of(new NewTopic(topic, 1, (short) 1)))
                                .all()
                                .get()
                        == null);
        produce("{\"v\":1}");
        read(TOTAL, uri(null));
        awaitDone(2);
        assertTotal(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBadRecordIsKeptAndTheOthersCount(boolean batches) throws Exception {
        produce("{\"v\":1}", "{\"v\":\"many\"}", "{broken", "{\"v\":10}");
        read(TOTAL + "&batch=" + batches, uri("a") + "&maxPollRecords=4&batching=" + batches);
        awaitDone(batches ? 1 : 4);
        await().untilAsserted(
                        () -> assertThat(rejected).containsExactly("invalid {\"v\":\"many\"}", "invalid {broken"));
        assertTotal(11);
    }

    @Test
    void aRecordThatAStreamCannotTakeIsKept() throws Exception {
        produce("{broken", "{}");
        read("aggkit:stream:sum?id='1'&type='Sold'", uri("a"));
        awaitDone(2);
        await().untilAsserted(() -> assertThat(rejected).containsExactly("invalid {broken"));
    }

    @Test
    void aRecordWaitsForRoom() throws Exception {
        produce("{\"v\":1}", "{\"v\":2}");
        read(TOTAL + "&by=v&maxGroups=1", uri("a"));
        awaitDone(1);
        await().during(Duration.ofMillis(300)).until(() -> done.get() == 1);
        flush("sum");
        awaitDone(2);
        flush("sum");
        assertThat(results).containsExactly("{'v':1,'total':1}", "{'v':2,'total':2}");
        assertThat(rejected).isEmpty();
    }

    @Test
    void aStopByForceWhileTheStoreIsDownLosesNoRecord() throws Exception {
        TestStore store = new TestStore(folder.resolve("store").toString());
        String source = uri("a") + "&shutdownTimeout=300&autoCommitIntervalMs=20";
        read(TOTAL, source);
        store.refuseWrites();
        produce("{\"v\":1}", "{\"v\":10}");
        await().atMost(Duration.ofSeconds(20))
                .until(() -> routes.context().getInflightRepository().size() > 0);
        routes.context().getShutdownStrategy().setTimeout(1);
        stop();
        store.allowWrites();
        done.set(0);
        read(TOTAL, source);
        await().atMost(Duration.ofSeconds(20))
                .until(() -> LiveNames.of(ComponentServices.of(
                                        routes.context().getComponent("aggkit", AggkitComponent.class)))
                                .engineOf("sum")
                                .status()
                                .rowsIn()
                        == 2);
        assertTotal(11);
    }
}
