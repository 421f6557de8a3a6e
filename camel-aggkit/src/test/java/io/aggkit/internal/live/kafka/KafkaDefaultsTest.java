package io.aggkit.internal.live.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.internal.input.Body;
import io.aggkit.testing.ChildJvm;
import io.aggkit.testing.KafkaBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The limits and expiries that ordinary use of a broker runs into, scaled down. */
@Timeout(120)
final class KafkaDefaultsTest {
    private static final String SUM = "group?by=k&select=sum(v) as v&completionManual=true";
    private static final Duration SOON = Duration.ofSeconds(40);

    private final KafkaBroker broker = KafkaBroker.shared();
    private final String name = "d" + UUID.randomUUID();
    private final Topics topics = new Topics(name);
    private final List<Object> delivered = new CopyOnWriteArrayList<>();

    KafkaDefaultsTest() throws Exception {}

    private KafkaEngine start(String definition) {
        KafkaEngine engine = Instance.start(broker.bootstrapServers(), name, definition);
        engine.attach((id, group) -> delivered.add(group.row()));
        return engine;
    }

    private static List<Map<String, Object>> keys(int count) {
        return IntStream.range(0, count)
                .mapToObj(key -> Map.<String, Object>of("k", key, "v", 1))
                .toList();
    }

    @Test
    void aBacklogForASlowRouteIsDeliveredOnceAlsoPastOneVerySlowGroup() {
        Map<String, Object> impatient =
                Map.of("max.poll.interval.ms", 600, "main.consumer.max.poll.interval.ms", 60_000);
        try (KafkaEngine engine = Instance.start(broker.bootstrapServers(), name, SUM + "&batch=true", impatient)) {
            engine.add(Body.of(keys(120))).await();
            engine.attach((id, group) -> {
                delivered.add(id);
                Thread.sleep(delivered.size() == 60 ? 1200 : 15);
                Thread.currentThread().interrupt();
            });
            engine.flush();
        }
        assertThat(delivered).hasSize(120).doesNotHaveDuplicates();
    }

    @Test
    void rowsCountOnceAfterTheirOffsetsHaveExpired() {
        try (KafkaEngine engine = start(SUM)) {
            engine.add(Body.of(Map.of("k", "a", "v", 1))).await();
            await().atMost(SOON).until(() -> engine.status().rowsIn() == 1);
        }
        await().atMost(SOON)
                .ignoreExceptions()
                .until(() -> broker.admin()
                                .deleteConsumerGroups(List.of(topics.application()))
                                .all()
                                .get()
                        == null);
        try (KafkaEngine engine = start(SUM)) {
            engine.flush();
        }
        assertThat(delivered).hasToString("[{k=a, v=1}]");
    }

    @Test
    void aLargeKeyAndLargePositionsBlockNothing() {
        String key = "k".repeat(600_000);
        try (KafkaEngine engine =
                start("group?by=k&partitionBy=k&select=count(lag(v, 8)) as n&completionManual=true")) {
            for (int row = 0; row < 10; row++) {
                engine.add(Body.of(Map.of("k", key, "v", "v".repeat(200_000)))).await();
            }
            engine.flush();
        }
        assertThat(delivered).singleElement().isEqualTo(Map.of("k", key, "n", 2L));
    }

    @Test
    void aListIsTakenAfterItsProducersHaveExpired(@TempDir Path folder) {
        try (ChildJvm own = ChildJvm.start(List.of("-Djava.io.tmpdir=" + folder), ForgetfulBroker.class)) {
            own.awaitLine(line -> line.startsWith("127."));
            String address = own.lines().get(own.lines().size() - 1);
            try (KafkaEngine engine = Instance.start(address, name, SUM + "&batch=true");
                    Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", address))) {
                engine.attach((id, group) -> delivered.add(((Map<?, ?>) group.row()).get("v")));
                for (int round = 0; round < 2; round++) {
                    engine.add(Body.of(keys(20))).await();
                    engine.add(Body.of(keys(20))).await();
                    engine.drain();
                    await().atMost(SOON)
                            .until(() -> admin.listTransactions().all().get().isEmpty());
                }
                engine.flush();
            }
        }
        assertThat(delivered).hasSize(20).allMatch(sum -> sum.toString().equals("4"));
    }

    static final class ForgetfulBroker {
        public static void main(String[] arguments) throws Exception {
            ChildJvm.endWithParent();
            System.out.println(KafkaBroker.start(Map.of(
                            "transactional.id.expiration.ms", "1000",
                            "transaction.remove.expired.transaction.cleanup.interval.ms", "200"))
                    .bootstrapServers());
            Thread.currentThread().join();
        }
    }

    @Test
    void anIdleNameWritesNothing() throws Exception {
        try (KafkaEngine engine = start(SUM + "&maxAge=1h");
                Cluster cluster = new Cluster(new KafkaSettings(broker.bootstrapServers(), 4, 1, Map.of()), topics)) {
            engine.add(Body.of(Map.of("k", "a", "v", 1))).await();
            await().atMost(SOON).until(() -> engine.status().openGroups() == 1);
            Thread.sleep(500);
            Map<TopicPartition, Long> before = cluster.ends("__transaction_state", 1);
            Thread.sleep(1500);
            assertThat(cluster.ends("__transaction_state", 1)).isEqualTo(before);
        }
    }

    @Test
    void rejectedRowsAreReadFromTheirTopicAsTheyWereSent() throws Exception {
        List<String> rejected = new ArrayList<>();
        try (KafkaEngine engine = start("group?by=k&select=max(v) as v&messageId=id&completionManual=true")) {
            for (Object[] row : new Object[][] {{1, 1}, {1, 1}, {1, 50}, {2, "word"}}) {
                engine.add(Body.of(new TreeMap<>(Map.of("id", row[0], "k", "a", "v", row[1]))))
                        .await();
            }
            engine.flush();
            await().atMost(SOON).pollInSameThread().until(() -> {
                engine.rejected()
                        .deliver(
                                row -> rejected.add(
                                        row.reason() + " " + row.content().body()),
                                () -> true);
                return rejected.size() == 2;
            });
            assertThat(engine.rejected().deliver(row -> rejected.add("again"), () -> true))
                    .isZero();
        }
        assertThat(rejected).containsExactly("conflict {id=1, k=a, v=50}", "invalid {id=2, k=a, v=word}");
        assertThat(delivered).hasToString("[{k=a, v=1}]");
    }
}
