package io.aggkit.windows;

import static io.aggkit.windows.LiveRun.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.camel.Routes;
import io.aggkit.internal.store.TestStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups that are sent or looked at while they are open, and the batching of messages. */
@Timeout(120)
final class OpenGroupsTest {
    private static final String SUM = "by=k&select=sum(v) as v&";

    @TempDir
    Path folder;

    private final String name = "n" + UUID.randomUUID();

    private LiveRun start(String operation, String options) throws Exception {
        return new LiveRun(TestStore.Kind.SQLITE.create(folder)).start(uri(operation, options));
    }

    private String uri(String operation, String options) {
        return "aggkit:" + operation + ":" + name + "?" + options;
    }

    private static Map<String, Object> row(Object key, Object value) {
        return Routes.row("k", key, "v", value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"store=memory", "store=durable", "engine=kafka"})
    void eachChangeIsSentAndAKeyCanBeLookedUpAndClosed(String engine) throws Exception {
        try (LiveRun run = start("group", SUM + "emit=change&completionSize=3&closedRetention=1h&" + engine)) {
            run.sendAll(row(7, 1), row("7", 2));
            run.awaitSent("1 open", "3 open");
            run.send(row("b", 4));
            assertThat(run.get("7")).containsExactly(row(7, 3L));
            assertThat(run.get("'c'")).isEmpty();
            assertThat(run.open()).containsExactlyInAnyOrder("3", "4");
            run.flush("'b'");
            run.sendAll(row("b", 8), row(7, 16));
            run.awaitSent("1 open", "3 open", "4 open", "4 flush", "19 size");
            run.awaitRejected("closed 8");
            assertThat(run.open()).isEmpty();
        }
    }

    @Test
    void aClosedKeyOpensAgainAfterItsRetention() throws Exception {
        String options = SUM + "completionSize=1&maxAge=1h&closedRetention=1h&idRetention=1m";
        try (LiveRun run = start("group", options)) {
            run.send(row("a", 1));
            run.pass(Duration.ofMinutes(59));
            run.start(uri("group", options)).send(row("a", 2));
            run.pass(Duration.ofMinutes(1));
            run.send(row("a", 4));
            run.awaitSent("1 size", "4 size");
            run.awaitRejected("closed 2");
        }
    }

    @Test
    void changedGroupsAreSentAtMostThatOftenAlsoAfterAStop() throws Exception {
        try (LiveRun run = start("group", SUM + "emit=5s")) {
            run.sendAll(row("a", 1), row("b", 2), row("a", 4));
            run.start(uri("group", SUM + "emit=5s")).pass(Duration.ofSeconds(5));
            run.awaitSent("5 open", "2 open");
            run.send(row("b", 8));
            run.pass(Duration.ofSeconds(4));
            run.send(row("b", 16));
            run.pass(Duration.ofSeconds(1));
            run.pass(Duration.ofHours(1));
            run.flush();
            run.awaitSent("5 open", "2 open", "26 open", "5 flush", "26 flush");
        }
    }

    @Test
    void overlappingWindowsThatHaveChangedAreSentOnce() throws Exception {
        try (LiveRun run = start("group", SUM + "emit=5s&eventTime=at&window=2m&slide=1m&grace=1h")) {
            run.sendAll(at("a", "10:01:00", 1), at("a", "10:00:00", 2));
            run.pass(Duration.ofSeconds(5));
            run.awaitSent("2 open", "3 open", "1 open");
        }
    }

