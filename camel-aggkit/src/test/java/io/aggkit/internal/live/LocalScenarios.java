package io.aggkit.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.local.LocalEngine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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
}
