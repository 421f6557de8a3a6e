package io.aggkit.testing;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A real Kafka broker, one for the whole JVM. A module that uses it depends on {@code kafka_2.13} itself. It is not
 * built on {@code KafkaClusterTestKit}, which listens on every network interface.
 */
public final class KafkaBroker {
    private static final String HOST = "127.0.0.1";
    private static final String SETTINGS = """
            node.id=1
            process.roles=broker,controller
            controller.listener.names=CONTROLLER
            group.initial.rebalance.delay.ms=0
            group.min.session.timeout.ms=0
            offsets.topic.num.partitions=1
            offsets.topic.replication.factor=1
            transaction.state.log.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            share.coordinator.state.topic.replication.factor=1
            share.coordinator.state.topic.min.isr=1
            # The defaults take 128 MB of heap, and seconds at each stop.
            log.cleaner.dedupe.buffer.size=2097152
            controlled.shutdown.enable=false
            """;

    private static @Nullable KafkaBroker shared;

    private final String address;
    private final KafkaRaftServer server;
    private final Admin admin;

    private KafkaBroker(Path folder, Map<String, String> more) throws IOException {
        Properties settings = new Properties();
        try (ServerSocket broker = freePort();
                ServerSocket controller = freePort()) {
            address = HOST + ":" + broker.getLocalPort();
            String quorum = HOST + ":" + controller.getLocalPort();
            settings.load(new StringReader(SETTINGS));
            settings.putAll(more);
            settings.setProperty("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + quorum);
            settings.setProperty("controller.quorum.voters", "1@" + quorum);
            settings.setProperty("log.dirs", folder.resolve("log").toString());
        }
        format(settings, folder.resolve("server.properties"));
        server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
        server.startup();
        admin = Admin.create(Map.<String, Object>of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, address));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(folder)));
    }

    /** Starts it on first use. It stops with the JVM. */
    public static synchronized KafkaBroker shared() throws IOException {
        if (shared == null) {
            shared = start(Map.of());
        }
        return shared;
    }

    /** Another cluster, with these settings. It stops with the JVM. */
    public static KafkaBroker start(Map<String, String> settings) throws IOException {
        return new KafkaBroker(Files.createTempDirectory("aggkit-kafka"), settings);
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getAllByName(HOST)[0]);
    }

    private static void format(Properties settings, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            settings.store(out, null);
        }
        String[] command = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
        StorageTool.execute(command, new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
    }

    public String bootstrapServers() {
        return address;
    }

    /** Shared by all users, who leave it open. */
    public Admin admin() {
        return admin;
    }

    /** Makes a topic that nobody else uses, and returns its name. */
    public String newTopic(int partitions) throws ExecutionException, InterruptedException {
        String name = "topic-" + UUID.randomUUID();
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .get();
        return name;
    }

    private void stop(Path folder) {
        admin.close();
        server.shutdown();
        server.awaitShutdown();
        try {
            Utils.delete(folder.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