    @Test
    void aFoldThatGoesOnDoesNotChangeWhatWasSent() throws Exception {
        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
            run.start(
                    "aggkit:group:" + name,
                    routes -> routes.from("direct:in")
                            .to(Aggkit.group()
                                    .fold("v", ArrayList.class, first -> new ArrayList<>(), OpenGroupsTest::append)
                                    .emit("change")
                                    .store("memory")
                                    .live(routes.getContext(), name)));
            run.sendAll(1, 2);
            run.awaitSent("[1] open", "[1, 2] open");
        }
    }

    @SuppressWarnings({"rawtypes", "unchecked"})
    private static ArrayList append(ArrayList items, Object item) {
        items.add(item);
        return items;
    }

    @ParameterizedTest
    @ValueSource(strings = {"store=durable", "engine=kafka"})
    void anyProcessSeesAllGroupsAndClosesOne(String engine) throws Exception {
        TestStore store = TestStore.Kind.POSTGRES.create(folder);
        String options = "select=sum(v) as v&completionManual=true&batch=true&" + engine;
        try (LiveRun owner = new LiveRun(store).start(uri("group", "by=k, n&" + options));
                LiveRun other = new LiveRun(store).start(uri("group", "by=n, k&" + options))) {
            other.send(IntStream.range(0, 2500)
                    .mapToObj(n -> Map.of("k", "a", "n", n, "v", n))
                    .toList());
            assertThat(other.get("12, 'a'")).containsExactly(Map.of("k", "a", "n", 12, "v", 12L));
            assertThat(owner.get("'a', 13")).containsExactly(Map.of("k", "a", "n", 13, "v", 13L));
            other.flush("0, 'a'");
            assertThat(Stream.concat(owner.sent().stream(), other.sent().stream()))
                    .containsExactly("0 flush");
            assertThat(other.open()).hasSize(2499).doesNotHaveDuplicates().doesNotContain("0");
        }
    }

    @Test
    void allGroupsAreReadAsTheyAreAskedFor() throws Exception {
        try (LiveRun run = start("group", SUM + "completionManual=true&batch=true")) {
            run.send(IntStream.range(0, 1500).mapToObj(n -> row(n, 1)).toList());
            Iterator<?> rows = run.get("").iterator();
            assertThat(rows.next()).isEqualTo(row(0, 1L));
            run.send(List.of(row(1499, 1), row(1500, 1)));
            assertThat(rows).toIterable().hasSize(1499).last().isEqualTo(row(1499, 2L));
        }
    }

    @Test
    void theKeyComesFromAHeaderABodyOrJson() throws Exception {
        try (LiveRun run = start("distinct", "by=k&emit=change")) {
            run.send(row("a", 1));
            String get = "aggkit:get:" + name + "?key=";
            for (Object found : List.of(
                    run.sender().requestBodyAndHeader(get + "header('id')", "", "id", "a"),
                    run.sender().requestBody(get + "lower(id)", Map.of("id", "A")),
                    run.sender().requestBody(get + "id", "{\"id\": \"a\"}"))) {
                assertThat(found).isEqualTo(List.of(row("a", 1)));
            }
            assertThatThrownBy(() -> run.sender().requestBody(get + "id", Map.of("key", "a")))
                    .hasStackTraceContaining("'id'");
            assertThatThrownBy(() -> run.get("1, 2")).hasStackTraceContaining("a value for each key");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"first", "last"})
    void listsStayUnderASizeAndKeepHeaders(String which) throws Exception {
        String options = "by=header('tenant')&completionBytes=2000&maxAge=1h&keepHeaders=" + which;
        try (LiveRun run = start("list", options)) {
            List<String> bodies =
                    List.of("ä".repeat(400), "b".repeat(700), "c".repeat(400), "d".repeat(101), "e".repeat(3000));
            for (int n = 0; n < bodies.size(); n++) {
                run.start(uri("list", options))
                        .sender()
                        .sendBodyAndHeaders("direct:in", bodies.get(n), Map.of("tenant", "x", "n", n, "live", this));
            }
            run.flush();
            assertThat(run.bodies("bytes"))
                    .containsExactly(bodies.subList(0, 3), bodies.subList(3, 4), bodies.subList(4, 5));
            assertThat(run.out).map(list -> list.getHeader("n")).containsExactly(which.equals("first") ? 0 : 2, 3, 4);
            assertThat(run.out.get(0).getHeaders())
                    .containsEntry(AggkitHeaders.KEY, "x")
                    .doesNotContainKey("live");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "distinct | by=k                                                              | [0, 2]",
                "runs     | by=k&maxAge=1h&keepHeaders=first                                  | [0, 2]",
                "runs     | by=k&maxAge=1h&keepHeaders=last                                   | [1, 2]",
                "group    | eventTime=at&window=2m&slide=1m&grace=1h&keepHeaders=first        | [1, 0, 0]",
                "group    | eventTime=at&window=2m&slide=1m&grace=1h&keepHeaders=last         | [2, 2, 0]"
            })
    void theHeadersAreThoseOfARowOfTheGroup(String operation, String options, String expected) throws Exception {
        try (LiveRun run = start(operation, options)) {
            List<Object> rows = List.of(at("a", "10:01:00", 1), at("a", "10:00:00", 1), at("b", "10:00:00", 1));
            for (int n = 0; n < rows.size(); n++) {
                run.sender()
                        .sendBodyAndHeaders(
                                "direct:in", rows.get(n), Map.of("n", n, AggkitHeaders.MESSAGE_ID, "row" + n));
            }
            run.flush();
            assertThat(run.out.stream().map(group -> group.getHeader("n")).toList())
                    .hasToString(expected);
            assertThat(run.out)
                    .allMatch(group -> group.getHeader(AggkitHeaders.MESSAGE_ID, String.class)
                            .startsWith(name));
        }
    }
}
