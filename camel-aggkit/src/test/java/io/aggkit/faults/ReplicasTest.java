package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.camel.SnapshotIdempotentRepository;
import io.aggkit.internal.store.TestStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.support.DefaultExchange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two applications with the same routes on one PostgreSQL database. The first to start owns each name. */
@Timeout(60)
final class ReplicasTest {
    private static final String LISTS = "by=k&select=list(v) as vs&completionManual=true";

    @TempDir
    Path folder;

    private final TestStore store = TestStore.Kind.POSTGRES.create(Path.of(""));
    private final List<Application> replicas = new ArrayList<>();
    private final List<String> delivered = new CopyOnWriteArrayList<>();

    @AfterEach
    void stop() {
        replicas.forEach(Application::close);
    }

    private Application start(LambdaRouteBuilder routes) throws Exception {
        Application replica = new Application(store);
        replicas.add(replica);
        return replica.start(routes);
    }

    private Application start(String options) throws Exception {
        int number = replicas.size();
        return start(routes -> {
            routes.from("direct:in").to("aggkit:group:g?" + options);
            routes.from("direct:split").split(routes.body()).to("direct:in");
            routes.from("aggkit:group:g")
                    .process(group ->
                            delivered.add(number + " " + group.getMessage().getBody()));
            routes.from("aggkit:rejected:g")
                    .process(row -> delivered.add(row.getMessage().getHeader(AggkitHeaders.REASON) + " "
                            + row.getMessage().getBody(Map.class).get("v")));
        });
    }

    private static void send(Application replica, String uri, Object body) {
        replica.camel.createProducerTemplate().sendBody(uri, body);
    }

    private static void send(Application replica, Object... values) {
        send(
                replica,
                "direct:split",
                Stream.of(values).map(value -> Map.of("k", "a", "v", value)).toList());
    }

    private static void flush(Application replica) {
        send(replica, "aggkit:flush:g", "");
    }

    @Test
    void eachTakesRowsAndFlushesWhileOneDelivers() throws Exception {
        Application owner = start(LISTS + "&messageId=v");
        Application other = start(LISTS + "&messageId=v");
        send(owner, 1);
        send(other, 2, 3);
        send(other, 1);
        flush(other);
        assertThat(delivered).containsExactly("0 {k=a, vs=[1, 2, 3]}");
        send(other, 4);
        flush(owner);
        assertThat(delivered).endsWith("0 {k=a, vs=[4]}");
    }

    @Test
    void anotherTakesOverAndKeepsTheOrderOfItsRows() throws Exception {
        Application owner = start(LISTS);
        Application other = start(LISTS);
        send(owner, 0);
        owner.close();
        int rows = 1;
        for (long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(1500); end - System.nanoTime() > 0; ) {
            send(other, rows++);
        }
        flush(other);
        assertThat(delivered)
                .containsExactly(
                        "1 {k=a, vs=" + IntStream.range(0, rows).boxed().toList() + "}");
    }

    @Test
    void aBadValueFailsItsSenderAndARowThatItsGroupRefusesIsKept() throws Exception {
        String options = "by=k&select=max(v) as most, sum(n) as n&completionManual=true";
        start(options);
        Application other = start(options);
        assertThatThrownBy(() -> send(other, "direct:in", Map.of("k", "a", "v", 1, "n", "x")))
                .hasStackTraceContaining("'x'");
        send(other, 1, "word", 2);
        flush(other);
        await().untilAsserted(() ->
                assertThat(delivered).containsExactlyInAnyOrder("0 {k=a, most=2, n=null}", "invalid word"));
    }

    @Test
    void positionsCountTheRowsOfAllAndALargeMessageArrivesWhole() throws Exception {
        String options =
                "by=k&select=count(*) as n, max(row_number()) as r, sum(v - lag(v)) as rise&batch=true&completionManual=true";
        Application owner = start(options);
        Application other = start(options);
        send(owner, "direct:in", List.of(Map.of("k", "a", "v", 0)));
        List<Map<String, ?>> rows = IntStream.range(1, 30_000)
                .<Map<String, ?>>mapToObj(v -> Map.of("k", "a", "v", v, "pad", "x".repeat(100)))
                .toList();
        assertThatThrownBy(() -> send(
                        other,
                        "direct:in",
                        Stream.concat(rows.stream(), Stream.of(Map.of("k", "a", "v", "x")))
                                .toList()))
                .hasStackTraceContaining("'x'");
        send(other, "direct:in", rows);
        flush(other);
        assertThat(delivered).containsExactly("0 {k=a, n=30000, r=30000, rise=29999}");
    }

    @Test
    void anOldAndANewDefinitionRunSideBySide() throws Exception {
        String added = "by=k as key&select=count(*) as n, sum(v) as total&completionManual=true";
        Application first = start("by=k&select=sum(v) as s&completionManual=true");
        Application renewed = start(added);
        send(renewed, 1);
        assertThatThrownBy(() -> start("by=v&select=sum(v) as s&completionManual=true"))
                .hasStackTraceContaining("by differs");
        first.close();
        flush(renewed);
        Application old = start("by=k&select=sum(v) as s&completionManual=true");
        send(renewed, 2);
        flush(old);
        send(renewed, 3);
        send(old, 4);
        flush(old);
        assertThat(delivered).hasSize(3).endsWith("1 {key=a, n=1, total=2}", "1 {key=a, n=null, total=7}");
    }

    @Test
    void aFlushThatFailsAtTheOwnerFailsWhereItWasAsked() throws Exception {
        Application owner =
                start(routes -> routes.from("direct:in").to("aggkit:group:g?deliveryTimeout=50ms&" + LISTS));
        send(owner, "direct:in", Map.of("k", "a", "v", 1));
        Application other = start(routes -> routes.from("direct:in").to("aggkit:group:g?" + LISTS));
        assertThatThrownBy(() -> flush(other)).hasStackTraceContaining("no route consumes them");
    }

