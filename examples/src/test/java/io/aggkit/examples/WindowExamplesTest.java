package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.camel.AggkitComponent;
import io.aggkit.runner.AggkitCommand;
import io.aggkit.testing.ChildJvm;
import io.aggkit.testing.KafkaBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.LogManager;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class WindowExamplesTest {
    @TempDir
    Path folder;

    private String store() {
        return "camel.component.aggkit.dataDirectory=" + folder.resolve("store");
    }

    @Test
    void averagesTheReadingsOfATopic() throws Exception {
        // The broker would fill the build's log.
        LogManager.getLogManager().reset();
        KafkaBroker broker = KafkaBroker.shared();
        String topic = broker.newTopic(1);
        Map<String, Object> settings = Map.of("bootstrap.servers", broker.bootstrapServers());
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            for (String reading : List.of("10:00:10 10", "10:01:20 5", "10:00:50 20", "10:01:31 7", "10:00:55 90")) {
                String json = "{\"sensor\": \"hall\", \"taken\": \"2026-03-02T%sZ\", \"celsius\": %s}"
                        .formatted((Object[]) reading.split(" "));
                producer.send(new ProducerRecord<>(topic, json)).get();
            }
        }
        Path averages = folder.resolve("sensor-averages.jsonl");
        try (ChildJvm runner = ChildJvm.start(
                AggkitCommand.class,
                "run",
                "examples/sensor-averages.yaml",
                "-p",
                "topic=" + topic,
                "-p",
                "brokers=" + broker.bootstrapServers(),
                "-p",
                "out=" + folder,
                "-p",
                store())) {
            runner.awaitLine(line -> line.contains("late: ") && line.contains("90"));
            runner.awaitLine(line -> line.contains("\"mean\""));
        }
        assertThat(averages).hasContent("""
                {"sensor":"hall","window_start":"2026-03-02T10:00:00Z","window_end":"2026-03-02T10:01:00Z","mean":15.0,"readings":2}
                """);
    }

    @Test
    void raisesAnAlertOnceHoweverOftenItRuns() {
        for (int run = 0; run < 2; run++) {
            Outcome.ofExample("fraud-alert", "out=" + folder, store());
        }
        assertThat(folder.resolve("fraud-alert.jsonl")).hasContent("""
                {"card":"4111","window_start":"2026-03-02T09:01:11Z","window_end":"2026-03-02T09:06:11Z","shops":3,"total":2409.00}
                """);
    }

    @Test
    void cutsClicksIntoVisits() {
        Outcome.ofExample("visits", "out=" + folder);
        assertThat(folder.resolve("visits.csv")).hasContent("""
                visitor,window_start,window_end,clicks,landing,exit
                u17,2026-03-02T09:00:00Z,2026-03-02T10:15:00Z,3,home,basket
                u42,2026-03-02T09:02:00Z,2026-03-02T09:32:00Z,1,home,home
                u17,2026-03-02T13:10:00Z,2026-03-02T13:42:00Z,2,home,pay
                """);
    }

    @Test
    void sendsACustomerOnEachChangeAndLooksItUp() throws Exception {
        List<Object> changes = new CopyOnWriteArrayList<>();
        try (CamelContext camel = new DefaultCamelContext()) {
            camel.getComponent("aggkit", AggkitComponent.class).setDataDirectory(folder.toString());
            camel.addRoutes(new CustomerViewRoute());
            RouteBuilder.addRoutes(
                    camel,
                    routes -> routes.from("direct:changed")
                            .process(change -> changes.add(change.getMessage().getBody())));
            camel.start();
            ProducerTemplate sender = camel.createProducerTemplate();
            sender.sendBody("direct:accounts", "{\"id\": \"7\", \"company\": \"Hill Maps\"}");
            sender.sendBody("direct:addresses", "{\"id\": \"7\", \"city\": \"Graz\"}");
            sender.sendBody("direct:loyalty", "{\"id\": \"7\", \"tier\": \"gold\"}");
            Object whole = Map.of("id", "7", "company", "Hill Maps", "city", "Graz", "tier", "gold");
            assertThat(sender.requestBodyAndHeader("direct:customer", "", "id", 7))
                    .isEqualTo(List.of(whole));
            await().untilAsserted(() -> assertThat(changes).hasSize(3).endsWith(whole));
        }
    }
}
