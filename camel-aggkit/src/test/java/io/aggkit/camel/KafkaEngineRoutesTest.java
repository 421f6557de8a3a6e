package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.internal.value.Unavailable;
import io.aggkit.testing.ChildJvm;
import io.aggkit.testing.KafkaBroker;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Routes with engine=kafka, on a real broker. */
@Timeout(120)
final class KafkaEngineRoutesTest {
    private static final String SUM = "engine=kafka&by=k&select=sum(v) as v&completionManual=true";

    private final String name = "r" + UUID.randomUUID();
    private final List<String> delivered = new CopyOnWriteArrayList<>();

    private CamelContext context(String brokers, String operation, String options) throws Exception {
        CamelContext context = new DefaultCamelContext();
        aggkit(context).setBrokers(brokers);
        aggkit(context).setPartitions(2);
        String uri = "aggkit:" + operation + ":" + name;
        RouteBuilder.addRoutes(context, routes -> {
            routes.from("direct:row").to(uri + "?" + options);
            routes.from("direct:rows").split(routes.body()).stopOnException().to("direct:row");
            routes.from(uri)
                    .process(group ->
                            delivered.add(String.valueOf(group.getMessage().getBody())));
        });
        return context;
    }

    private static AggkitComponent aggkit(CamelContext context) {
        return context.getComponent("aggkit", AggkitComponent.class);
    }

    private static ProducerTemplate start(CamelContext context) {
        context.start();
        return context.createProducerTemplate();
    }

    private static Map<String, Object> row(String key, Object value) {
        return Map.of("k", key, "v", value);
    }

    @Test
    void aStopKeepsGroupsOpenAndAFlushDeliversThem() throws Exception {
        String brokers = KafkaBroker.shared().bootstrapServers();
        try (CamelContext first = context(brokers, "group", SUM)) {
            ProducerTemplate sender = start(first);
            sender.sendBody("direct:rows", List.of(row("a", 1), row("b", 2), row("a", 3)));
            assertThatThrownBy(() -> sender.sendBody("direct:row", row("a", "many")))
                    .hasStackTraceContaining("many");
        }
        assertThat(delivered).isEmpty();
        try (CamelContext second = context(brokers, "group", SUM)) {
            ProducerTemplate sender = start(second);
            sender.sendBody("direct:row", row("b", 5));
            sender.sendBody("aggkit:flush:" + name, null);
            assertThat(delivered).containsExactlyInAnyOrder("{k=a, v=4}", "{k=b, v=7}");
            assertThat(aggkit(second).flushNext()).isFalse();
        }
    }

    @Test
    void finishingTheWorkOfDistinctDeliversItsRowsAndKeepsItsKeys() throws Exception {
        try (CamelContext context =
                context(KafkaBroker.shared().bootstrapServers(), "distinct", "engine=kafka&by=k&maxAge=1h")) {
            ProducerTemplate sender = start(context);
            for (int round = 0; round < 2; round++) {
                sender.sendBody("direct:row", row("a", round));
                assertThat(aggkit(context).flushNext()).isTrue();
                assertThat(aggkit(context).flushNext()).isFalse();
                assertThat(delivered).singleElement().asString().contains("v=0");
            }
        }
    }

    @Test
    void whatCannotWorkIsRefusedAtTheStart() throws Exception {
        try (CamelContext noBrokers = context("", "group", SUM);
                CamelContext sorted = context("", "group", SUM + "&sorted=true")) {
            assertThatThrownBy(noBrokers::start).hasStackTraceContaining("camel.component.aggkit.brokers");
            assertThatThrownBy(sorted::start).hasStackTraceContaining("depends on the order of all rows");
        }
    }

    @Test
    void aBrokerThatGoesAwayFailsTheSender(@TempDir Path folder) throws Exception {
        try (ChildJvm broker = ChildJvm.start(List.of("-Djava.io.tmpdir=" + folder), Broker.class)) {
            broker.awaitLine(line -> line.startsWith("127."));
            String address = broker.lines().get(broker.lines().size() - 1);
            try (CamelContext context = context(address, "group", SUM + "&deliveryTimeout=200ms")) {
                aggkit(context)
                        .setKafkaProperties(
                                Map.of("producer.request.timeout.ms", 2000, "producer.delivery.timeout.ms", 2100));
                ProducerTemplate sender = start(context);
                sender.sendBody("direct:row", row("a", 1));
                broker.kill();
                assertThatThrownBy(() -> sender.sendBody("direct:row", row("a", 2)))
                        .cause()
                        .isInstanceOf(Unavailable.class)
                        .hasMessageContaining("Kafka at " + address + " cannot be reached");
            }
        }
    }

    @Test
    void withoutKafkaTheLocalEngineWorksAndTheOtherNamesTheArtifact() {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.matches(".*kafka[^/\\\\]*\\.jar"))
                .collect(Collectors.joining(File.pathSeparator));
        try (ChildJvm child = ChildJvm.start(List.of("-cp", classPath), WithoutKafka.class)) {
            child.awaitExit();
            assertThat(child.lines())
                    .contains("{k=a, n=1}")
                    .anyMatch(line -> line.contains("needs org.apache.kafka:kafka-streams"));
        }
    }

    static final class Broker {
        public static void main(String[] arguments) throws Exception {
            ChildJvm.endWithParent();
            System.out.println(KafkaBroker.shared().bootstrapServers());
            Thread.currentThread().join();
        }
    }

    static final class WithoutKafka {
        public static void main(String[] arguments) throws Exception {
            for (String option : List.of("store=memory", "engine=kafka")) {
                try (CamelContext context = new DefaultCamelContext()) {
                    RouteBuilder.addRoutes(context, routes -> {
                        routes.from("direct:row").to("aggkit:group:g?by=k&select=count(*) as n&maxAge=1h&" + option);
                        routes.from("aggkit:group:g")
                                .process(group ->
                                        System.out.println(group.getMessage().getBody()));
                    });
                    context.start();
                    context.createProducerTemplate().sendBody("direct:row", Map.of("k", "a"));
                }
            }
        }
    }
}
