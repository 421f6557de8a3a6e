package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.live.LiveNames;
import io.aggkit.internal.camel.stream.EventStores;
import io.aggkit.internal.event.EventStore;
import io.aggkit.internal.identity.StoredRejectedRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that fails, and is then mended, replaced or taken away. Each amount is a row. */
final class MendedFilesTest extends LiveRoutes {
    private static final String TOTAL = "aggkit:group:sum?select=sum(v) as total&format=json&completionManual=true";
    private static final String STREAM = "aggkit:stream:sale?id='1'&type='Sold'";

    private final AtomicInteger failures = new AtomicInteger();

    enum Way {
        SPLIT,
        CHUNKS,
        WHOLE,
        STREAM,
        MERGE,
        MERGE_TO_STREAM
    }

    private void start(Way way) throws Exception {
        String from = "file:" + folder.resolve("in") + "?initialDelay=0&delay=10&delete=true";
        start(dsl -> {
            dsl.onException(Exception.class).process(failed -> failures.incrementAndGet());
            switch (way) {
                case SPLIT -> dsl.from(from).split(dsl.body().tokenize("\n")).to(TOTAL);
                case CHUNKS ->
                    dsl.from(from).split().tokenize("\n", 2).streaming().to(TOTAL.replace("json", "jsonl&batch=true"));
                case WHOLE ->
                    dsl.from(from)
                            .convertBodyTo(String.class)
                            .setProperty("text", dsl.body())
                            .setBody(file ->
                                    file.getMessage().getBody(String.class).replaceAll(".*oops.*", ""))
                            .to(TOTAL.replace("json", "jsonl&batch=true"))
                            .filter(dsl.exchangeProperty("text").contains("oops"))
                            .throwException(new IOException("A later step"));
                case STREAM -> dsl.from(from).split(dsl.body().tokenize("\n")).to(STREAM);
                case MERGE -> Aggkit.merge("m").from(from).format("jsonl").to(TOTAL, dsl);
                case MERGE_TO_STREAM ->
                    Aggkit.merge("m").from(from).format("jsonl").to(STREAM, dsl);
            }
            if (way.name().endsWith("STREAM")) {
                dsl.from("aggkit:stream:sale?delay=10").to(TOTAL);
            }
            dsl.from("aggkit:group:sum").process(this::collect);
        });
    }

    private Path file() {
        return folder.resolve("in/day.jsonl");
    }

    /** Always with the same time. */
    private void put(Object... amounts) throws IOException {
        String text =
                Stream.of(amounts).map(amount -> "{\"v\":" + amount + "}\n").collect(Collectors.joining());
        Path draft = Files.setLastModifiedTime(
                Files.writeString(folder.resolve("draft"), text), FileTime.fromMillis(1_700_000_000_000L));
        Files.move(draft, file(), StandardCopyOption.ATOMIC_MOVE);
    }

    private void putFailing(Object... amounts) throws IOException {
        int before = failures.get();
        put(amounts);
        await().pollInterval(Duration.ofMillis(5)).until(() -> failures.get() >= before + 2);
    }

    private void putGood(Object... amounts) throws IOException {
        put(amounts);
        await().pollInterval(Duration.ofMillis(5)).until(() -> !Files.exists(file()));
    }

    private AggkitComponent component() {
        return routes.context().getComponent("aggkit", AggkitComponent.class);
    }

