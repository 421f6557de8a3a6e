package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import io.aggkit.Exploring;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.camel.TransformOrDrop;
import io.aggkit.internal.event.EventStore;
import io.aggkit.internal.event.MessageDbEvents;
import io.aggkit.internal.event.NewEvent;
import io.aggkit.internal.event.StoredEvents;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.Statements;
import io.aggkit.internal.store.TestStore;
import io.aggkit.internal.store.TestStore.Kind;
import io.aggkit.testing.ChildJvm;
import io.aggkit.testing.MessageDb;
import io.aggkit.testing.PostgresDatabase;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A merge in a real process, ended by SIGKILL while it copies. {@code -Daggkit.soak=50} sets the number of rounds. */
final class MergeKillTest {
    private static final int ROUNDS = Integer.getInteger("aggkit.soak", 2);
    private static final List<String> SOURCES = List.of("catalog", "inventory", "pricing");
    private static final int EVENTS_PER_ROUND = 200;
    private static final int BATCH_SIZE = 5;
    private static final int STREAMS = 7;
    private static final int DROPPED_EVERY = 11;
    private static final int LONGEST_WORK_MILLIS = 150;
    /** Stands where the URL of a Message DB would. */
    private static final String OWN_STORE = "own";

    @TempDir
    Path folder;

    /** Where a merge runs. {@code source} and {@code target} are each a JDBC URL or {@link #OWN_STORE}. */
    record Places(TestStore store, String source, String target) {
        public static void main(String[] arguments) throws Exception {
            ChildJvm.endWithParent();
            AtomicInteger seen = new AtomicInteger();
            new Places(new TestStore(arguments[0]), arguments[1], arguments[2]).merge(() -> {
                // By now, one of the sources has committed a batch.
                if (seen.incrementAndGet() == SOURCES.size() * BATCH_SIZE + 1) {
                    System.out.println("copying");
                }
            });
            Thread.currentThread().join();
        }

        Application merge(Runnable onEvent) throws Exception {
            Application application = new Application(store);
            String from = option(application, source);
            String to = source.equals(target) ? from : option(application, target);
            TransformOrDrop.Transform transform = (message, name) -> {
                onEvent.run();
                return !message.getHeader(AggkitHeaders.TYPE).equals("Viewed");
            };
            return application.start(routes -> Aggkit.merge("product")
                    .from(SOURCES.stream()
                            .map(name -> "aggkit:stream:" + name + "?batchSize=" + BATCH_SIZE + from)
                            .toArray(String[]::new))
                    .transform(transform)
                    .to("aggkit:stream:product?batchSize=" + BATCH_SIZE + to, routes));
        }

        private static String option(Application application, String place) {
            if (place.equals(OWN_STORE)) {
                return "";
            }
            String bean = "db" + UUID.randomUUID();
            application.camel.getRegistry().bind(bean, PostgresDatabase.dataSource(place));
            return "&messageDb=#" + bean;
        }

        void writeRound(int round) {
            try (Database own = store.connect();
                    MessageDbEvents messageDb = source.equals(OWN_STORE)
                            ? null
                            : new MessageDbEvents(PostgresDatabase.dataSource(source))) {
                EventStore events = messageDb == null ? new StoredEvents(own, Clock.systemUTC()) : messageDb;
                for (String category : SOURCES) {
                    events.write(
                            IntStream.range(round * EVENTS_PER_ROUND, (round + 1) * EVENTS_PER_ROUND)
                                    .mapToObj(number -> event(category, number))
                                    .toList(),
                            null);
                }
            }
        }

        private static NewEvent event(String category, int number) {
            String type = number % DROPPED_EVERY == 0 ? "Viewed" : category;
            return new NewEvent(
                    UUID.randomUUID(), category + "-" + number % STREAMS, type, "[" + number + "]", null, null);
        }

        /** The target's events in order, read with plain SQL. */
        List<String> copies() {
            boolean own = target.equals(OWN_STORE);
            String query = own
                    ? "select type, stream, data from aggkit_events where category = 'product'"
                    : "select type, stream_name, data from messages where category(stream_name) = 'product'";
            try (Database database = (own ? store : new TestStore(target)).connect()) {
                return database.run(open -> Statements.query(
                        open,
                        query + " order by global_position",
                        row -> row.getString(1) + " " + row.getString(2) + " " + row.getString(3)));
            }
        }
    }

    @ParameterizedTest(name = "{1} to {2}, store on {0}")
    @CsvSource({
        "SQLITE, own, own",
        "POSTGRES, messageDb, own",
        "SQLITE, messageDb, messageDb",
        "SQLITE, messageDb, otherMessageDb"
    })
    void theTargetHoldsEachEventOnceAndInOrder(Kind kind, String from, String to) throws Exception {
        String source = place(from);
        Places places = new Places(kind.create(folder), source, to.equals(from) ? source : place(to));
        Random random = new Random(Exploring.seed(1));
        List<Integer> copiedAtKills = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            places.writeRound(round);
            try (ChildJvm victim = ChildJvm.start(
                    List.of("-Dorg.sqlite.tmpdir=" + folder),
                    Places.class,
                    places.store.location(),
                    places.source,
                    places.target)) {
                victim.awaitLine("copying"::equals);
                Thread.sleep(random.nextInt(LONGEST_WORK_MILLIS));
            }
            copiedAtKills.add(places.copies().size());
        }
        System.out.println(from + " to " + to + ", copied at each kill: " + copiedAtKills);
        assertThat(copiedAtKills).doesNotContain(0).doesNotHaveDuplicates();

        try (Application last = places.merge(() -> {})) {
            List<String> lastOnes = SOURCES.stream()
                    .map(MergeKillTest::expected)
                    .map(copies -> copies.get(copies.size() - 1))
                    .toList();
            await().atMost(Duration.ofMinutes(2)).until(() -> places.copies().containsAll(lastOnes));
        }
        List<String> copies = places.copies();
        for (String name : SOURCES) {
            assertThat(copies.stream().filter(copy -> copy.startsWith(name)).toList())
                    .isEqualTo(expected(name));
        }
        assertThat(copies).noneMatch(copy -> copy.startsWith("Viewed"));
    }

    private static String place(String name) {
        return name.equals(OWN_STORE) ? name : MessageDb.install().database().url();
    }

    private static List<String> expected(String source) {
        return IntStream.range(0, ROUNDS * EVENTS_PER_ROUND)
                .filter(number -> number % DROPPED_EVERY != 0)
                .mapToObj(number -> source + " product-" + number % STREAMS + " [" + number + "]")
                .toList();
    }
}
