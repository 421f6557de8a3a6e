package io.aggkit.internal.live.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.Exploring;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.value.Unavailable;
import io.aggkit.testing.ChildJvm;
import io.aggkit.testing.KafkaBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The engine on a real broker. */
@Timeout(180)
class ClusterTest {
    private static final String TOTALS = "group?by=k&select=count(*) as n, sum(v) as v";
    private static final String LIVE = TOTALS + "&completionManual=true";
    private static final Duration SOON = Duration.ofSeconds(60);

    private final String brokers = KafkaBroker.shared().bootstrapServers();
    private final String name = "t" + UUID.randomUUID();
    private final Map<String, FinishedGroup> delivered = new ConcurrentHashMap<>();
    private final List<Map<String, Object>> sent = new ArrayList<>();
    private final Random random = new Random(Exploring.seed(7));

    ClusterTest() throws Exception {}

    private Map<String, Object> newRow() {
        int key = random.nextInt(40);
        Map<String, Object> row = Map.of(
                "id", sent.size(), "k", random.nextBoolean() ? key : "" + key, "v", random.nextInt(1000) + ".25");
        sent.add(row);
        return row;
    }

    /** Each batch goes twice, as after a lost acknowledgement. */
    private void sendSome(LiveEngine engine) {
        List<Map<String, Object>> batch =
                Stream.generate(this::newRow).limit(50).toList();
        engine.add(Body.of(batch)).await();
        engine.add(Body.of(batch)).await();
    }

    private void sendUntil(LiveEngine engine, Callable<Boolean> done) {
        await().atMost(SOON).pollInSameThread().until(() -> {
            sendSome(engine);
            return done.call();
        });
    }

    private static Set<String> lines(Stream<?> rows) {
        return rows.map(String::valueOf).collect(Collectors.toSet());
    }

    @Test
    void totalsSurviveAStopAKillAndAJoin() {
        String definition = LIVE + "&batch=true&messageId=id";
        try (ChildJvm doomed = ChildJvm.start(Instance.class, brokers, name, definition);
                KafkaEngine first = Instance.start(brokers, name, definition)) {
            first.attach(delivered::put);
            try (KafkaEngine second = Instance.start(brokers, name, definition)) {
                sendUntil(
                        second,
                        () -> first.status().rowsIn() > 0
                                && second.status().rowsIn() > 0
                                && doomed.lines().contains("working"));
            }
            sendSome(first);
            doomed.kill();
            try (KafkaEngine joining = Instance.start(brokers, name, definition)) {
                joining.attach(delivered::put);
                sendUntil(first, () -> joining.status().rowsIn() > 0);
                joining.flush();
            }
        }
        List<?> whole = (List<?>)
                new Pipeline(Plan.of(Definition.parse(TOTALS)), null, Parallelism.of(1)).process(Body.of(sent));
        assertThat(delivered).hasSameSizeAs(whole);
        assertThat(lines(delivered.values().stream().map(FinishedGroup::row))).isEqualTo(lines(whole.stream()));
    }

