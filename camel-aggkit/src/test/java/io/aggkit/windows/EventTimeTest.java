package io.aggkit.windows;

import static io.aggkit.windows.LiveRun.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.store.TestStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.camel.Exchange;
import org.apache.camel.health.HealthCheckRegistry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** When live windows close, and which rows they refuse. */
@Timeout(60)
final class EventTimeTest {
    private static final String SUM = "aggkit:group:w?by=k&select=sum(v) as v&eventTime=at&";
    private static final String MINUTES = SUM + "window=1m&grace=30s";

    private LiveRun run;

    @BeforeEach
    void open(@TempDir Path folder) {
        run = new LiveRun(TestStore.Kind.SQLITE.create(folder));
    }

    @AfterEach
    void close() {
        run.close();
    }

    private void startWithTwoRoutes() throws Exception {
        run.start(MINUTES, routes -> {
            routes.from("direct:in").to("direct:shared");
            routes.from("direct:other").to("direct:shared");
            routes.from("direct:shared").to(MINUTES);
        });
    }

    @Test
    void aWindowWaitsForItsGraceAndALateRowIsKept() throws Exception {
        run.start(MINUTES).sendAll(at("a", "10:00:10", 1), at("a", "10:01:29.999", 2), at("a", "10:00:59.999", 4));
        assertThat(run.open()).containsExactly("5", "2");
        run.sendAll(at("b", "10:01:30", 8), at("c", "10:00:55", 16), at("c", "10:01:00", 32));
        run.flush();
        run.awaitSent("5 window", "2 flush", "8 flush", "32 flush");
        run.awaitRejected("late 16");
        assertThat(run.out.get(0).getBody())
                .hasToString("{k=a, window_start=2024-05-01T10:00Z, window_end=2024-05-01T10:01Z, v=5}");
        assertThat(run.out.get(0).getHeaders())
                .containsEntry(AggkitHeaders.KEY, "a")
                .containsEntry(AggkitHeaders.SIZE, 2L);
    }

    @Test
    void aRowThatComesAgainIsADuplicateAndNotLate() throws Exception {
        run.start(MINUTES + "&messageId=v");
        for (int round = 0; round < 2; round++) {
            run.sendAll(at("a", "10:00:10", 1), at("a", "10:05:00", 2), at("a", "10:00:20", 4));
        }
        run.send(at("a", "10:00:30", 8));
        run.awaitRejected("late 4", "late 8");
        run.awaitSent("1 window");
    }

    @Test
    void theRowsOfOneMessageDoNotMakeEachOtherLate() throws Exception {
        run.start(MINUTES + "&batch=true&where=v <> 16").send(List.of(at("a", "10:09:00", 1), at("a", "10:00:10", 2)));
        run.send(List.of(at("a", "10:00:00", 16), at("a", "10:09:01", 4), at("a", "10:00:20", 8)));
        run.flush();
        run.awaitSent("2 window", "5 flush");
        run.awaitRejected("late 8");
    }

    @Test
    void aRejectedRowOfABatchCountsWhenItIsSentAgain() throws Exception {
        String uri = MINUTES + "&batch=true&format=csv&messageId=v";
        run.start(routes -> {
            routes.from("direct:in").to(uri);
            routes.from("aggkit:rejected:w")
                    .process(row -> run.clock.advance(Duration.ofHours(2)))
                    .to("direct:in");
        });
        run.send("k,at,v\na,2025-01-01T02:00:00Z,7\n");
        await().untilAsserted(() -> assertThat(
                        run.sender().requestBody("aggkit:get:w", "", List.class).toString())
                .contains("v=7"));
    }

    @Test
    void aGroupWithoutAResultRunsNoStepOfARouteThatCannotHandleIt() throws Exception {
        String uri = "aggkit:group:w?select=max(v) as v&eventTime=at&window=2m&slide=1m&grace=0&deliveryTimeout=300ms";
        run.start(uri).sendAll(at("a", "10:00:10", 1), at("a", "10:01:10", "many"));
        assertThatThrownBy(run::flush).hasStackTraceContaining("no order");
        assertThat(run.sent()).containsExactly("1 window");
    }

    @Test
    void aRowThatWhereLeavesOutMovesEventTimeIfItHasOne() throws Exception {
        run.start(MINUTES + "&where=v > 0")
                .sendAll(at("a", "10:00:10", 1), Map.of("k", "a", "v", 0), at("a", "10:02:00", 0));
        run.awaitSent("1 window");
    }

