package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.KafkaConsumer;
import org.apache.camel.component.kafka.consumer.KafkaManualCommit;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Live aggregation behind camel-kafka, with the settings that the manual gives. */
final class KafkaInputTest {
    private static final String MANUAL_COMMIT = "&allowManualCommit=true";
    private static final String SALES =
            "aggkit:group:sales?by=region&select=sum(amount) as total&format=json&completionManual=true";
    private static final String REFUSE_WRITES =
            "create trigger refuse before insert on aggkit_blocks begin select raise(abort, 'disk full'); end";

    enum Reading {
        SINGLE,
        BATCH,
        SPLIT_BATCH;

        String safeSettings() {
            return "&breakOnFirstError=true" + (this == SINGLE ? "" : MANUAL_COMMIT);
        }
    }

    @TempDir
    Path folder;

    private final SalesTopic topic = new SalesTopic();
    private final Map<String, Long> totals = new ConcurrentHashMap<>();
    private final AtomicInteger attempts = new AtomicInteger();

    KafkaInputTest() throws Exception {}

    @ParameterizedTest
    @EnumSource
    void noOffsetIsCommittedWhileTheStoreStallsOrFails(Reading reading) throws Exception {
        try (CamelContext camel = start(reading, "a", reading.safeSettings());
                Connection store = store();
                Statement sql = store.createStatement()) {
            topic.add(6);
            awaitCommitted("a", 6);

            sql.execute("begin immediate");
            sql.execute(REFUSE_WRITES);
            int before = attempts.get();
            topic.add(12);
            soon().until(() -> attempts.get() > before);
            soon().during(Duration.ofMillis(200)).until(() -> topic.committed("a") == 6);

            sql.execute("commit");
            soon().until(() -> attempts.get() > before + 1);
            assertThat(topic.committed("a")).isEqualTo(6);

            sql.execute("drop trigger refuse");
            awaitCommitted("a", 18);
            assertThat(flush(camel)).isEqualTo(topic.totals());
        }
    }

