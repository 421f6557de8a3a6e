package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.Exploring;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RejectionLog;
import io.aggkit.internal.identity.StoredRejectedRows;
import io.aggkit.internal.live.replica.ReplicaEngine;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.TestStore;
import io.aggkit.internal.value.Unavailable;
import io.aggkit.testing.ChildJvm;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Three real processes on one name, killed and paused at random. {@code -Daggkit.soak=200} sets the number of faults. */
final class ReplicaKillTest {
    private static final int FAULTS = Integer.getInteger("aggkit.soak", 4);
    private static final int REPLICAS = 3;
    private static final String DEFINITION =
            "group?by=key&select=string_agg(tag, ',') as tags&completionSize=3&maxAge=1h";
    private static final int KEYS = 3000;
    private static final int CACHE_BYTES = 16 << 10;

    private final TestStore store = TestStore.Kind.POSTGRES.create(Path.of(""));
    private final ChildJvm[] replicas = new ChildJvm[REPLICAS];
    private final int[] lives = new int[REPLICAS];
    private final long[] acknowledged = new long[REPLICAS];
    private final Map<String, String> groups = new HashMap<>();
    private final Map<String, Integer> acknowledgedIn = new HashMap<>();

    /** Sends its own rows in order, each until it is acknowledged. A row is {@code REPLICA/POSITION@LIFE}. */
    static final class Replica {
        private Replica() {}

        static ReplicaEngine open(Database database) {
            LivePlan plan = LivePlan.of(Definition.parse(DEFINITION));
            return new ReplicaEngine(
                    "shared",
                    plan,
                    new Pipeline(plan.plan(), null, Parallelism.of(1)),
                    database,
                    Clock.systemUTC(),
                    new StateCache(CACHE_BYTES));
        }

        public static void main(String[] arguments) {
            ChildJvm.endWithParent();
            ReplicaEngine engine = open(new TestStore(arguments[0]).connect());
            engine.attach((id, group) -> System.out.println(Victim.line(id, group)));
            for (long position = Long.parseLong(arguments[3]); ; ) {
                Map<String, ?> row = Map.of(
                        "key", position * 7919 % KEYS / 2, "tag", arguments[1] + "/" + position + "@" + arguments[2]);
                try {
                    engine.add(Victim.at("sender" + arguments[1], position, row))
                            .await();
                    System.out.println("ack " + position++ + (engine.isOwner() ? " owner" : ""));
                } catch (Unavailable e) {
                    System.out.println("again " + e.getMessage());
                }
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    private void start(int replica) {
        replicas[replica] = ChildJvm.start(
                Replica.class,
                store.location(),
                "" + replica,
                "" + lives[replica],
                "" + Math.max(0, acknowledged[replica] - 3));
    }

    private void kill(int replica) {
        try (ChildJvm victim = replicas[replica]) {
            assertThat(victim.isAlive())
                    .as(() -> String.join("\n", victim.lines()))
                    .isTrue();
            victim.kill();
            for (String line : victim.lines()) {
                String[] words = line.split(" ");
                if (words[0].equals("ack")) {
                    acknowledgedIn.putIfAbsent(replica + "/" + words[1], lives[replica]);
                    acknowledged[replica] = Math.max(acknowledged[replica], Long.parseLong(words[1]) + 1);
                } else if (words[0].equals("group")) {
                    delivered(words[1], line);
                }
            }
        }
        lives[replica]++;
    }

    private void delivered(String id, String line) {
        assertThat(groups.computeIfAbsent(id, first -> line)).as("a redelivery").isEqualTo(line);
    }

    /** Waits until one of these acknowledges a further row as the owner. */
    private int awaitOwner(IntPredicate among) {
        int[] seen =
                Stream.of(replicas).mapToInt(replica -> replica.lines().size()).toArray();
        return await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(100))
                .until(
                        () -> IntStream.range(0, REPLICAS)
                                .filter(among)
                                .filter(replica -> replicas[replica].lines().stream()
                                        .skip(seen[replica])
                                        .anyMatch(line -> line.endsWith(" owner")))
                                .findAny(),
                        OptionalInt::isPresent)
                .orElseThrow();
    }

    @AfterEach
    void stop() {
        Stream.of(replicas).forEach(ChildJvm::close);
    }

    @Test
    void everyAcknowledgedRowCountsOnce() throws InterruptedException {
        Random random = new Random(Exploring.seed(2));
        IntStream.range(0, REPLICAS).forEach(this::start);
        for (int fault = 0; fault < FAULTS; fault++) {
            int owner = awaitOwner(any -> true);
            Thread.sleep(random.nextInt(400));
            int victim = fault < 2 || random.nextInt(3) > 0 ? owner : random.nextInt(REPLICAS);
            if (fault == 1 || (fault > 3 && random.nextInt(4) == 0)) {
                replicas[victim].pause();
                if (fault == 1 || random.nextBoolean()) {
                    awaitOwner(replica -> replica != victim);
                }
                Thread.sleep(random.nextInt(500));
                replicas[victim].resume();
            } else {
                kill(victim);
                start(victim);
            }
        }
        awaitOwner(any -> true);
        IntStream.range(0, REPLICAS).forEach(this::kill);
        try (Database database = store.connect();
                ReplicaEngine last = Replica.open(database)) {
            assertThat(store.bytes()).isGreaterThan(CACHE_BYTES);
            last.attach((id, group) -> delivered(id, Victim.line(id, group)));
            last.flush();
            // A row that comes again in a later life has another tag.
            assertThat(new StoredRejectedRows(database, "shared", Clock.systemUTC(), new RejectionLog(""))
                            .first(Integer.MAX_VALUE))
                    .allMatch(row -> row.reason() == RejectedRow.Reason.CONFLICT);
        }
        audit();
    }

    private void audit() {
        Map<String, Integer> countedIn = new HashMap<>();
        groups.values().stream()
                .flatMap(line -> Stream.of(line.split(" ")[2].split(",")))
                .forEach(row -> {
                    String[] parts = row.split("@");
                    assertThat(countedIn.put(parts[0], Integer.valueOf(parts[1])))
                            .as("an earlier count of %s", row)
                            .isNull();
                });
        assertThat(acknowledgedIn).isNotEmpty();
        // A row that only a later life brought in had been lost.
        acknowledgedIn.forEach((row, life) -> assertThat(countedIn.get(row))
                .as("the life in which %s counts", row)
                .isNotNull()
                .isLessThanOrEqualTo(life));
        System.out.println(FAULTS + " faults: " + acknowledgedIn.size() + " rows, " + groups.size() + " groups");
    }
}