    @Test
    void anEarlyRowClosesNothingAndEventTimeStaysBehindTheClock() throws Exception {
        run.start(MINUTES + "&idleTimeout=1d");
        Function<Integer, Object> inMinutes = minutes ->
                Map.of("k", "a", "v", minutes, "at", run.clock.instant().plusSeconds(60L * minutes));
        run.sendAll(inMinutes.apply(0), inMinutes.apply(61), inMinutes.apply(60), inMinutes.apply(0));
        run.awaitRejected("early 61");
        run.pass(Duration.ofSeconds(89));
        assertThat(run.open()).containsExactly("0", "60");
        run.pass(Duration.ofSeconds(1));
        run.awaitSent("0 window");
    }

    @Test
    void whenAllIsQuietEventTimeGoesOnUntilTheWindowsAreSent() throws Exception {
        run.start(MINUTES).send(at("a", "10:59:50", 1));
        run.pass(Duration.ofSeconds(60 + 39));
        assertThat(run.open()).containsExactly("1");
        run.pass(Duration.ofSeconds(1));
        run.awaitSent("1 window");
        run.pass(Duration.ofHours(5));
        run.sendAll(at("a", "11:00:00", 2), at("a", "10:59:59", 4));
        assertThat(run.open()).containsExactly("2");
        run.awaitRejected("late 4");
    }

    @Test
    void aTrickleOfOldRowsHoldsNoWindowOpen() throws Exception {
        run.start(SUM + "window=10m&grace=0");
        for (int row = 0; row < 5; row++) {
            run.send(at("a", "10:00:00", 1));
            run.clock.advance(Duration.ofMinutes(3));
        }
        run.awaitSent("5 window");
    }

    @Test
    void timeWhileTheProcessIsDownDoesNotCount() throws Exception {
        run.start(MINUTES).sendAll(at("a", "10:05:10", 1));
        run.close();
        run.clock.advance(Duration.ofDays(1));
        run.start(MINUTES).pass(Duration.ofSeconds(30));
        run.sendAll(at("a", "10:00:00", 2), at("a", "10:05:20", 4));
        run.pass(Duration.ofMinutes(3));
        run.awaitSent("5 window");
        run.awaitRejected("late 2");
    }

    @Test
    void aRouteThatRunsAheadMakesNoRowOfAnotherLate() throws Exception {
        startWithTwoRoutes();
        run.sendAll(at("a", "10:00:10", 1), at("a", "12:00:00", 2));
        run.sender().sendBody("direct:other", at("a", "10:00:20", 4));
        startWithTwoRoutes();
        assertThat(run.open()).containsExactly("5", "2");
        run.sender().sendBody("direct:other", at("a", "10:01:30", 8));
        run.awaitSent("5 window");
    }

    @Test
    void aQuietRouteHoldsNoWindowOpen() throws Exception {
        startWithTwoRoutes();
        run.sender().sendBody("direct:other", at("a", "10:00:20", 1));
        run.pass(Duration.ofSeconds(59));
        run.send(at("a", "10:05:00", 2));
        assertThat(run.open()).containsExactly("1", "2");
        run.pass(Duration.ofSeconds(1));
        run.awaitSent("1 window");
        assertThat(run.open()).containsExactly("2");
    }

    @Test
    void aRowAfterAFlushOpensItsWindowAnew() throws Exception {
        run.start(SUM + "window=1m&slide=30s&grace=0").sendAll(at("a", "10:00:10", 1), at("b", "10:00:10", 2));
        run.flush("'a'");
        run.send(at("a", "10:00:20", 4));
        assertThat(run.get("'a'")).hasSize(2);
        run.send(at("c", "10:00:30", 8));
        run.awaitSent("1 flush", "1 flush", "2 window", "4 window");
    }

    @Test
    void aRowIsLateIfOneOfItsWindowsHasBeenSent() throws Exception {
        run.start(SUM + "window=1m&slide=30s&grace=0")
                .sendAll(at("a", "10:00:10", 1), at("a", "10:00:30", 2), at("a", "10:00:20", 4));
        run.flush();
        run.awaitSent("1 window", "3 flush", "2 flush");
        run.awaitRejected("late 4");
    }

    @Test
    void aLongerGraceSendsNoWindowTwice() throws Exception {
        run.start(MINUTES).sendAll(at("a", "10:00:10", 1), at("a", "10:02:00", 2));
        run.awaitSent("1 window");
        run.start(SUM + "window=60s&grace=1h").send(at("a", "10:00:20", 4));
        run.awaitRejected("late 4");
    }

    @Test
    void otherWindowsNeedAFlushAndThenBeginAnew() throws Exception {
        run.start(MINUTES).send(at("a", "12:00:10", 1));
        assertThatThrownBy(() -> run.start(SUM + "sessionGap=1m&grace=0"))
                .hasStackTraceContaining("sessionGap differs");
        run.start(MINUTES).flush();
        run.start(SUM + "sessionGap=1m&grace=0").sendAll(at("a", "10:00:00", 2), at("a", "10:01:01", 4));
        run.awaitSent("1 flush", "2 window");
    }

