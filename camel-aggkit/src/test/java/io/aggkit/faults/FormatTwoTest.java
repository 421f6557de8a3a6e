package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.camel.SnapshotIdempotentRepository;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.TestStore;
import io.aggkit.testing.KafkaBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.camel.ProducerTemplate;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Routes go on from what format 2 adds: an inbox, keys, large groups, several layouts and the stores of Kafka Streams.
 * {@link #main} wrote {@code routes-format-2.sql} and {@code topics-format-2.txt}.
 */
@Timeout(120)
final class FormatTwoTest {
    private static final String OLD = "by=k&select=list(v) as vs, max(row_number()) as last";
    private static final String NEW = OLD + ", count(*) as n";
    private static final String RULES = "&partitionBy=k&messageId=v&idRetention=36500d&completionManual=true";
    private static final int ROWS = 200;

    private final List<Object> delivered = new CopyOnWriteArrayList<>();
    private final SnapshotIdempotentRepository keys = new SnapshotIdempotentRepository("orders");

    private Application start(TestStore store, String options, boolean onKafka) throws Exception {
        Application application = new Application(store);
        application.component.setBrokers(KafkaBroker.shared().bootstrapServers());
        application.component.setPartitions(2);
        String name = "aggkit:group:" + (onKafka ? "format-two" : "local");
        application.camel.addService(keys);
        return application.start(routes -> {
            routes.from("direct:in").to(name + "?" + options + RULES + (onKafka ? "&engine=kafka" : ""));
            routes.from("direct:flush").to(name.replace("group", "flush"));
            routes.from(name).process(group -> delivered.add(group.getMessage().getBody()));
        });
    }

    private static void send(Application application, int from, int to) {
        ProducerTemplate sender = application.camel.createProducerTemplate();
        IntStream.range(from, to)
                .forEach(v ->
                        sender.sendBody("direct:in", Map.of("k", v < ROWS - 2 ? "large" : "small", "v", 100_000 + v)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatComesAgainIsKnownAndWhatIsNewCounts(boolean onKafka) throws Exception {
        TestStore store = TestStore.Kind.POSTGRES.create(Path.of(""));
        store.execute(FormatOneRoutesTest.resource("routes-format-2.sql"));
        assertThat(store.number("select count(*) from aggkit_blocks where name = 'live:local/inbox'"))
                .isPositive();
        if (onKafka) {
            FormatOneRoutesTest.restoreTopics("topics-format-2.txt");
        }
        try (Application application = start(store, NEW, onKafka)) {
            send(application, ROWS - 5, ROWS + 1);
            application.camel.createProducerTemplate().sendBody("direct:flush", "");
            assertThat(List.of("süd", "other")).filteredOn(keys::contains).containsExactly("süd");
        }
        assertThat(delivered)
                .map(String::valueOf)
                .containsExactlyInAnyOrder(
                        "{k=large, vs="
                                + IntStream.range(100_000, 100_198).boxed().toList() + ", last=198, n=null}",
                        "{k=small, vs=[100198, 100199, 100200], last=3, n=3}");
    }

    /** Takes the folder to write to. */
    public static void main(String[] arguments) throws Exception {
        TestStore store = TestStore.Kind.POSTGRES.create(Path.of(""));
        for (boolean onKafka : List.of(true, false)) {
            try (Application old = new FormatTwoTest().start(store, OLD, onKafka)) {
                send(old, 0, ROWS - 10);
                Thread.sleep(onKafka ? 10_000 : 0);
            }
            FormatTwoTest test = new FormatTwoTest();
            try (Application owner = test.start(store, NEW, onKafka)) {
                send(owner, ROWS - 10, onKafka ? ROWS : ROWS - 1);
                if (onKafka) {
                    Thread.sleep(10_000);
                    Files.write(
                            Path.of(arguments[0], "topics-format-2.txt"),
                            FormatOneRoutes.dumpTopics()
                                    .lines()
                                    .filter(line -> !line.contains(".rows "))
                                    .toList());
                    continue;
                }
                test.keys.add("süd");
                try (Application other = new FormatTwoTest().start(store, NEW, false);
                        Database database = store.connect()) {
                    // The owner can no longer commit, so the last row stays in the inbox.
                    store.execute(
                            "create function keep() returns trigger language plpgsql as 'begin raise ''kept''; end'\n"
                                    + "create trigger keep before delete on aggkit_blocks for each row execute function keep()");
                    send(other, ROWS - 1, ROWS);
                    String key = database.query(
                                    "select name, high, low, stored_at from aggkit_keys",
                                    row -> "insert into aggkit_keys values ('%s', %s, %s, %s, 0);\n"
                                            .formatted(
                                                    row.getString(1), row.getLong(2), row.getLong(3), row.getLong(4)))
                            .get(0);
                    Files.writeString(
                            Path.of(arguments[0], "routes-format-2.sql"),
                            store.dump()
                                    + "create table aggkit_keys (name text not null, high bigint not null, low bigint not null,"
                                    + " stored_at bigint not null, claimant bigint not null, primary key (name, high, low));\n"
                                    + key);
                    System.exit(0);
                }
            }
        }
    }
}
