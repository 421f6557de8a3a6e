package io.aggkit.windows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import io.aggkit.internal.store.TestStore;
import io.aggkit.testing.KafkaBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows over a topic on a real broker, whose partitions are read one after the other. */
@Timeout(120)
final class KafkaReplayTest {
    private static final int MINUTES = 20;
    private static final int ROWS_PER_MINUTE = 30;

    @TempDir
    Path folder;

    private final KafkaBroker broker = KafkaBroker.shared();
    private final String topic = broker.newTopic(3);

    KafkaReplayTest() throws Exception {}

    /** In a transaction, whose mark no consumer commits past. */
    private void fill(int... partitions) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", broker.bootstrapServers(), "transactional.id", topic);
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            for (int partition : partitions) {
                for (int second = 0; second < 60 * MINUTES; second += 60 / ROWS_PER_MINUTE) {
                    String row = "{\"k\": \"a\", \"v\": 1, \"at\": \"%s\"}"
                            .formatted(Instant.parse("2024-05-01T10:00:00Z").plusSeconds(second));
                    producer.send(new ProducerRecord<>(topic, partition, "a", row));
                }
            }
            producer.commitTransaction();
        }
    }

    private String uri(String more) {
        return "aggkit:group:" + topic + "?format=json&by=k&select=sum(v) as v&eventTime=at&window=1m&grace=5s" + more;
    }

    private String source(String more) {
        return "kafka:" + topic + "?brokers=" + broker.bootstrapServers()
                + "&autoOffsetReset=earliest&pollTimeoutMs=50&fetchWaitMaxMs=20" + more;
    }

    private static String[] windows(int count, int partitions) {
        return Collections.nCopies(count, ROWS_PER_MINUTE * partitions + " window")
                .toArray(String[]::new);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "&groupId=one                                   | &store=durable",
                "&groupId=three                                 | &engine=kafka"
            })
    void aReplayGivesTheWindowsOfItsTime(String consumer, String options) throws Exception {
        fill(0, 1, 2);
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start(uri(options), routes -> routes.from(source(consumer)).to(uri(options)));
            run.awaitSent(windows(MINUTES - 1, 3));
            assertThat(run.rejected).isEmpty();
        }
    }

    @Test
    void aBatchThatTakesLongIsNoInputOfItsOwn() throws Exception {
        fill(0, 1, 2);
        Aggkit<Object> slow = Aggkit.parse(uri("&batch=true").replace("aggkit:group:" + topic, "group"))
                .where(row -> {
                    LockSupport.parkNanos(300_000);
                    return true;
                });
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start(
                    uri(""),
                    routes -> routes.from(source("&batching=true&maxPollRecords=100"))
                            .to(slow.live(routes.getContext(), topic)));
            run.awaitSent(windows(MINUTES - 1, 3));
        }
    }

    @Test
    void aPartitionWithUnreadRecordsIsNotQuietAndOneWithoutIs() throws Exception {
        fill(0);
        CountDownLatch goesOn = new CountDownLatch(1);
        AtomicInteger records = new AtomicInteger();
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start(
                    uri(""),
                    routes -> routes.from(source("&groupId=slow&autoCommitEnable=false&allowManualCommit=true"))
                            .process(record -> {
                                if (records.incrementAndGet() == MINUTES * ROWS_PER_MINUTE + 1) {
                                    goesOn.await();
                                }
                            })
                            .to(uri("")));
            try {
                // A consumer may take turns between partitions, so the second is filled once the first is read.
                await().atMost(Duration.ofSeconds(30)).until(() -> records.get() == MINUTES * ROWS_PER_MINUTE);
                fill(1);
                await().atMost(Duration.ofSeconds(30)).until(() -> records.get() > MINUTES * ROWS_PER_MINUTE);
                run.pass(Duration.ofHours(1));
                run.pass(Duration.ofHours(1));
                assertThat(run.open()).hasSize(MINUTES);
            } finally {
                goesOn.countDown();
            }
            await().atMost(Duration.ofSeconds(30)).until(() -> {
                run.pass(Duration.ofMinutes(1));
                return run.open().isEmpty();
            });
            run.awaitSent(windows(MINUTES, 2));
            assertThat(run.rejected).isEmpty();
        }
    }

    @Test
    void recordsThatTheRouteLeavesOutHoldNoWindowOpen() throws Exception {
        String uri = uri("&idleTimeout=2s");
        fill(0);
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder));
                var producer = new KafkaProducer<>(
                        Map.<String, Object>of("bootstrap.servers", broker.bootstrapServers()),
                        new StringSerializer(),
                        new StringSerializer())) {
            run.start(
                    uri,
                    routes -> routes.from(source("&groupId=never&autoCommitEnable=false"))
                            .filter(routes.body().isNotEqualTo("other"))
                            .to(uri));
            await().atMost(Duration.ofSeconds(30))
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> {
                        IntStream.range(0, 30)
                                .forEach(n -> producer.send(new ProducerRecord<>(topic, n % 2, "b", "other")));
                        run.clock.advance(Duration.ofMillis(200));
                        return run.out.size() == MINUTES;
                    });
            run.awaitSent(windows(MINUTES, 1));
        }
    }

    @Test
    void twoRoutesOnOneTopicEachGetAllOfALongBatch() throws Exception {
        fill(0, 1, 2);
        String uri = uri("&batch=true");
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start(
                    uri,
                    routes -> List.of("first", "second")
                            .forEach(group -> routes.from(
                                            source("&batching=true&maxPollRecords=100&groupId=" + topic + group))
                                    .to(uri)));
            run.awaitSent(windows(MINUTES - 1, 6));
            assertThat(run.rejected).isEmpty();
        }
    }

    @Test
    void aBurstAfterAQuietTimeIsWholeAndOnKafkaItsLastWindowCloses() throws Exception {
        String uri = uri("&engine=kafka&idleTimeout=300ms")
                .replace(
                        "window=1m&grace=5s",
                        "window=2s&grace=0&where=minute(at) = 19 or second(at) = 0 and minute(at) = 0");
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start(uri, routes -> routes.from(source("&groupId=burst")).to(uri));
            assertThat(run.open()).isEmpty();
            fill(0, 1);
            run.awaitSent(Collections.nCopies(1 + ROWS_PER_MINUTE, "2 window").toArray(String[]::new));
            assertThat(run.rejected).isEmpty();
        }
    }
}
