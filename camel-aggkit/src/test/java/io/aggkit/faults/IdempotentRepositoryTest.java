package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.camel.SnapshotIdempotentRepository;
import io.aggkit.internal.store.OnBothDatabases;
import io.aggkit.internal.store.TestStore;
import io.aggkit.internal.store.TestStore.Kind;
import io.aggkit.testing.ChildJvm;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.IdempotentConsumerDefinition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A message is a key, then perhaps {@code :hold} to wait for {@link #gate} and {@code :fail} to fail. */
final class IdempotentRepositoryTest {
    @TempDir
    Path folder;

    private final List<String> worked = new CopyOnWriteArrayList<>();
    private final Semaphore gate = new Semaphore(0);
    private final SetClock clock = new SetClock();
    private SnapshotIdempotentRepository repository = new SnapshotIdempotentRepository("orders");
    private Application application;
    private ProducerTemplate template;

    @AfterEach
    void stop() {
        if (application != null) {
            application.close();
        }
    }

    private void restart(TestStore store, boolean eager) throws Exception {
        stop();
        application = new Application(store);
        application.component.setClock(clock);
        application.start(routes -> {
            guarded(routes, "in", eager).process(this::work);
            guarded(routes, "other", eager).process(this::work);
            guarded(routes, "unskipped", eager).skipDuplicate(false).process(this::work);
            guarded(routes, "queued", eager).to("seda:work?pollTimeout=10");
            guarded(routes, "twice", eager).to("direct:in");
            routes.from("seda:work?pollTimeout=10").process(this::work);
        });
        template = application.camel.createProducerTemplate();
    }

    private IdempotentConsumerDefinition guarded(RouteBuilder routes, String id, boolean eager) {
        return routes.from("direct:" + id)
                .routeId(id)
                .idempotentConsumer(routes.header("key"), repository)
                .eager(eager);
    }

    private void work(Exchange exchange) {
        String message = exchange.getMessage().getBody(String.class);
        if (message.contains(":hold")) {
            gate.acquireUninterruptibly();
        }
        if (message.contains(":fail")) {
            throw new IllegalStateException("The work failed");
        }
        worked.add(message);
    }

    private void send(String route, String... messages) {
        for (String message : messages) {
            template.send("direct:" + route, exchange -> {
                exchange.getMessage().setHeader("key", message.split(":")[0]);
                exchange.getMessage().setBody(message);
            });
        }
    }

    private CompletableFuture<Void> hold(String message) {
        CompletableFuture<Void> sent = CompletableFuture.runAsync(() -> send("in", message));
        await().until(gate::hasQueuedThreads);
        return sent;
    }

    @OnBothDatabases
    void keysOutliveARestartUnlessTheirWorkFailed(Kind kind) throws Exception {
        TestStore store = kind.create(folder);
        restart(store, true);
        send("in", "a", "a", "b:fail", "c:fail", "c");
        restart(store, false);
        send("in", "a", "b", "c", "d:fail", "e", "e");
        restart(store, true);
        send("in", "a", "b", "c", "d", "e");
        assertThat(worked).containsExactly("a", "c", "b", "e", "d");
    }

    /** Finishes {@code a}, and is still working on the message {@code b} and the file {@code c} when it is killed. */
    static final class Stuck {
        private Stuck() {}

        public static void main(String[] arguments) throws Exception {
            ChildJvm.endWithParent();
            IdempotentRepositoryTest test = new IdempotentRepositoryTest();
            test.restart(new TestStore(arguments[0]), true);
            test.send("in", "a");
            test.hold("b:hold");
            test.consumeFiles(Path.of(arguments[1]), true);
            await().forever().until(() -> test.gate.getQueueLength() == 2);
            System.out.println("working");
            Thread.currentThread().join();
        }
    }

    private void consumeFiles(Path inbox, boolean eager) throws Exception {
        application.camel.getRegistry().bind("keys", repository);
        application.start(routes -> routes.from("file:" + inbox + "?noop=true&initialDelay=0&delay=10&sortBy=file:name"
                        + "&idempotentKey=${file:name}&idempotentRepository=#keys&idempotentEager=" + eager)
                .process(this::work));
    }

    @OnBothDatabases
    void aKillLeavesNoKeyLocked(Kind kind) throws Exception {
        TestStore store = kind.create(folder);
        Path inbox = Files.createDirectory(folder.resolve("inbox"));
        Files.writeString(inbox.resolve("c"), "c:hold");
        try (ChildJvm child = ChildJvm.start(
                List.of("-Dorg.sqlite.tmpdir=" + folder), Stuck.class, store.location(), inbox.toString())) {
            child.awaitLine("working"::equals);
        }
        restart(store, true);
        send("in", "a", "b", "c");
        assertThat(worked).containsExactly("b", "c");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileIsConsumedOnceAcrossRestarts(boolean eager) throws Exception {
        TestStore store = Kind.SQLITE.create(folder);
        Path inbox = Files.createDirectory(folder.resolve("inbox"));
        for (String file : List.of("a", "b")) {
            Files.writeString(inbox.resolve(file), file);
            restart(store, true);
            consumeFiles(inbox, eager);
            await().until(() -> worked.contains(file));
            stop();
        }
        assertThat(worked).containsExactly("a", "b");
    }

    @OnBothDatabases
    void aKeyThatCouldNotBeStoredIsNotRemembered(Kind kind) throws Exception {
        TestStore store = kind.create(folder);
        restart(store, true);
        send("in", "a");
        store.refuseWrites();
        send("in", "b");
        assertThatThrownBy(() -> repository.add("c")).hasMessageContaining("disk full");
        store.allowWrites();
        send("in", "a", "b", "c", "b", "c");
        assertThat(worked).containsExactly("a", "b", "b", "c");
    }

    @OnBothDatabases
    void aFailingDuplicateLeavesTheOriginalsKey(Kind kind) throws Exception {
        TestStore store = kind.create(folder);
        restart(store, true);
        CompletableFuture<Void> original = hold("a:hold");
        send("unskipped", "a:fail");
        send("in", "a");
        gate.release();
        original.join();
        for (boolean eager : List.of(true, false)) {
            restart(store, eager);
            send("unskipped", "a:fail");
            send("in", "a");
        }
        assertThat(worked).containsExactly("a:hold");
    }

    @Test
    void aDuplicateDoesNotStoreTheKeyOfAnOriginalThatFails() throws Exception {
        restart(Kind.SQLITE.create(folder), true);
        CompletableFuture<Void> original = hold("a:hold:fail");
        send("unskipped", "a:duplicate");
        gate.release();
        original.join();
        send("in", "a");
        assertThat(worked).containsExactly("a:duplicate", "a");
    }

    @Test
    void aKeyIsStoredAfterAQueueAndAfterASecondCheckOfTheSameExchange() throws Exception {
        TestStore store = Kind.SQLITE.create(folder);
        restart(store, true);
        send("queued", "a", "b:fail");
        send("twice", "c");
        restart(store, true);
        assertThat(List.of("a", "b", "c")).filteredOn(repository::contains).containsExactly("a", "c");
    }

    @OnBothDatabases
    void stoppingOrRemovingOneRouteLeavesTheRepositoryToTheOthers(Kind kind) throws Exception {
        restart(kind.create(folder), true);
        send("other", "a");
        CompletableFuture<Void> underway = hold("b:hold");
        application.camel.getRouteController().stopRoute("other");
        application.camel.removeRoute("other");
        send("in", "a", "b", "c", "c");
        gate.release();
        underway.join();
        assertThat(worked).containsExactly("a", "c", "b:hold");
    }

    @OnBothDatabases
    void ofConcurrentDuplicatesOnePasses(Kind kind) throws Exception {
        TestStore store = kind.create(folder);

        restart(store, true);
        String[] keys = IntStream.range(0, 200).mapToObj(n -> "key" + n).toArray(String[]::new);
        Callable<Object> sender = Executors.callable(() -> send("in", keys));
        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<Object> done : threads.invokeAll(Collections.nCopies(8, sender))) {
            done.get();
        }
        threads.shutdown();
        restart(store, true);
        send("in", keys);
        assertThat(worked).containsExactlyInAnyOrder(keys);
    }

    private void assertGoesOnFromHistory(TestStore store) throws Exception {
        restart(store, true);
        assertThat(List.of("a", "b", "e", "süd", "it's", "z"))
                .filteredOn(repository::contains)
                .containsExactly("a", "e", "süd", "it's");
    }

    @OnBothDatabases
    void eachKindOfChangeOutlivesARestart(Kind kind) throws Exception {
        TestStore store = kind.create(folder);
        restart(store, true);
        send("in", "a", "b", "c", "d", "e", "süd");
        repository.remove("b");
        repository.add("it's");
        assertGoesOnFromHistory(store);
    }

    @OnBothDatabases
    void itReadsFormatOne(Kind kind) throws Exception {
        repository.setRetention(Duration.ofDays(2));
        TestStore store = kind.create(folder);
        try (InputStream script = getClass().getResourceAsStream("idempotent-format-1.sql")) {
            store.execute(new String(script.readAllBytes(), StandardCharsets.UTF_8));
        }
        assertGoesOnFromHistory(store);
        assertThat(store.number("select format from aggkit_names")).isEqualTo(2);
        assertGoesOnFromHistory(store);
        clock.advance(Duration.ofDays(2));
        assertThat(List.of("a", "it's")).filteredOn(repository::contains).containsExactly("it's");
    }

    @Test
    void expiredAndClearedKeysLeaveTheStore() throws Exception {
        TestStore store = Kind.SQLITE.create(folder);
        repository.setRetention(Duration.ofHours(1));
        restart(store, true);
        List<Long> sizes = new ArrayList<>();
        for (String key : List.of("a", "b", "a")) {
            send("in", key, key);
            restart(store, true);
            sizes.add(store.number("select count(*) from aggkit_keys"));
            clock.advance(Duration.ofHours(1));
        }
        assertThat(worked).containsExactly("a", "b", "a");
        assertThat(sizes).containsOnly(1L);
        send("in", "c");
        repository.clear();
        restart(store, true);
        assertThat(repository.contains("c")).isFalse();
    }

    @Test
    void aYamlBeanSetsItsOptions() throws Exception {
        application = new Application(Kind.SQLITE.create(folder)).startYaml("""
                - beans:
                    - name: seenOrders
                      type: io.aggkit.camel.SnapshotIdempotentRepository
                      properties: {name: orders, snapshotInterval: 50, retention: 30d}
                - from:
                    uri: direct:in
                    steps:
                      - idempotentConsumer:
                          header: key
                          idempotentRepository: seenOrders
                          steps:
                            - to: mock:out
                """);
        template = application.camel.createProducerTemplate();
        send("in", "a");
        repository =
                (SnapshotIdempotentRepository) application.camel.getRegistry().lookupByName("seenOrders");
        assertThat(repository.contains("a")).isTrue();
        assertThat(repository.getSnapshotInterval()).isEqualTo(50);
        assertThat(repository.getRetention()).hasDays(30);
    }

    @Test
    void repositoriesOfOneNameShareKeysAndMustAgree() throws Exception {
        restart(Kind.SQLITE.create(folder), true);
        send("in", "a");
        var sameName = new SnapshotIdempotentRepository("orders");
        var otherName = new SnapshotIdempotentRepository("refunds");
        application.camel.addService(sameName);
        application.camel.addService(otherName);
        assertThat(sameName.contains("a")).isTrue();
        assertThat(otherName.contains("a")).isFalse();
        sameName.setRetention(Duration.ofDays(1));
        assertThatThrownBy(sameName::start).hasMessageContaining("differ in retention");
        assertThatThrownBy(() -> application.camel.addService(new SnapshotIdempotentRepository()))
                .hasMessageContaining("The name of an idempotent repository");
    }
}
