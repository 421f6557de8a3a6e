package io.aggkit.camel;

import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import io.aggkit.internal.store.TestStore;
import io.aggkit.windows.LiveRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code map}, {@code lookup}, {@code unnest} and {@code now()} do with rows that come over time. */
@Timeout(120)
final class LiveReportsTest {
    private static final String WINDOWS =
            "select=id, v * 2 as twice, sum(v) over (partition by k rows unbounded preceding) as balance,"
                    + " median(v) over (partition by k rows unbounded preceding) as middle, lag(v, 2, -1) over (partition by k) as earlier,"
                    + " list(v) filter (where v > 2) over (partition by k rows between 3 preceding and 1 preceding) as recent,"
                    + " row_number() over (partition by k) as place&where=v <> 5&having=place % 7 <> 0";

    @TempDir
    Path folder;

    private static List<Map<String, Object>> orders(int seed) {
        Random random = new Random(seed);
        return IntStream.range(0, 60)
                .mapToObj(id -> row(
                        "id",
                        id,
                        "k",
                        "k" + random.nextInt(3),
                        "v",
                        random.nextInt(9),
                        "lines",
                        random.ints(random.nextInt(4), 0, 3)
                                .mapToObj(sku -> row("sku", "s" + sku, "qty", 1))
                                .toList()))
                .toList();
    }

    /** Sends the rows over two starts, with some of them twice, and compares with the result for a whole body. */
    private void assertLikeAWholeBody(TestStore.Kind kind, String operation, String options, String live)
            throws Exception {
        List<Map<String, Object>> rows = orders(options.length());
        String uri = "aggkit:" + operation + ":r" + UUID.randomUUID() + "?" + options + "&messageId=id" + live;
        try (LiveRun run = new LiveRun(kind.create(folder))) {
            for (List<Map<String, Object>> part : List.of(rows.subList(0, 35), rows.subList(25, rows.size()))) {
                run.start(uri);
                run.sendAll(live.contains("batch") ? new Object[] {part} : part.toArray());
            }
            run.flush();
            assertThat(run.closed().stream().map(Object::toString))
                    .containsExactlyInAnyOrderElementsOf(
                            ((List<?>) Aggkit.parse(operation + "?" + options).apply(rows))
                                    .stream().map(Object::toString).toList());
            assertThat(run.rejected).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, ''", "POSTGRES, &batch=true", "SQLITE, &engine=kafka"})
    void framesThatLookBackGoOnAfterAStop(TestStore.Kind kind, String live) throws Exception {
        assertLikeAWholeBody(kind, "map", WINDOWS, live);
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, ''", "POSTGRES, &batch=true", "SQLITE, &engine=kafka"})
    void equalItemsAllCountAndAnOrderThatComesAgainDoesNot(TestStore.Kind kind, String live) throws Exception {
        assertLikeAWholeBody(
                kind,
                "group",
                "unnest=lines&let=lines.qty * v as net&by=lines.sku as sku&select=count(*) as n, sum(net) as net, list(id order by v desc) as ids",
                "&completionManual=true" + live);
    }

    @Test
    void aLookUpSeesItsFileChangeAndKeepsTheHeaders() throws Exception {
        Path table = Files.writeString(folder.resolve("t.csv"), "k,v\na,1\n");
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start("aggkit:lookup:l?on=k&unmatched=fail&with=" + table);
            run.sender().sendBodyAndHeader("direct:in", row("k", "a"), "tenant", "t1");
            assertThatThrownBy(() -> run.send(row("k", "b"))).hasStackTraceContaining("'b' is not in the other table");
            Files.writeString(table, "k,v\nb,2\n");
            run.send(row("k", "b"));
            run.awaitSent("1 rule", "2 rule");
            assertThat(run.out.get(0).getHeader("tenant")).isEqualTo("t1");
        }
    }

    @Test
    void aRunningTotalThatIsAddedLaterIsMissingAndNeverPartial() throws Exception {
        String window = " over (partition by k rows unbounded preceding)";
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start("aggkit:map:m?select=count(*)" + window + " as v").send(row("k", "a", "x", 5));
            run.awaitSent("1 rule");
            run.start("aggkit:map:m?select=concat(count(*)" + window + ", ':', sum(x)" + window
                    + ", ':', sum(x) over (partition by k rows 1 preceding)) as v");
            run.sendAll(row("k", "a", "x", 1), row("k", "b", "x", 2), row("k", "a", "x", 3));
            run.awaitSent("1 rule", "2:: rule", "1:2:2 rule", "3::4 rule");
        }
    }

    @Test
    void aRowKeepsTheTimeAtWhichItCameAndIsStillKnownWhenItComesAgain() throws Exception {
        String uri =
                "aggkit:group:n?select=list(epoch_ms(now())) as times, epoch_ms(now()) as latest&messageId=id&completionManual=true";
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            long first = run.clock.millis();
            run.start(uri).send(row("id", 1));
            run.clock.advance(Duration.ofMinutes(1));
            run.sendAll(row("id", 1), row("id", 2));
            run.clock.advance(Duration.ofMinutes(1));
            run.start(uri).flush();
            assertThat(run.closed())
                    .containsExactly(row("times", List.of(first, first + 60_000), "latest", first + 60_000));
            assertThat(run.rejected).isEmpty();
        }
    }