    @Test
    void listsOfSeveralSendersKeepTheOrderOfEach() {
        List<String> keys = IntStream.range(0, 8).mapToObj(key -> "k" + key).toList();
        List<Integer> numbers = IntStream.range(0, 10).boxed().toList();
        int senders = 6;
        String definition = "group?by=sender, k&select=list(v) as v&batch=true&completionManual=true";
        try (KafkaEngine engine = Instance.start(brokers, name, definition)) {
            engine.attach(delivered::put);
            IntStream.range(0, senders)
                    .mapToObj(sender -> CompletableFuture.runAsync(
                            () -> numbers.forEach(v -> engine.add(Body.of(keys.stream()
                                            .map(k -> Map.of("sender", sender, "k", k, "v", v))
                                            .toList()))
                                    .await()),
                            work -> new Thread(work).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
            engine.flush();
        }
        assertThat(delivered.values())
                .hasSize(senders * keys.size())
                .allSatisfy(group -> assertThat(group.row()).asString().endsWith("v=" + numbers + "}"));
    }

    @Test
    void aListThatKafkaRefusesInPartDoesNotCount() {
        List<Map<String, Object>> rows = IntStream.range(0, 20)
                .mapToObj(key -> Map.<String, Object>of("k", key, "v", 1))
                .collect(Collectors.toCollection(ArrayList::new));
        List<Map<String, Object>> good = List.copyOf(rows);
        rows.add(Map.of("k", "x".repeat(2 << 20), "v", 1));
        try (KafkaEngine engine = Instance.start(brokers, name, LIVE + "&batch=true")) {
            engine.attach(delivered::put);
            assertThatThrownBy(() -> engine.add(Body.of(rows)).await()).hasMessageContaining("refuses");
            engine.add(Body.of(good)).await();
            engine.flush();
        }
        assertThat(delivered.values()).hasSameSizeAs(good).allMatch(group -> group.size() == 1);
    }

    @Test
    void aDeadlineFiresAfterAFailoverAndAFailedDeliveryKeepsItsId() {
        String definition = TOTALS + "&maxAge=3s";
        try (KafkaEngine first = Instance.start(brokers, name, definition)) {
            first.add(Body.of(Map.of("k", "a", "v", 1))).await();
            await().atMost(SOON).until(() -> first.status().rowsIn() == 1);
        }
        List<String> attempts = new CopyOnWriteArrayList<>();
        try (KafkaEngine second = Instance.start(brokers, name, definition)) {
            second.attach((id, group) -> {
                attempts.add(id + " " + group.row() + " " + group.closedBy());
                if (attempts.size() == 1) {
                    throw new IOException("down");
                }
            });
            await().atMost(SOON).until(() -> attempts.size() == 2);
            assertThat(second.status().rowsIn()).isZero();
        }
        assertThat(attempts.get(1)).isEqualTo(attempts.get(0)).endsWith("{k=a, n=1, v=1} age");
    }

    @Test
    void foreignRecordsAreSetAsideAndUsedRecordsAreDeleted() throws Exception {
        Topics topics = new Topics(name);
        KafkaSettings settings = new KafkaSettings(brokers, 4, 1, Map.of());
        try (KafkaEngine engine = Instance.start(brokers, name, LIVE);
                Sender stranger = new Sender(settings, topics);
                Cluster cluster = new Cluster(settings, topics)) {
            engine.attach(delivered::put);
            stranger.sendEach(List.of(
                    new ProducerRecord<>(topics.rows(), 0, null, "hello".getBytes(UTF_8)),
                    new ProducerRecord<>(topics.groups(), 0, null, "hello".getBytes(UTF_8))));
            engine.add(Body.of(Map.of("k", "a", "v", 1))).await();
            engine.flush();
            assertThat(delivered.values()).extracting(FinishedGroup::row).hasToString("[{k=a, n=1, v=1}]");
            assertThat(engine.status().rejected()).isEqualTo(2);
            assertThat(cluster.ends(topics.rejected(), 1).values()).allMatch(end -> end >= 2);

            cluster.trim();
            TopicPartition rows = new TopicPartition(topics.rows(), 0);
            var earliest = KafkaBroker.shared().admin().listOffsets(Map.of(rows, OffsetSpec.earliest()));
            assertThat(earliest.partitionResult(rows).get().offset())
                    .isEqualTo(cluster.ends(topics.rows(), 1).get(rows));
            assertThatThrownBy(() -> Instance.start(brokers, name, LIVE + "&where=v > 1"))
                    .hasMessageContainingAll("another definition", TOTALS);
        }
    }

    @Test
    void aBrokerThatCannotBeReachedGivesAClearErrorWithoutSecrets() throws IOException {
        int closedPort;
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closedPort = socket.getLocalPort();
        }
        LivePlan plan = LivePlan.of(Definition.parse(LIVE));
        Map<String, Object> more =
                Map.of("default.api.timeout.ms", 300, "request.timeout.ms", 300, "ssl.key.password", "hush");
        KafkaSettings settings = new KafkaSettings("127.0.0.1:" + closedPort, 1, 1, more);
        assertThatThrownBy(() -> new KafkaEngine(
                        name, plan, new Pipeline(plan.plan(), null, Parallelism.of(1)), settings, new StateCache(0)))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("Kafka at 127.0.0.1:" + closedPort + " cannot be reached")
                .hasMessageNotContaining("hush");
    }

    @Test
    void aMalformedLoginShowsNoPartOfItsPassword() {
        LivePlan plan = LivePlan.of(Definition.parse(LIVE));
        Map<String, Object> login = Map.of(
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required password=\"a\"hush\";");
        KafkaSettings settings = new KafkaSettings(brokers, 1, 1, login);
        assertThatThrownBy(() -> new KafkaEngine(
                        name, plan, new Pipeline(plan.plan(), null, Parallelism.of(1)), settings, new StateCache(0)))
                .hasMessageContaining("sasl.jaas.config is malformed")
                .hasMessageNotContaining("hush")
                .hasNoCause();
    }

    @Test
    void anOldAndANewDefinitionRunSideBySideAndOtherKeysComeAfterAFlush() {
        String sums = "group?by=k, j&select=sum(v) as s&completionManual=true";
        String changed = "group?by=j, k&select=count(*) as n, sum(v) as total&completionManual=true";
        String otherKeys = "group?by=j&select=sum(v) as s&completionManual=true";
        Consumer<LiveEngine> send = engine -> IntStream.range(0, 8)
                .forEach(k ->
                        engine.add(Body.of(Map.of("k", k, "j", "x", "v", 1))).await());
        try (KafkaEngine old = Instance.start(brokers, name, sums)) {
            send.accept(old);
            await().atMost(SOON).until(() -> old.status().rowsIn() == 8);
            assertThatThrownBy(() -> Instance.start(brokers, name, changed + "&having=n > 1"))
                    .hasMessageContaining("uses count()");
            try (KafkaEngine renewed = Instance.start(brokers, name, changed)) {
                renewed.attach(delivered::put);
                send.accept(renewed);
                send.accept(old);
                old.close();
                renewed.flush();
                assertThatThrownBy(() -> Instance.start(brokers, name, otherKeys))
                        .hasMessageContaining("stop all its instances");
            }
        }
        assertThat(lines(delivered.values().stream().map(FinishedGroup::row)))
                .isEqualTo(lines(IntStream.range(0, 8).mapToObj(k -> "{j=x, k=" + k + ", n=null, total=3}")));
        delivered.clear();
        try (KafkaEngine last = Instance.start(brokers, name, otherKeys)) {
            last.attach(delivered::put);
            send.accept(last);
            last.flush();
        }
        assertThat(delivered.values()).extracting(FinishedGroup::row).hasToString("[{j=x, s=8}]");
    }

    @Test
    void aFlushOfSeveralTransactionsReturnsWhenAllItsGroupsAreDelivered() {
        int groups = 150_000;
        AtomicInteger received = new AtomicInteger();
        LivePlan plan = LivePlan.of(Definition.parse(LIVE + "&batch=true"));
        KafkaSettings settings = new KafkaSettings(brokers, 1, 1, Map.of());
        try (KafkaEngine engine = new KafkaEngine(
                name, plan, new Pipeline(plan.plan(), null, Parallelism.of(1)), settings, new StateCache(1 << 20))) {
            engine.attach((id, group) -> received.incrementAndGet());
            engine.add(Body.of(IntStream.range(0, groups)
                            .mapToObj(k -> Map.of("k", k, "v", 1))
                            .toList()))
                    .await();
            engine.flush();
            assertThat(received).hasValue(groups);
        }
    }
}