    @ParameterizedTest
    @EnumSource
    void recordsReadAgainAfterARestartCountOnceHoweverBatchesAreCut(Reading reading) throws Exception {
        topic.add(20);
        try (CamelContext camel = start(reading, "a", reading.safeSettings() + "&maxPollRecords=7")) {
            awaitCommitted("a", 20);
            assertThat(flush(camel)).isEqualTo(topic.totals());
            topic.add(10);
            awaitCommitted("a", 30);
        }
        topic.add(10);
        // The group reads from the start: records of closed groups, of open ones, and new ones.
        topic.rewind("a");
        try (CamelContext camel = start(reading, "a", reading.safeSettings() + "&maxPollRecords=4")) {
            awaitCommitted("a", 40);
            assertThat(flush(camel)).isEqualTo(topic.totals());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStopInTheMiddleOfAPollSkipsNoRecord(Reading reading) throws Exception {
        try (CamelContext camel = start(reading, "a", reading.safeSettings() + "&maxPollRecords=8");
                Connection store = store();
                Statement sql = store.createStatement()) {
            sql.execute("begin immediate");
            topic.add(20);
            soon().until(() -> attempts.get() > 0);
            var consumer = (KafkaConsumer) camel.getRoute("input").getConsumer();
            var stopped = CompletableFuture.runAsync(consumer::stop);
            soon().until(consumer::isStopping);
            sql.execute("rollback");
            stopped.get();
        }
        try (CamelContext camel = start(reading, "a", reading.safeSettings())) {
            awaitCommitted("a", 20);
            assertThat(flush(camel)).isEqualTo(topic.totals());
        }
    }

    @Test
    void aRecordIsTheSameAloneInABatchAndSplitFromOne() throws Exception {
        for (Reading reading : Reading.values()) {
            topic.add(5);
            topic.rewind("a");
            try (CamelContext camel = start(reading, "a", reading.safeSettings())) {
                awaitCommitted("a", 5 * (reading.ordinal() + 1));
                assertThat(flush(camel)).as(reading.name()).isEqualTo(topic.totals());
            }
        }
    }

    /** With these settings camel-kafka would commit past a record that failed. */
    @ParameterizedTest
    @CsvSource({"SINGLE, false", "BATCH, true", "SPLIT_BATCH, false"})
    void withAutomaticCommitsRecordsWaitForTheStore(Reading reading, boolean breakOnFirstError) throws Exception {
        try (CamelContext camel = start(reading, "a", "&breakOnFirstError=" + breakOnFirstError);
                Connection store = store();
                Statement sql = store.createStatement()) {
            sql.execute(REFUSE_WRITES);
            topic.add(6);
            soon().until(() -> attempts.get() > 0);
            soon().during(Duration.ofMillis(500)).until(() -> topic.committed("a") <= 0);
            sql.execute("drop trigger refuse");
            awaitCommitted("a", 6);
            assertThat(flush(camel)).isEqualTo(topic.totals());
        }
    }

    @ParameterizedTest
    @EnumSource
    void withAutomaticCommitsAStopByForceSkipsNoRecordThatWaits(Reading reading) throws Exception {
        try (CamelContext camel = start(reading, "a", "&shutdownTimeout=200");
                Connection store = store();
                Statement sql = store.createStatement()) {
            sql.execute(REFUSE_WRITES);
            topic.add(6);
            soon().until(() -> attempts.get() > 0);
            camel.getShutdownStrategy().setTimeUnit(TimeUnit.MILLISECONDS);
            camel.getShutdownStrategy().setTimeout(200);
        }

        soon().during(Duration.ofSeconds(1)).until(() -> topic.committed("a") <= 0);
    }

    private CamelContext start(Reading reading, String group, String settings) throws Exception {
        CamelContext camel = new DefaultCamelContext();
        camel.getComponent("aggkit", AggkitComponent.class).setDataDirectory(folder.toString());
        RouteBuilder.addRoutes(camel, routes -> {
            RouteDefinition input = routes.from(
                            topic.uri(group) + settings + "&batching=" + (reading != Reading.SINGLE))
                    .routeId("input")
                    .process(exchange -> attempts.incrementAndGet());
            switch (reading) {
                case SINGLE -> input.to(SALES);
                case BATCH -> input.to(SALES + "&batch=true");
                case SPLIT_BATCH -> input.split(routes.body()).to(SALES).end();
            }
            if (settings.contains(MANUAL_COMMIT)) {
                input.process(KafkaInputTest::commitBatch);
            }
            routes.from("aggkit:group:sales").process(exchange -> {
                Map<?, ?> row = exchange.getMessage().getBody(Map.class);
                totals.merge((String) row.get("region"), ((Number) row.get("total")).longValue(), Long::sum);
            });
        });
        camel.start();
        return camel;
    }

    private static void commit(Exchange record) {
        record.getMessage()
                .getHeader(KafkaConstants.MANUAL_COMMIT, KafkaManualCommit.class)
                .commit();
    }

    private static void commitBatch(Exchange batch) {
        Map<Object, Exchange> lastOfPartition = new HashMap<>();
        for (Object element : batch.getMessage().getBody(List.class)) {
            Exchange record = (Exchange) element;
            lastOfPartition.put(record.getMessage().getHeader(KafkaConstants.PARTITION), record);
        }
        lastOfPartition.values().forEach(KafkaInputTest::commit);
    }

    /** The totals of all groups delivered so far. */
    private Map<String, Long> flush(CamelContext camel) throws Exception {
        try (var template = camel.createProducerTemplate()) {
            template.sendBody("aggkit:flush:sales", "");
        }
        return totals;
    }

    private Connection store() throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("aggkit.db"));
    }

    private void awaitCommitted(String group, long records) {
        soon().untilAsserted(() -> assertThat(topic.committed(group)).isEqualTo(records));
    }

    private static ConditionFactory soon() {
        return await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofSeconds(30));
    }
}
