package io.aggkit.faults;

import io.aggkit.Aggkit;
import io.aggkit.camel.AggkitComponent;
import io.aggkit.testing.KafkaBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The routes whose history {@code routes-format-1.sql} and {@code topics-format-1.txt} hold. {@link #main} wrote both, on
 * 0.1.0. None of the three may change.
 */
final class FormatOneRoutes implements AutoCloseable {
    static final String ON_KAFKA = "format-one";
    static final String SALES = "format-one-sales";
    static final int ROUNDS = 4;
    private static final String COUNT = "by=way&select=count(*) as n&completionManual=true&idRetention=36500d";

    final List<String> delivered = new CopyOnWriteArrayList<>();
    final AtomicInteger merged = new AtomicInteger();
    final AtomicInteger arrived = new AtomicInteger();
    final CamelContext camel = new DefaultCamelContext();
    private final ProducerTemplate sender = camel.createProducerTemplate();

    FormatOneRoutes(String store, String kafkaGroup) throws Exception {
        String brokers = KafkaBroker.shared().bootstrapServers();
        AggkitComponent component = camel.getComponent("aggkit", AggkitComponent.class);
        component.setDataDirectory(store);
        component.setBrokers(brokers);
        component.setPartitions(2);
        String sales = "kafka:" + SALES + "?autoOffsetReset=earliest&pollTimeoutMs=50&brokers=" + brokers + "&groupId="
                + kafkaGroup;
        RouteBuilder.addRoutes(camel, dsl -> {
            dsl.from("direct:count")
                    .setBody(row -> Map.of(
                            "way",
                            row.getMessage().getHeader("way"),
                            "value",
                            row.getMessage().getHeader("value", "")))
                    .to("aggkit:group:local?" + COUNT + "&where=value is null or value <> 'none'")
                    .to("aggkit:group:" + ON_KAFKA + "?engine=kafka&" + COUNT)
                    .process(row -> arrived.incrementAndGet());
            dsl.from("direct:plain").to("direct:count").to("direct:count");
            dsl.from("direct:splits")
                    .split(dsl.body())
                    .split(dsl.constant("a,b"))
                    .to("direct:count");
            dsl.from("direct:multicast").multicast().to("direct:count", "direct:count");
            dsl.from("direct:enrich").enrich("direct:count").to("direct:count");
            dsl.from("direct:queue").to("seda:queue?waitForTaskToComplete=Always");
            dsl.from("seda:queue?pollTimeout=20").to("direct:count");
            dsl.from("direct:file").split(dsl.constant("a,b")).to("direct:count");
            dsl.from(sales).setHeader("way", dsl.constant("kafka")).to("direct:count");
            dsl.from("aggkit:stream:sale?consumerId=" + kafkaGroup)
                    .setHeader("way", dsl.constant("stream"))
                    .to("direct:count");
            dsl.from("direct:named").to("aggkit:group:named?batch=true&messageId=id&" + COUNT);
            Aggkit.merge("m").from("direct:a", sales + "-merge").to("direct:merged", dsl);
            Aggkit.merge("s").from("direct:b").messageId("id").to("aggkit:stream:sale?id='1'&type='Sold'", dsl);
            dsl.from("direct:merged").process(copy -> merged.incrementAndGet());
            for (String name : List.of("local", "named", ON_KAFKA)) {
                dsl.from("aggkit:group:" + name)
                        .process(group ->
                                delivered.add(name + " " + group.getMessage().getBody()));
            }
        });
        camel.start();
    }

    /** It makes 17 rows arrive, with the record that {@link #addSales} adds for it. */
    void send(int round, String value) {
        for (String way : List.of("plain", "splits", "multicast", "enrich", "queue")) {
            sender.sendBodyAndHeaders(
                    "direct:" + way, List.of(1, 2), Map.of("way", way, "value", value, "AggkitMessageId", way + round));
        }
        sender.sendBodyAndHeaders(
                "direct:plain", "", Map.of("way", "plain", "value", "none", "AggkitMessageId", "other" + round));
        sender.sendBodyAndHeaders(
                "direct:file",
                new GenericFile<>(),
                Map.of(
                        "way",
                        "file",
                        "value",
                        value,
                        "CamelFileAbsolutePath",
                        "/in/" + round,
                        Exchange.FILE_LAST_MODIFIED,
                        1L));
        sender.sendBody("direct:named", List.of(Map.of("id", round, "way", "a"), Map.of("id", round, "way", "b")));
        sender.sendBodyAndHeader("direct:a", value, "AggkitMessageId", "a" + round);
        sender.sendBody("direct:b", Map.of("id", round, "value", value));
    }

    static void addSales(int from, int to) {
        try (var producer = producer()) {
            IntStream.range(from, to)
                    .forEach(sale -> producer.send(new ProducerRecord<>(SALES, 0, null, new byte[] {(byte) sale})));
        }
    }

    static KafkaProducer<byte[], byte[]> producer() {
        try {
            return new KafkaProducer<>(
                    Map.of("bootstrap.servers", KafkaBroker.shared().bootstrapServers()),
                    new ByteArraySerializer(),
                    new ByteArraySerializer());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void flush() {
        List.of("local", "named", ON_KAFKA).forEach(name -> sender.sendBody("aggkit:flush:" + name, ""));
    }

    @Override
    public void close() {
        camel.stop();
    }

    /** Takes an empty folder to work in, and the folder to write to. The second half of the store is still in its journals. */
    public static void main(String[] arguments) throws Exception {
        KafkaBroker.shared()
                .admin()
                .createTopics(List.of(new NewTopic(SALES, 1, (short) 1)))
                .all()
                .get();
        for (int half = 0; half < 2; half++) {
            try (FormatOneRoutes routes = new FormatOneRoutes(arguments[0], "first")) {
                addSales(half * ROUNDS / 2, (half + 1) * ROUNDS / 2);
                for (int round = half * ROUNDS / 2; round < (half + 1) * ROUNDS / 2; round++) {
                    routes.send(round, "old");
                }
                Thread.sleep(15_000);
                Files.writeString(Path.of(arguments[1], "routes-format-1.sql"), dumpStore(arguments[0]));
            }
        }
        Files.writeString(Path.of(arguments[1], "topics-format-1.txt"), dumpTopics());
        System.exit(0);
    }

    private static String dumpStore(String folder) throws SQLException {
        StringBuilder script = new StringBuilder();
        try (Connection store = DriverManager.getConnection("jdbc:sqlite:" + folder + "/aggkit.db");
                ResultSet tables = store.createStatement()
                        .executeQuery("select name, sql from sqlite_master where type = 'table'")) {
            while (tables.next()) {
                script.append(tables.getString(2)).append(";\n");
                ResultSet rows = store.createStatement().executeQuery("select * from " + tables.getString(1));
                while (rows.next()) {
                    List<String> values = new ArrayList<>();
                    for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                        Object value = rows.getObject(column);
                        values.add(
                                value instanceof byte[] bytes
                                        ? "x'" + HexFormat.of().formatHex(bytes) + "'"
                                        : value instanceof String ? "'" + value + "'" : "" + value);
                    }
                    script.append("insert into ")
                            .append(tables.getString(1))
                            .append(" values (")
                            .append(String.join(", ", values))
                            .append(");\n");
                }
            }
        }
        return script.toString();
    }

    /** A line for each record: its topic, partition, key and value. The rows are all still there. */
    static String dumpTopics() throws Exception {
        StringBuilder lines = new StringBuilder();
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                KafkaBroker.shared().bootstrapServers(),
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(consumer.listTopics().values().stream()
                    .flatMap(List::stream)
                    .filter(partition -> partition.topic().startsWith("aggkit-"))
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList());
            for (int poll = 0; poll < 10; poll++) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(300))) {
                    lines.append(String.join(
                                    " ",
                                    record.topic(),
                                    "" + record.partition(),
                                    hex(record.key()),
                                    hex(record.value())))
                            .append("\n");
                }
            }
        }
        return lines.toString();
    }

    private static String hex(byte[] bytes) {
        return bytes == null ? "-" : HexFormat.of().formatHex(bytes);
    }
}
