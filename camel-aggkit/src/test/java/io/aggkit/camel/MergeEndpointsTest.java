package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import io.aggkit.MergeBuilder;
import io.aggkit.camel.StreamRig.Kind;
import io.aggkit.internal.camel.merge.MergeSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class MergeEndpointsTest {
    private final List<Object> received = new CopyOnWriteArrayList<>();
    private Path folder;
    private StreamRig rig;

    @BeforeEach
    void prepare(@TempDir Path temporary) {
        folder = temporary;
        rig = new StreamRig(Kind.SQLITE, folder);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    private void start(MergeBuilder merge) throws Exception {
        rig.start(routes -> {
            routes.from("direct:out")
                    .process(exchange -> received.add(exchange.getMessage().getBody()));
            routes.from("direct:screen")
                    .filter(routes.body().isEqualTo("no"))
                    .stop()
                    .end()
                    .transform(routes.simple("${body}!"));
            merge.to("direct:out", routes);
        });
    }

    private Exchange send(String uri, Object body, String id) throws IOException {
        return rig.send(uri, body, Map.of(AggkitHeaders.MESSAGE_ID, id));
    }

    @Test
    void idsCountPerSourceAndOutliveARestart() throws Exception {
        start(Aggkit.merge("m").from("direct:a", "direct:b"));
        send("direct:a", "first", "1");
        send("direct:b", "second", "1");
        start(Aggkit.merge("m").from("direct:a", "direct:b"));
        send("direct:a", "first", "1");
        send("direct:a", "changed", "1");

        assertThat(rig.send("direct:a", "nameless", Map.of()).getException()).hasMessageContaining("messageId");
        assertThat(received).containsExactly("first", "second");
        assertThat(rig.status("m").duplicates()).isEqualTo(1);
        assertThat(rig.status("m").rejected()).isEqualTo(1);
    }

    @Test
    void itsRouteCanBeStoppedAndStarted() throws Exception {
        start(Aggkit.merge("m").from("seda:a", rig.uri("b")).transform("direct:screen"));
        rig.write("b-1", "T", "1", null);
        await().until(() -> received.size() == 1);
        rig.restartRoute("merge-m");
        rig.write("b-1", "T", "2", null);
        send("seda:a", "3", "1");
        await().untilAsserted(() -> assertThat(received).containsExactlyInAnyOrder("1!", "2!", "3!"));
    }

    @Test
    void aConditionOnColumnsOfTextNeedsAFormat() throws Exception {
        start(Aggkit.merge("m").from("direct:a").where("n > 1"));
        assertThat(send("direct:a", "{\"n\":2}", "1").getException()).hasMessageContaining("format");
        start(Aggkit.merge("m").from("direct:a").where("n > 1").format("json"));
        assertThat(send("direct:a", "{\"n\":2}", "1").getException()).isNull();
        assertThat(send("direct:a", "[{\"n\":1},{\"n\":3}]", "2").getException())
                .isNull();
        assertThat(received).map(Object::toString).containsExactly("{n=2}", "{n=3}");
    }

    @Test
    void aConditionThatFailsNamesItsRow() throws Exception {
        start(Aggkit.merge("m").from("direct:a").where("n + 1 > 1").format("csv"));

        assertThat(send("direct:a", "id,n\na,1\nb,2\nc,many\n", "1").getException())
                .hasMessageContaining("row 3");
    }

    @Test
    void kafkaLosesNothingToAStopDuringAFailure() throws Exception {
        SalesTopic topic = new SalesTopic();
        topic.add(9);
        start(Aggkit.merge("m").from(topic.uri("a")).transform((message, source) -> {
            if (received.size() == 4) {
                throw new IllegalStateException("not yet");
            }
            return true;
        }));
        await().atMost(Duration.ofMinutes(1))
                .until(() ->
                        received.size() == 4 && !rig.status("m").sourcesDown().isEmpty());
        start(Aggkit.merge("m").from(topic.uri("a")));
        await().atMost(Duration.ofMinutes(1)).until(() -> topic.committed("a") == 9);
        assertThat(received).hasSize(9).doesNotHaveDuplicates();
    }

    @Test
    void anEndpointDropsByStop() throws Exception {
        start(Aggkit.merge("m").from("direct:a").transform("direct:screen"));
        send("direct:a", "no", "1");
        send("direct:a", "yes", "2");
        assertThat(received).containsExactly("yes!");
        assertThat(rig.status("m").dropped()).isEqualTo(1);
    }

    public static final class Screen {
        public @Nullable Object screen(String body) {
            return switch (body) {
                case "null" -> null;
                case "true", "false" -> Boolean.valueOf(body);
                default -> body + "!";
            };
        }
    }

    @Test
    void aBeanDropsByNullOrFalseAlsoOutsideAMerge() throws Exception {
        rig.bind("screen", new Screen());
        rig.start(routes -> routes.from("direct:a")
                .process(new TransformOrDrop("screen"))
                .process(exchange -> received.add(exchange.getMessage().getBody() + " from "
                        + exchange.getMessage().getHeader(AggkitHeaders.SOURCE))));
        for (String body : List.of("null", "true", "false", "other")) {
            assertThat(rig.send("direct:a", body, Map.of()).getException()).isNull();
        }
        assertThat(received).containsExactly("true from direct:a", "other! from direct:a");
    }

    @Test
    void aQueueDoesNotGoPastAFailure() throws Exception {
        AtomicBoolean failing = new AtomicBoolean(true);
        start(Aggkit.merge("m").from("seda:a").transform((message, source) -> {
            if (failing.getAndSet(false)) {
                throw new IllegalStateException("not yet");
            }
            return true;
        }));
        send("seda:a", "first", "1");
        send("seda:a", "second", "2");
        await().untilAsserted(() -> assertThat(received).containsExactly("first", "second"));
    }

    @Test
    void aSourceThatCannotStartJoinsLater() throws Exception {
        Path late = folder.resolve("late");
        start(Aggkit.merge("m")
                .from("file:" + late + "?autoCreate=false&startingDirectoryMustExist=true&initialDelay=0", "direct:a")
                .format("lines"));
        send("direct:a", "early", "1");
        assertThat(rig.status("m").sourcesDown()).containsExactly("file:" + late);

        Path ready = Files.createDirectory(folder.resolve("ready"));
        Files.writeString(ready.resolve("a.txt"), "same\nsame\n");
        Files.move(ready, late);
        await().until(() -> Files.exists(late.resolve(".camel/a.txt")));
        assertThat(received).containsExactly("early", "same", "same");
    }

    @Test
    void manySourcesFeedOneSetOfTotals() throws Exception {
        rig.start(routes -> {
            Aggkit.merge("m")
                    .from("direct:a", rig.uri("sale"))
                    .to("aggkit:group:totals?select=sum(n) as n&completionSize=3&completionManual=true", routes);
            routes.from("aggkit:group:totals")
                    .process(exchange -> received.add(
                            exchange.getMessage().getBody(Map.class).get("n").toString()));
        });
        send("direct:a", Map.of("n", 1), "1");
        send("direct:a", Map.of("n", 1), "1");
        rig.write("sale-1", "Sold", "{\"n\":0.1}", null);
        rig.write("sale-2", "Sold", "{\"n\":0.2}", null);
        await().untilAsserted(() -> assertThat(received).containsExactly("1.3"));
    }

    @Test
    void eachSourceHasItsOwnIdAndFormat() throws Exception {
        start(Aggkit.merge("m")
                .messageId("id")
                .from("direct:table")
                .from("direct:updates", source -> source.messageId("null").format("json"))
                .from("direct:lines?aggkit.format=csv&block=true&aggkit.messageId=concat(id, ' ', n)"));
        for (int pass = 0; pass < 2; pass++) {
            rig.send("direct:table", Map.of("id", 1), Map.of());
            send("direct:updates", "{\"id\":1}", "a");
            send("direct:updates", "{\"id\":1}", "b");
            rig.send("direct:lines", "id,n\n1,1\n1,1\n1,2", Map.of());
        }
        assertThat(received).hasToString("[{id=1}, {id=1}, {id=1}, {id=1, n=1}, {id=1, n=1}, {id=1, n=2}]");
    }

    @Test
    void aSourceMayHoldSpaces() {
        String query = "sql:select a::int, 'x y:z' from t where b = :#b?aggkit.messageId=a || b&delay=5";
        assertThat(MergeSource.parseAll(" direct:a  " + query + "\n file:my files?x=RAW(a b:c) {{more}} seda:b\n"))
                .extracting(MergeSource::uri)
                .containsExactly(
                        "direct:a",
                        "sql:select a::int, 'x y:z' from t where b = :#b?delay=5",
                        "file:my files?x=RAW(a b:c)",
                        "{{more}}",
                        "seda:b");
    }

    @Test
    void aQueueAsTheTargetIsWaitedFor() throws Exception {
        rig.start(routes -> {
            routes.from("seda:out?pollTimeout=20").throwException(new IOException("Not now"));
            Aggkit.merge("m").from("direct:a").to("seda:out?pollTimeout=20", routes);
        });
        assertThat(send("direct:a", "first", "1").getException()).hasMessage("Not now");
        assertThat(rig.status("m").copied()).isZero();
    }

    @Test
    void aMisspeltColumnFailsAndAnUnknownOneIsShown() throws Exception {
        start(Aggkit.merge("m").from("direct:a").where("amuont > 1"));
        assertThat(send("direct:a", Map.of("amount", 2), "1").getException())
                .hasMessageContaining("Did you mean 'amount'");
        assertThat(send("direct:a", Map.of("other", 2), "2").getException()).isNull();
        assertThat(rig.status("m").unseenColumns()).containsExactly("amuont");
    }
}