    private void assertTotal(Way way, long total) throws Exception {
        if (way.name().endsWith("STREAM")) {
            EventStore events =
                    EventStores.of(ComponentServices.of(component())).get(null);
            await().pollInterval(Duration.ofMillis(10))
                    .until(() -> events.read(
                                    "sale", events.bookmark("sale", "aggkit").position(), 1)
                            .isEmpty());
        }
        flush("sum");
        assertThat(results).containsExactly("{'total':" + total + "}");
        assertThat(StoredRejectedRows.counts(ComponentServices.of(component()).database()))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aMendedFileCountsEachRowOnceThoughItsRowsHaveMovedAndTheNextFileIsNew(Way way) throws Exception {
        start(way);
        putFailing(1, 1, 10, 10, "oops", 100);
        stop();
        put(1000, 10, 1, 100, 1, 10, 1);
        start(way);
        await().until(() -> !Files.exists(file()));
        putGood(1, 1, 10);
        assertTotal(way, 1123 + 12);
    }

    @ParameterizedTest
    @EnumSource(names = {"SPLIT", "STREAM"})
    void aFileCanBeMendedInSeveralSteps(Way way) throws Exception {
        start(way);
        putFailing(1, "oops", 1, "oops");
        putFailing(1, 1, 1, "oops", 10);
        putGood(10, 1, 1, 1, 1, 10);
        assertTotal(way, 24);
    }

    @Test
    void anotherFileWithTheSameNameSizeAndTimeIsNewAndTheSameOneIsNot() throws Exception {
        start(Way.SPLIT);
        putGood(1, 2);
        putGood(1, 3);
        putGood(1, 2);
        assertTotal(Way.SPLIT, 7);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFileAfterOneThatWasTakenAwayIsNew(boolean whileStopped) throws Exception {
        start(Way.SPLIT);
        putFailing(1, 1, "oops");
        if (whileStopped) {
            stop();
        }
        Files.delete(file());
        if (whileStopped) {
            start(Way.SPLIT);
        }
        await().until(() -> LiveNames.of(ComponentServices.of(component()))
                .engineOf("sum")
                .openFiles()
                .isEmpty());
        putGood(1, 1, 1);
        assertTotal(Way.SPLIT, 5);
    }

    @Test
    void aCountedRowThatTheMendedFileLacksIsShown() throws Exception {
        start(Way.SPLIT);
        putFailing(1, 10, "oops");
        putGood(1, 100);
        assertThat(LiveNames.of(ComponentServices.of(component()))
                        .engineOf("sum")
                        .status()
                        .goneRows())
                .isEqualTo(1);
        assertTotal(Way.SPLIT, 111);
    }

    @Test
    void aFileThatPreMoveHasPutAsideIsKnownWhenItIsMovedBack() throws Exception {
        start(dsl -> {
            dsl.onException(Exception.class).process(failed -> failures.incrementAndGet());
            dsl.from("file:" + folder.resolve("in") + "?initialDelay=0&delay=10&preMove=work")
                    .split(dsl.body().tokenize("\n"))
                    .to(TOTAL);
            dsl.from("aggkit:group:sum").process(this::collect);
        });
        Path aside = folder.resolve("in/work/day.jsonl");
        put(1, 10, "oops");
        await().until(() ->
                failures.get() > 0 && routes.context().getInflightRepository().size() == 0);
        Files.writeString(aside, "{\"v\": 100}\n{\"v\": 10}\n{\"v\": 1}\n");
        Files.move(aside, file());
        await().until(() -> Files.exists(folder.resolve("in/work/.camel/day.jsonl")));
        assertTotal(Way.SPLIT, 111);
    }

    @Test
    void rowsThatLeaveAQueueOnlyAfterTheMendedFileHasSucceededCountOnce() throws Exception {
        CountDownLatch mended = new CountDownLatch(1);
        AtomicInteger queued = new AtomicInteger();
        start(dsl -> {
            dsl.onException(Exception.class).process(failed -> failures.incrementAndGet());
            dsl.from("file:" + folder.resolve("in") + "?initialDelay=0&delay=10&delete=true")
                    .split(dsl.body().tokenize("\n"))
                    .validate(row -> !row.getMessage().getBody(String.class).contains("oops"))
                    .process(row -> queued.incrementAndGet())
                    .to("seda:late");
            dsl.from("seda:late?pollTimeout=20")
                    .process(row -> mended.await())
                    .to(TOTAL)
                    .process(row -> queued.decrementAndGet());
            dsl.from("aggkit:group:sum").process(this::collect);
        });
        putFailing(1, 1, "oops");
        putGood(10, 1, 1);
        mended.countDown();
        await().until(() -> queued.get() == 0);
        putGood(1);
        await().until(() -> queued.get() == 0);
        assertTotal(Way.SPLIT, 13);
    }

    @Test
    void rowsOfAMergedFileThatShareTheTargetsIdAllCountOnce() throws Exception {
        start(dsl -> {
            Aggkit.merge("m")
                    .from("file:" + folder.resolve("in") + "?initialDelay=0&delay=10&delete=true")
                    .format("jsonl")
                    .to(TOTAL + "&messageId=v div 10", dsl);
            dsl.from("aggkit:group:sum").process(this::collect);
        });
        putGood(1, 2, 1, 10);
        putGood(10, 1, 2, 1, 100);
        assertTotal(Way.MERGE, 114);
    }
}
