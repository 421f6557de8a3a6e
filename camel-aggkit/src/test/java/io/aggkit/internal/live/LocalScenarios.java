package io.aggkit.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.Exploring;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.local.LocalEngine;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.Plan;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the local engine does beyond {@link LiveScenarios}, since it sees all keys and answers a sender from its state. */
abstract class LocalScenarios extends LiveScenarios {
    private LocalEngine engine() {
        return ((LocalRig) rig).engine;
    }

    @Test
    void listsCloseWhenFullOrFlushed() {
        start("list?size=2" + MANUAL);
        Stream.of("a", "", "c").forEach(line -> rig.send(Body.of(line)));
        assertThat(flushed()).containsExactly("[a, ] 2 rule", "[c] 1 flush");
    }

    @Test
    void aRowThatItsGroupRefusesChangesNothing() {
        start("group?by=k&select=count(*) as n, list(v) as vs, max(v) as most" + MANUAL);
        for (int value = 0; value < 60; value++) {
            send("a", value);
            assertThatThrownBy(() -> send("a", "word")).hasMessageContaining("no order");
        }
        assertThat(flushed())
                .containsExactly(
                        "{k=a, n=60, vs=" + IntStream.range(0, 60).boxed().toList() + ", most=59} 60 flush");
    }

    @Test
    void aRowThatWouldSpoilTheResultFailsAtOnce() {
        start("group?by=k&select=cast(last(v) as int) as v" + MANUAL);
        send("a", "1");
        assertThatThrownBy(() -> send("a", "x")).hasMessageContaining("'x'");
        assertThat(flushed()).containsExactly("{k=a, v=1} 1 flush");
    }

    @Test
    void aResultThatCannotBeWorkedOutIsDeliveredWithItsFault() {
        start("group?by=k&select=mode(v) + 1 as v" + MANUAL);
        send("a", "x");
        rig.flush();
        assertThat(rig.delivered()).singleElement().satisfies(group -> {
            assertThat(group.fault()).contains("'x' is not a number");
            assertThat(group.row()).hasToString("[[a, x]]");
        });
    }

    @Test
    void aFailedBatchTakesBackTheGroupsThatItClosedAndItsPositions() {
        start("runs?size=2&select=list(row_number()) as rows, sum(v) as v&batch=true" + MANUAL);
        rig.send(Body.of(List.of(row("a", 1))));
        List<Object> rows = new ArrayList<>(Collections.nCopies(41, row("a", 5)));
        rows.add(row("a", "x"));
        assertThatThrownBy(() -> rig.send(Body.of(rows))).hasMessageContaining("'x'");
        rig.send(Body.of(List.of(row("a", 2))));
        assertThat(flushed()).containsExactly("{rows=[1, 2], v=3} 2 rule");
    }

    @Test
    void pastMaxGroupsTheSenderIsRefusedAndNothingIsEvicted() {
        start(SUM + "&maxGroups=2" + MANUAL);
        send("a", 1);
        send("b", 1);
        assertThatThrownBy(() -> send("c", 1)).hasMessageContaining("maxGroups=2");
        send("a", 1);
        assertThat(flushed()).containsExactly("{k=a, v=2} 2 flush", "{k=b, v=1} 1 flush");
        send("c", 1);
        assertThat(flushed()).hasSize(1);
    }

    @Test
    void aFailedDeliveryComesAgainUnchangedWithItsIdBeforeAnyLaterGroup() {
        start(SUM + "&completionSize=1" + MANUAL);
        engine().detach();
        List<String> attempts = new CopyOnWriteArrayList<>();
        send("a", 1, 2);
        engine().attach((id, group) -> {
            attempts.add(id + group.row());
            ((Map<?, ?>) group.row()).clear();
            if (attempts.size() == 1) {
                throw new IOException("down");
            }
        });
        rig.flush();
        assertThat(attempts).hasSize(3);
        assertThat(attempts.get(1)).isEqualTo(attempts.get(0)).endsWith("-0{k=a, v=1}");
        assertThat(attempts.get(2)).endsWith("-1{k=a, v=2}");
    }

    @Test
    void aSlowConsumerSlowsTheSenders() throws Exception {
        start(SUM + "&completionSize=1&maxWaiting=3" + MANUAL);
        engine().detach();
        CountDownLatch release = new CountDownLatch(1);
        engine().attach((id, group) -> release.await());
        Thread sender = new Thread(() -> send("a", 1, 2, 3, 4, 5));
        sender.start();
        await().until(() -> engine().status().waitingGroups() == 3 && sender.getState() == Thread.State.TIMED_WAITING);
        assertThat(engine().status().rowsIn()).isEqualTo(3);
        release.countDown();
        sender.join();
        assertThat(engine().status().rowsIn()).isEqualTo(5);
    }

    @Test
    void withoutAConsumerSendersAreToldWhyTheyCannotGoOn() {
        start(SUM + "&completionSize=1&maxWaiting=1&deliveryTimeout=20ms" + MANUAL);
        engine().detach();
        send("a", 1);
        assertThatThrownBy(() -> send("a", 2)).hasMessageContainingAll("maxWaiting", "no route consumes");
        assertThat(engine().status().rowsIn()).isEqualTo(1);
    }