    @Test
    void ofConcurrentDuplicatesOnTwoReplicasOnePassesAndAStoppedOnesClaimIsFree() throws Exception {
        List<SnapshotIdempotentRepository> repositories =
                List.of(new SnapshotIdempotentRepository("orders"), new SnapshotIdempotentRepository("orders"));
        for (SnapshotIdempotentRepository repository : repositories) {
            start(routes -> routes.from("direct:in")
                    .idempotentConsumer(routes.body(), repository)
                    .process(row -> delivered.add(row.getMessage().getBody(String.class))));
        }
        List<String> keys = IntStream.range(0, 300).mapToObj(key -> "key" + key).toList();
        replicas.stream()
                .map(replica -> CompletableFuture.runAsync(
                        () -> keys.forEach(key -> send(replica, "direct:in", key)), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(delivered).containsExactlyInAnyOrderElementsOf(keys);

        assertThat(repositories.get(0).add(new DefaultExchange(replicas.get(0).camel), "held"))
                .isTrue();
        assertThat(repositories.get(1).contains("held")).isTrue();
        send(replicas.get(1), "direct:in", "held");
        assertThat(delivered).doesNotContain("held");
        replicas.get(0).close();
        send(replicas.get(1), "direct:in", "held");
        assertThat(delivered).contains("held");
    }

    @Test
    void aMergeAndAStreamConsumerRunOnOneReplicaAndFailOver() throws Exception {
        for (int number = 0; number < 2; number++) {
            String who = number + " ";
            start(routes -> {
                Aggkit.merge("all")
                        .from(
                                "aggkit:stream:sale?delay=10",
                                "file:" + folder + "?delay=10&initialDelay=0&noop=true",
                                "direct:own")
                        .to("direct:merged", routes);
                routes.from("direct:merged")
                        .process(copy -> delivered.add(
                                who + "merged " + copy.getMessage().getBody(String.class)));
                routes.from("aggkit:stream:sale?consumerId=reader&delay=10")
                        .process(event ->
                                delivered.add(who + "read " + event.getMessage().getBody()));
            });
        }
        Application second = replicas.get(1);
        Files.move(Files.writeString(folder.resolve(".next"), "file"), folder.resolve("a.txt"));
        send(second, "aggkit:stream:sale?id='1'&type='Sold'", Map.of("v", 1));
        second.camel.createProducerTemplate().sendBodyAndHeader("direct:own", "own", AggkitHeaders.MESSAGE_ID, "1");
        await().untilAsserted(() -> assertThat(delivered)
                .containsExactlyInAnyOrder("0 merged file", "0 merged {v=1}", "0 read {v=1}", "1 merged own"));
        replicas.get(0).close();
        delivered.clear();
        send(second, "aggkit:stream:sale?id='1'&type='Sold'", Map.of("v", 2));
        await().during(Duration.ofMillis(300))
                .untilAsserted(() -> assertThat(delivered).containsExactlyInAnyOrder("1 merged {v=2}", "1 read {v=2}"));
    }

    @Test
    void idleNamesTakeNoThreads() throws Exception {
        int before = Thread.activeCount();
        Application replica = start(routes -> IntStream.range(0, 100)
                .forEach(name -> routes.from(
                                "aggkit:group:n" + name + "?select=count(*) as n&completionSize=1&maxAge=1h")
                        .process(group -> delivered.add(""))));
        IntStream.range(0, 100).forEach(name -> send(replica, "aggkit:group:n" + name, Map.of("v", 1)));
        await().until(() -> delivered.size() == 100 && Thread.activeCount() < before + 10);
    }

    @Test
    void aRowOfAReplicaWithoutPositionsKeepsItsPlace() throws Exception {
        Application owner = start("by=k&select=list(row_number()) as r, list(lag(v)) as l&completionManual=true");
        Application old = start("by=k&select=sum(v) as s&completionManual=true");
        for (Application replica : List.of(owner, old, owner)) {
            send(replica, delivered.size());
            flush(owner);
        }
        assertThat(delivered)
                .containsExactly("0 {k=a, r=[1], l=[null]}", "0 {k=a, r=null, l=null}", "0 {k=a, r=[3], l=[null]}");
    }

    @Test
    void javaCodeIsKnownByItsAliasAndACamelExpressionTravelsWithItsRow() throws Exception {
        Aggkit<Object> base = Aggkit.group("k").completionManual(true);
        Aggkit<Object> one = base.select("twice", "sum", row -> 2 * (Integer) ((Map<?, ?>) row).get("v"))
                .select("max(row_number()) as r");
        Aggkit<Object> two = base.select("ones", "sum", row -> 1)
                .select("twice", "sum", row -> 2 * (Integer) ((Map<?, ?>) row).get("v"))
                .select("max(row_number()) as r");
        for (Aggkit<Object> definition : List.of(two, one)) {
            start(routes -> {
                String uri = definition
                        .where(routes.simple("${header.skip} == null"))
                        .live(routes.getContext(), "g");
                routes.from("direct:split").split(routes.body()).to(uri);
                routes.from(uri)
                        .process(group ->
                                delivered.add(String.valueOf(group.getMessage().getBody())));
            });
        }
        send(replicas.get(0), 1);
        send(replicas.get(1), 2);
        replicas.get(1)
                .camel
                .createProducerTemplate()
                .sendBodyAndHeader("direct:split", List.of(Map.of("k", "a", "v", 50)), "skip", true);
        flush(replicas.get(1));
        assertThat(delivered).containsExactly("{k=a, ones=null, twice=6, r=2}");
    }
}
