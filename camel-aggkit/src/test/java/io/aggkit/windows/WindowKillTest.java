package io.aggkit.windows;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Exploring;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.faults.Application;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.store.OnBothDatabases;
import io.aggkit.internal.store.TestStore;
import io.aggkit.testing.ChildJvm;
import io.aggkit.testing.KafkaBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.camel.ProducerTemplate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real process sends rows into windows, and is ended by SIGKILL. {@code -Daggkit.soak=20} sets the number of cases. */
@Timeout(600)
final class WindowKillTest {
    private static final int CASES = Integer.getInteger("aggkit.soak", 1);

    @TempDir
    Path folder;

    /** Takes the store, the seed, the URI, the brokers and the first row. Prints what is acknowledged and delivered. */
    public static void main(String[] arguments) throws Exception {
        ChildJvm.endWithParent();
        WindowCase drawn = WindowCase.of(Long.parseLong(arguments[1]));
        Application application = new Application(new TestStore(arguments[0]));
        application.component.setBrokers(arguments[3]);
        application.component.setPartitions(3);
        application.component.setKafkaProperties(LiveRun.QUICK_FAILOVER);
        application.start(routes -> {
            routes.from("direct:in").to(arguments[2]);
            routes.from(arguments[2].split("\\?", -1)[0]).process(group -> {
                Encoder row = new Encoder();
                row.writeValue(group.getMessage().getBody());
                System.out.println("group " + group.getMessage().getHeader(AggkitHeaders.MESSAGE_ID) + " "
                        + HexFormat.of().formatHex(row.toBytes()));
            });
        });
        ProducerTemplate sender = application.camel.createProducerTemplate();
        if (arguments[2].contains("engine=kafka")) {
            // Kafka takes rows long before Streams has started.
            sender.requestBody("aggkit:get:" + arguments[2].split("[:?]", -1)[2], "", List.class)
                    .isEmpty();
        }
        for (int row = Integer.parseInt(arguments[4]); row < drawn.rows().size(); row++) {
            sender.sendBody("direct:in", drawn.rows().get(row));
            System.out.println("ack " + row);
            Thread.sleep(3);
        }
        Thread.currentThread().join();
    }

    @OnBothDatabases
    void locally(TestStore.Kind kind) throws Exception {
        for (int round = 0; round < CASES; round++) {
            killAndFinish(
                    kind.create(folder), Exploring.seed(701 + 4L * kind.ordinal() + kind.ordinal() + round), "", 2);
        }
    }

    @Test
    void onKafka() throws Exception {
        for (int round = 0; round < CASES; round++) {
            killAndFinish(TestStore.Kind.SQLITE.create(folder), Exploring.seed(801 + round), "&engine=kafka", 1);
        }
    }

    private void killAndFinish(TestStore store, long seed, String options, int kills) throws Exception {
        WindowCase drawn = WindowCase.of(seed);
        String uri = drawn.liveUri("w" + UUID.randomUUID()) + options;
        String brokers = options.isEmpty() ? "" : KafkaBroker.shared().bootstrapServers();
        Map<Object, Object> delivered = new LinkedHashMap<>();
        int next = 0;
        for (int kill = 1; kill <= kills && next < drawn.rows().size(); kill++) {
            String awaited = "ack " + Math.max(next, drawn.rows().size() * kill / (kills + 1));
            try (ChildJvm child = ChildJvm.start(
                    List.of("-Djava.io.tmpdir=" + folder),
                    WindowKillTest.class,
                    store.location(),
                    String.valueOf(seed),
                    uri,
                    brokers,
                    String.valueOf(next))) {
                child.awaitLine(awaited::equals);
                child.kill();
                for (String line : child.lines()) {
                    String[] words = line.split(" ", -1);
                    next = words[0].equals("ack") ? Integer.parseInt(words[1]) + 1 : next;
                    if (words[0].equals("group")) {
                        delivered.putIfAbsent(
                                words[1], new Decoder(HexFormat.of().parseHex(words[2])).readValue());
                    }
                }
            }
        }
        try (LiveRun run = new LiveRun(store)) {
            // The killed process had the system's clock.
            run.clock.advance(Duration.between(run.clock.instant(), Instant.now()));
            run.start(uri);
            drawn.rows().subList(next, drawn.rows().size()).forEach(run::send);
            run.flush();
            run.out.forEach(group -> delivered.putIfAbsent(group.getHeader(AggkitHeaders.MESSAGE_ID), group.getBody()));
            assertThat(drawn.lines(delivered.values())).as("%s", drawn).isEqualTo(drawn.expected());
            assertThat(run.rejected).isEmpty();
        }
    }
}