    @Test
    void manySendersLoseNothing() {
        start(SUM + "&completionSize=7" + MANUAL);
        List<Thread> senders = IntStream.range(0, 8)
                .mapToObj(key -> new Thread(
                        () -> send(key % 3, Collections.nCopies(50, 1).toArray())))
                .toList();
        senders.forEach(Thread::start);
        await().until(() -> senders.stream().noneMatch(Thread::isAlive));
        rig.flush();
        assertThat(rig.delivered().stream()
                        .mapToLong(group -> (Long) ((Map<?, ?>) group.row()).get("v"))
                        .sum())
                .isEqualTo(400);
        assertThat(((LocalRig) rig).ids).doesNotHaveDuplicates();
    }

    @Test
    void groupsCloseWhenAndInTheOrderThatTheirDeadlinesSay() {
        record Open(int key, long began, long touched, int size, int serial) {
            long deadline() {
                return Math.min(touched + 70, began + 200);
            }
        }
        start(SUM + "&completionTimeout=70s&maxAge=200s&completionSize=9");
        Random random = new Random(Exploring.seed(5));
        Map<Integer, Open> open = new HashMap<>();
        List<String> expected = new ArrayList<>();
        long now = 0;
        for (int step = 0; step < 1500; step++) {
            int key = random.nextInt(1 + random.nextInt(40));
            Open before = open.getOrDefault(key, new Open(key, now, now, 0, step));
            send(key, 1);
            open.put(key, new Open(key, before.began, now, before.size + 1, before.serial));
            if (before.size == 8) {
                expected.add("{k=" + open.remove(key).key + ", v=9} 9 size");
            }
            if (random.nextInt(4) == 0) {
                int seconds = random.nextInt(100) == 0 ? 150 : random.nextInt(12);
                rig.advance(Duration.ofSeconds(seconds));
                now += seconds;
                for (Open due : open.values().stream()
                        .sorted(Comparator.comparingLong(Open::deadline).thenComparingInt(Open::serial))
                        .toList()) {
                    if (due.deadline() <= now) {
                        open.remove(due.key);
                        expected.add("{k=%s, v=%s} %s %s"
                                .formatted(
                                        due.key,
                                        due.size,
                                        due.size,
                                        due.deadline() == due.began + 200 ? "age" : "timeout"));
                    }
                }
                ((LocalRig) rig).mayRestart(random);
            }
        }
        assertThat(delivered()).isEqualTo(expected);
        assertThat(engine().status().openGroups()).isEqualTo(open.size());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"list(v) as v", "list(v) as v, max(v) as most", "count(distinct v % 500) as v", "median(v) as v"
            })
    void largeGroupsThatTakeTurnsGiveTheWholeBodyResult(String select) {
        String step = "group?by=k&select=" + select;
        start(step + MANUAL);
        Random random = new Random(Exploring.seed(6));
        List<Map<String, Object>> rows = IntStream.range(0, 1500)
                .mapToObj(n -> row(random.nextInt(3), 100_000 + n))
                .toList();
        for (Map<String, Object> row : rows) {
            engine().add(Body.of(row));
            ((LocalRig) rig).mayRestart(random);
        }
        rig.flush();
        assertThat(rig.delivered().stream().map(FinishedGroup::row).toList())
                .isEqualTo(
                        new Pipeline(Plan.of(Definition.parse(step)), null, Parallelism.of(1)).process(Body.of(rows)));
    }

    @Test
    void aBatchFarLargerThanTheCacheCountsWhollyOrNotAtAll() {
        start(SUM + "&batch=true&messageId=k || ' ' || v&maxWaiting=100000" + MANUAL);
        List<Object> rows = IntStream.range(0, 20_000)
                .<Object>mapToObj(n -> row(n % 9000, n))
                .collect(Collectors.toList());
        rig.send(Body.of(List.of(row(5, -1))));
        rows.add(row(1, "bad"));
        assertThatThrownBy(() -> rig.send(Body.of(rows.iterator()))).hasMessageContaining("'bad'");
        assertThat(engine().status().openGroups()).isOne();
        rows.remove(20_000);
        rig.send(Body.of(rows.iterator()));
        rig.send(Body.of(rows.iterator()));
        rig.flush();
        List<FinishedGroup> groups = rig.delivered();
        assertThat(groups).hasSize(9000);
        assertThat(groups.stream()
                        .mapToLong(group -> (Long) ((Map<?, ?>) group.row()).get("v"))
                        .sum())
                .isEqualTo(20_000L * 19_999 / 2 - 1);
    }

    @Test
    void aSenderMayFillItsObjectsAgain() {
        start("group?by=k&select=rows() as all, first(v) as v" + MANUAL);
        List<Object> items = new ArrayList<>();
        Map<String, Object> row = new LinkedHashMap<>(Map.of("k", items));
        for (int value = 0; value < 2; value++) {
            items.add("a");
            row.put("v", new ArrayList<>(List.of(value)));
            rig.send(Body.of(row));
            items.clear();
        }

        assertThat(flushed()).containsExactly("{k=[a], all=[{k=[a], v=[0]}, {k=[a], v=[1]}], v=[0]} 2 flush");
    }
}