    @Test
    void anAddedAggregateIsMissingInEachWindowWithAnOlderRow() throws Exception {
        String sliding = "aggkit:group:w?eventTime=at&window=2m&slide=1m&grace=0&select=count(*) as n";
        run.start(sliding).send(at("a", "10:00:10", 1));
        run.start(sliding + ", sum(v) as v").send(at("a", "10:01:10", 2));
        run.flush();
        run.awaitSent("null window", "null flush", "2 flush");
    }

    @Test
    void aRowJoinsTwoSessionsAndOneOfASentSessionIsLate() throws Exception {
        run.start("aggkit:group:w?by=k&select=list(v) as v&eventTime=at&sessionGap=30m&grace=1h");
        run.sendAll(at("a", "10:50:00", 1), at("a", "10:00:00", 2), at("a", "10:25:00", 3), at("b", "12:20:00", 4));
        assertThat(run.open()).containsExactly("[2, 1, 3]", "[4]");
        run.sendAll(at("b", "12:20:01", 5), at("a", "11:20:00", 6), at("a", "11:20:01", 7), at("c", "10:50:00", 8));
        run.flush();
        run.awaitSent("[2, 1, 3] window", "[4, 5] flush", "[7] flush");
        run.awaitRejected("late 6", "late 8");
    }

    @Test
    void aRowThatIsOutOfOrderSendsTheLaterOnesAgain() throws Exception {
        run.start(SUM + "window=1m&slide=row&grace=2m");
        run.sendAll(
                at("a", "10:00:00", 1),
                at("a", "10:01:00", 2),
                at("a", "10:01:31", 4),
                at("a", "10:00:30", 8),
                at("a", "09:59:30", 16));
        run.flush();
        run.awaitSent("1 window", "3 window", "6 window", "9 window", "11 window");
        run.awaitRejected("late 16");
    }

    @Test
    void windowsWhosePartsDoNotCombineComeAsAFault() throws Exception {
        List<String> faults = new CopyOnWriteArrayList<>();
        String uri = "aggkit:group:w?select=max(v) as v&eventTime=at&window=2m&slide=1m&grace=0";
        run.start(uri, routes -> {
            routes.onException(AggkitException.class)
                    .handled(true)
                    .process(failed -> faults.add(
                            failed.getProperty(Exchange.EXCEPTION_CAUGHT).toString()));
            routes.from("direct:in").to(uri);
        });
        run.sendAll(at("a", "10:00:10", 1), at("a", "10:01:10", "many"));
        run.flush();
        run.awaitSent("1 window", "many flush");
        assertThat(faults).singleElement().asString().contains("10:02:00Z", "'many'", "no order");
    }

    @Test
    void theFiguresShowEventTimeAndLateRows() throws Exception {
        run.start(MINUTES).sendAll(at("a", "10:05:00", 1), at("a", "10:00:00", 2));
        assertThat(HealthCheckRegistry.get(run.camel())
                        .getCheck("aggkit-live:w")
                        .orElseThrow()
                        .call()
                        .getDetails())
                .containsEntry("eventTime", "2024-05-01T10:05:00Z")
                .containsEntry(
                        "eventLagMillis",
                        Duration.between(Instant.parse("2024-05-01T10:05:00Z"), run.clock.instant())
                                .toMillis())
                .containsEntry("lateRows", 1L);
    }

    @Test
    void aKeyWithManyPartsKeepsThemAllAndLeavesNothingBehind(@TempDir Path folder) throws Exception {
        TestStore store = TestStore.Kind.SQLITE.create(folder);
        String uri = "aggkit:group:w?select=sum(v) as v&eventTime=epoch_ms(t)&window=2s&slide=1s&grace=1d&batch=true";
        List<Integer> seconds = new ArrayList<>(IntStream.range(0, 3000).boxed().toList());
        Collections.shuffle(seconds, new Random(1));
        try (LiveRun large = new LiveRun(store)) {
            for (int from = 0; from < seconds.size(); from += 1000) {
                large.start(uri)
                        .send(seconds.subList(from, from + 1000).stream()
                                .map(t -> Map.of("t", t * 1000, "v", t))
                                .toList());
            }
            large.send(List.of(Map.of("t", 100_000_000, "v", 0)));
            large.flush();
            assertThat(large.bodies("window"))
                    .map(row -> ((Map<?, ?>) row).get("v"))
                    .isEqualTo(LongStream.rangeClosed(0, 3000)
                            .mapToObj(t -> Math.max(0, t - 1) + t % 3000)
                            .toList());
        }
        try (LiveRun again = new LiveRun(store)) {
            again.start(uri);
        }
        assertThat(store.bytes()).isLessThan(3000);
    }
}
