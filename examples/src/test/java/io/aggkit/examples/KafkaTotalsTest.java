package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import io.aggkit.runner.AggkitCommand;
import io.aggkit.testing.ChildJvm;
import io.aggkit.testing.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class KafkaTotalsTest {
    private static final String OPTION = "camel.component.aggkit.";

    @TempDir
    Path folder;

    private ChildJvm instance(String mode, Path in) throws IOException {
        Stream<String> properties = Stream.of(
                "in=" + in,
                "out=" + folder.resolve("out"),
                "idle=1h",
                OPTION + "brokers=" + KafkaBroker.shared().bootstrapServers(),
                OPTION + "partitions=2",
                OPTION + "kafkaProperties[heartbeat.interval.ms]=217",
                OPTION + "kafkaProperties[ssl.key.password]=hush1",
                OPTION + "kafkaProperties[ssl.keystore.key]=hush2",
                OPTION + "kafkaProperties[consumer.sasl.jaas.config]=Login required token='hush3';",
                OPTION + "kafkaProperties[sasl.oauthbearer.client.credentials.client.secret]=hush4");
        return ChildJvm.start(
                AggkitCommand.class,
                Stream.concat(
                                Stream.of("run", mode, "examples/kafka-totals.yaml"),
                                properties.flatMap(property -> Stream.of("-p", property)))
                        .toArray(String[]::new));
    }

    private Path orders(String instance, String rows) throws IOException {
        return Files.writeString(
                Files.createDirectory(folder.resolve(instance)).resolve(instance + ".csv"), "shop,amount\n" + rows);
    }

    @Test
    void twoInstancesMakeOneTotalForEachShopAndLogNoSecret() throws Exception {
        // The broker would fill the build's log.
        LogManager.getLogManager().reset();
        Path first = orders("first", "north,0.1\nsouth,5\n");
        Path second = orders("second", "north,0.2\nsouth,7\n");
        try (ChildJvm staying = instance("--verbose", first.getParent())) {
            await().atMost(Duration.ofSeconds(90)).until(() -> !staying.isAlive() || Files.notExists(first));
            assertThat(staying.isAlive()).as("%s", staying.lines()).isTrue();
            try (ChildJvm ending = instance("--once", second.getParent())) {
                assertThat(ending.awaitExit()).as("%s", ending.lines()).isZero();
            }
            assertThat(folder.resolve("out").toFile().listFiles())
                    .extracting(file -> contentOf(file).strip())
                    .containsExactlyInAnyOrder(
                            "{\"shop\":\"north\",\"orders\":2,\"total\":0.3}",
                            "{\"shop\":\"south\",\"orders\":2,\"total\":12}");
            assertThat(staying.lines())
                    .anyMatch(line -> line.contains("heartbeat.interval.ms = 217"))
                    .anyMatch(line -> line.contains("[ssl.key.password]"))
                    .filteredOn(line -> line.contains("hush"))
                    .isEmpty();
        }
    }
}
