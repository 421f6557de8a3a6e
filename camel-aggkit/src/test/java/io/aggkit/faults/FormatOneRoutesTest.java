package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.internal.identity.StoredRejectedRows;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.TestStore;
import io.aggkit.internal.store.TestStore.Kind;
import io.aggkit.testing.KafkaBroker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Routes go on from the store and the topics that 0.1.0 wrote, and know the rows that it took. */
@Timeout(120)
final class FormatOneRoutesTest {
    private static final int ROWS_PER_ROUND = 17;

    @TempDir
    Path folder;

    static String resource(String name) throws IOException {
        try (InputStream in = FormatOneRoutesTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    static void restoreTopics(String file, String... emptyTopics) throws Exception {
        List<String[]> records =
                resource(file).lines().map(line -> line.split(" ")).toList();
        KafkaBroker.shared()
                .admin()
                .createTopics(Stream.concat(
                                Stream.of(emptyTopics), records.stream().map(record -> record[0]))
                        .distinct()
                        .map(topic -> new NewTopic(topic, topic.matches(".*(changelog|rows)") ? 2 : 1, (short) 1))
                        .toList())
                .all()
                .get();
        try (var producer = FormatOneRoutes.producer()) {
            // One at a time: a new topic may refuse the first batch and take the second, and the first then never fits.
            for (String[] record : records) {
                producer.send(new ProducerRecord<>(
                                record[0], Integer.valueOf(record[1]), bytes(record[2]), bytes(record[3])))
                        .get();
            }
        }
    }

    private static byte[] bytes(String hex) {
        return hex.equals("-") ? null : HexFormat.of().parseHex(hex);
    }

    @Test
    void whatComesAgainIsKnownWhateverItsValuesAndWhatIsNewCounts() throws Exception {
        TestStore store = Kind.SQLITE.create(folder);
        store.execute(resource("routes-format-1.sql"));
        restoreTopics("topics-format-1.txt", FormatOneRoutes.SALES);
        int rounds = FormatOneRoutes.ROUNDS + 1;
        FormatOneRoutes.addSales(0, rounds);

        try (FormatOneRoutes routes = new FormatOneRoutes(store.location(), "second")) {
            for (int round = 0; round < rounds; round++) {
                routes.send(round, "new");
            }
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> routes.arrived.get() == rounds * ROWS_PER_ROUND && routes.merged.get() >= 2);
            routes.flush();

            List<String> expected = new ArrayList<>(List.of("named {way=a, n=5}", "named {way=b, n=5}"));
            Map.of("splits", 4, "multicast", 2, "enrich", 2, "queue", 1, "file", 2, "kafka", 1, "stream", 1, "plain", 2)
                    .forEach((way, rows) -> {
                        expected.add("local {way=" + way + ", n=" + rows * rounds + "}");
                        expected.add(FormatOneRoutes.ON_KAFKA + " {way=" + way + ", n="
                                + (way.equals("plain") ? 2 : 1) * rows * rounds + "}");
                    });
            assertThat(routes.delivered).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(routes.merged).hasValue(2);
        }
        assertThat(store.number("select count(*) from aggkit_events")).isEqualTo(rounds);
        try (Database database = store.connect()) {
            assertThat(StoredRejectedRows.counts(database)).isEmpty();
        }
    }
}