    @Test
    void aWholeBodyHasOneTimeInItsZoneAlsoWhereItHasNoRow() throws Exception {
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start(routes -> routes.from("direct:in")
                    .to("aggkit:group?timeZone=Pacific/Kiritimati&by=k&keys=a,b&where=now() is not null"
                            + "&select=current_date as day, max(now()) = now() as same&having=current_date = day"));
            LocalDate day = LocalDate.ofInstant(run.clock.instant(), ZoneId.of("Pacific/Kiritimati"));
            assertThat(run.sender().requestBody("direct:in", List.of(row("k", "a"))))
                    .isEqualTo(
                            List.of(row("k", "a", "day", day, "same", true), row("k", "b", "day", day, "same", null)));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            map:a?select=sum(v) over ()                                             # sum(v) over () needs the whole input
            map:a?select=lead(v) over (partition by k)                              # needs the whole input
            map:a?select=lag(v) over (order by k)                                   # needs the whole input
            map:a?select=lag(v) over (partition by k), lag(v) over (partition by j) # the same partition by
            map:a?select=lag(v) over ()&engine=kafka                                # partition by of over
            distinct:a?byAny=k, j                                                   # byAny needs the whole input
            group:a?by=rollup(k)&maxAge=1s                                          # each key closes by itself
            pivot:a?by=k&on=j&totals=All&maxAge=1s                                  # each key closes by itself
            lookup:a?on=k                                                           # needs the option with
            """)
    void whatNeedsTheWholeInputDoesNotStart(String step, String reason) throws Exception {
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            assertThatThrownBy(() -> run.start("aggkit:" + step)).hasStackTraceContaining(reason);
        }
    }

    @ParameterizedTest
    @CsvSource({"''", "&engine=kafka"})
    void aBalanceGoesOnThroughAChangeOrTheStartIsRefused(String engine) throws Exception {
        String uri = "aggkit:map:b" + UUID.randomUUID()
                + "?select=sum(x) over (partition by k rows unbounded preceding) as v" + engine;
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start(uri).send(row("k", "a", "x", 5));
            run.flush();
            run.start(uri + "&missing=n/a&where=x > 0&having=v > 0").send(row("k", "a", "x", 1));
            run.awaitSent("5 rule", "6 rule");
            assertThatThrownBy(() -> run.start(uri.replace("by k", "by x")))
                    .hasStackTraceContaining("partition by differs");
            assertThatThrownBy(() ->
                            run.start(uri + "&having=count(*) over (partition by k rows unbounded preceding) > 1"))
                    .hasStackTraceContaining("missing for the rows so far");
        }
    }

    @Test
    void aWordDoesNotBlockItsPartition() throws Exception {
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start("aggkit:map:m?select=coalesce(lag(x) over () + 1, 0) as v")
                    .send(row("x", 1));
            assertThatThrownBy(() -> run.send(row("x", "many"))).hasStackTraceContaining("'many'");
            run.send(row("x", 7));
            run.awaitSent("0 rule", "2 rule");
        }
    }

    @Test
    void noItemOfAChangedOrderCountsUnlessItIsSentAgain() throws Exception {
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start("aggkit:group:g?unnest=lines as l&select=list(l) as v&messageId=id&completionManual=true");
            run.sendAll(row("id", 1, "lines", List.of("a", "b")), row("id", 1, "lines", List.of("x", "a", "b")));
            await().until(() -> run.rejected.size() == 3);
            run.sender()
                    .sendBodyAndHeader(
                            "direct:in",
                            row("id", 1, "lines", List.of("x", "a", "b"), "l", "x"),
                            AggkitHeaders.REASON,
                            "conflict");
            run.flush();
            assertThat(run.closed()).containsExactly(row("v", List.of("a", "b", "x")));
        }
    }

    @Test
    void aBatchCountsOnceWhenItsBadRowsAreSentAgain() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            String uri = "aggkit:group:g?select=sum(x) as v&batch=true&rejectsTo=direct:bad&completionManual=true";
            run.start(routes -> {
                routes.from("direct:bad").errorHandler(routes.noErrorHandler()).process(exchange -> {
                    if (attempts.incrementAndGet() == 1) {
                        throw new IllegalStateException("down");
                    }
                });
                routes.from("direct:in")
                        .errorHandler(routes.defaultErrorHandler()
                                .maximumRedeliveries(1)
                                .redeliveryDelay(0))
                        .to(uri);
                routes.from("direct:get").to("aggkit:get:g");
            });
            run.send(List.of(row("x", 1), row("x", "bad"), row("x", 2)));
            assertThat(attempts).hasValue(2);
            assertThat(Routes.json(run.sender().requestBody("direct:get", ""))).isEqualTo("[{'v':3}]");
        }
    }
}
