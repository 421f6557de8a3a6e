package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.internal.store.OnBothDatabases;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.store.TestStore;
import io.aggkit.internal.store.TestStore.Kind;
import io.aggkit.testing.PostgresServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The store fails under a running engine, and comes back. */
final class OutageTest {
    private static final String LISTS = "group?by=key&select=list(id) as ids&messageId=id&completionSize=5&maxAge=1h";
    private static final int SENDERS = 4;

    @TempDir
    Path folder;

    private final AtomicInteger ids = new AtomicInteger();
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicBoolean sending = new AtomicBoolean(true);

    @Test
    void postgresRestartsAndCrashesUnderLoad() {
        PostgresServer server = PostgresServer.shared();
        underLoad(Kind.POSTGRES.create(folder), server::resume, server::stop, server::crash, server::crash);
    }

    @OnBothDatabases
    void writesFailUnderLoad(Kind kind) {
        TestStore store = kind.create(folder);
        underLoad(store, store::allowWrites, store::refuseWrites, store::refuseWrites);
    }

    private void underLoad(TestStore store, Runnable repair, Runnable... faults) {
        List<Aggregation.Delivery> deliveries = new CopyOnWriteArrayList<>();
        try (Aggregation live = new Aggregation(store, "totals", LISTS, new SetClock(), Aggregation.TINY_CACHE)) {
            live.engine.attach((id, group) -> deliveries.add(new Aggregation.Delivery(id, group)));
            List<CompletableFuture<Void>> senders = Stream.generate(
                            () -> CompletableFuture.runAsync(() -> keepSending(live), task -> new Thread(task).start()))
                    .limit(SENDERS)
                    .toList();
            try {
                for (Runnable fault : faults) {
                    awaitMore(ids, 100);
                    fault.run();
                    try {
                        awaitMore(failures, SENDERS);
                    } finally {
                        repair.run();
                    }
                }
                awaitMore(ids, 100);
            } finally {
                sending.set(false);
            }
            senders.forEach(CompletableFuture::join);
            live.engine.flush();
        }
        Map<String, Object> byId = new ConcurrentHashMap<>();
        deliveries.forEach(delivery -> assertThat(byId.computeIfAbsent(
                        delivery.id(), id -> delivery.group().row()))
                .isEqualTo(delivery.group().row()));
        assertThat(byId.values().stream()
                        .flatMap(row -> ((List<?>) ((Map<?, ?>) row).get("ids")).stream())
                        .map(id -> ((Number) id).intValue())
                        .sorted())
                .isEqualTo(IntStream.range(0, ids.get()).boxed().toList());
    }

    /** A row is sent until it is acknowledged, and never after that. */
    private void keepSending(Aggregation live) {
        while (sending.get()) {
            int id = ids.getAndIncrement();
            while (!trySend(live, id)) {
                failures.incrementAndGet();
                LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
        }
    }

    private static boolean trySend(Aggregation live, int id) {
        try {
            live.send(Map.of("key", id % 3, "id", id));
            return true;
        } catch (StoreException e) {
            return false;
        }
    }

    private static void awaitMore(AtomicInteger counter, int more) {
        int goal = counter.get() + more;
        eventually(() -> counter.get() >= goal);
    }

    private static void eventually(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }

    @OnBothDatabases
    void aRefusedRowLeavesNeitherItsValueNorItsIdentity(Kind kind) {
        TestStore store = kind.create(folder);
        try (Aggregation live = new Aggregation(store, "group?select=list(x) as xs&messageId=id&maxAge=1h")) {
            live.send(Map.of("id", 1, "x", "kept"));
            store.refuseWrites();
            assertThatThrownBy(() -> live.send(Map.of("id", 2, "x", "refused")))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContainingAll("disk full", "send it again");
            store.allowWrites();
            live.send(Map.of("id", 2, "x", "again"));
            assertThat(live.drainRows()).containsExactly(Map.of("xs", List.of("kept", "again")));
            assertThat(live.engine.status().fault()).isNull();
        }
    }

    @OnBothDatabases
    void aGroupThatFallsDueInAnOutageComesOutAfterItUnasked(Kind kind) {
        TestStore store = kind.create(folder);
        SetClock clock = new SetClock();
        List<Object> rows = new CopyOnWriteArrayList<>();
        try (Aggregation live = new Aggregation(
                store, "totals", "group?select=count(*) as n&maxAge=1h", clock, Aggregation.TINY_CACHE)) {
            live.engine.attach((id, group) -> rows.add(group.row()));
            live.send(Map.of("x", 1));
            store.refuseWrites();
            clock.advance(Duration.ofHours(2));
            eventually(() -> live.engine.status().fault() != null);
            assertThat(rows).isEmpty();
            store.allowWrites();
            eventually(() -> !rows.isEmpty());
        }
        assertThat(rows).containsExactly(Map.of("n", 1L));
    }
}
