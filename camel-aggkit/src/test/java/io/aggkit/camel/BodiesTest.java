package io.aggkit.camel;

import static io.aggkit.camel.Routes.json;
import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.builder.ExchangeBuilder;
import org.apache.camel.dataformat.csv.CsvDataFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.sqlite.SQLiteDataSource;

final class BodiesTest {
    private static final String TOTALS = "aggkit:group?by=k&select=sum(v) as total";
    private static final String CSV = "k,v\na,1\nb,2\na,3\n";
    private static final String RESULT = "[{'k':'a','total':4},{'k':'b','total':2}]";
    private static final List<Map<String, Object>> ROWS =
            List.of(row("k", "a", "v", 1), row("k", "b", "v", 2), row("k", "a", "v", 3));

    @TempDir
    Path folder;

    @RegisterExtension
    final Routes routes = new Routes();

    public record Total(String k, long total) {}

    private String files(String options) {
        return "file:" + folder + "?initialDelay=0&noop=true" + options;
    }

    @Test
    void streamCachingDoesNotCopyAFile() throws Exception {
        Files.writeString(folder.resolve("rows.CSV"), CSV);
        var statistics = routes.context().getStreamCachingStrategy().getStatistics();
        statistics.setStatisticsEnabled(true);
        routes.start(dsl -> {
            dsl.from(files("")).to("log:before").to(TOTALS).to("mock:out");
            dsl.from("direct:in").to(TOTALS + "&format=csv");
        });
        assertThat(routes.awaitOnlyResult()).isEqualTo(RESULT);
        assertThat(routes.ask(folder.resolve("rows.CSV").toFile())).isEqualTo(RESULT);
        assertThat(routes.ask(folder.resolve("rows.CSV"))).isEqualTo(RESULT);
        assertThat(statistics.getCacheMemoryCounter() + statistics.getCacheSpoolCounter())
                .isZero();

        assertThat(routes.ask(Files.newInputStream(folder.resolve("rows.CSV")))).isEqualTo(RESULT);
        assertThat(statistics.getCacheMemoryCounter()).isOne();
    }

    @Test
    void aFileIsFoundAfterPreMove() throws Exception {
        Files.writeString(folder.resolve("rows.csv"), CSV);
        routes.start(dsl -> dsl.from("file:" + folder + "?initialDelay=0&preMove=.work")
                .to(TOTALS)
                .to("mock:out"));
        assertThat(routes.awaitOnlyResult()).isEqualTo(RESULT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "jsonl", "json&outputType=StreamList"})
    void aFilesCharsetAndNameDescribeOnlyTheFile(String output) throws Exception {
        Files.writeString(folder.resolve("rows.csv"), "k,v\nKöln,1\nKöln,2\n", StandardCharsets.ISO_8859_1);
        routes.start(dsl -> dsl.from(files("&charset=ISO-8859-1"))
                .to("aggkit:list?outputFormat=" + output)
                .to(TOTALS)
                .to("mock:out"));
        assertThat(routes.awaitOnlyResult()).isEqualTo("[{'k':'Köln','total':3}]");
    }

    @Test
    void headersTellTheFormatOfText() throws Exception {
        routes.start();
        assertThat(json(routes.send(TOTALS, CSV, Map.of(Exchange.FILE_NAME, "in/rows.csv"))))
                .isEqualTo(RESULT);
        assertThat(json(routes.send(
                        TOTALS,
                        CSV.getBytes(StandardCharsets.UTF_16BE),
                        Map.of("Content-Type", "text/csv;charset=UTF-16BE"))))
                .isEqualTo(RESULT);
    }

    @Test
    void aCachedStreamIsReadFromItsStart() throws Exception {
        routes.start(dsl -> dsl.from("direct:in")
                .process(exchange ->
                        exchange.getMessage().getBody(InputStream.class).readAllBytes())
                .to(TOTALS + "&format=csv"));
        assertThat(routes.ask(new ByteArrayInputStream(CSV.getBytes(StandardCharsets.UTF_8))))
                .isEqualTo(RESULT);
    }

    @Test
    void exchangesAndMessagesAreRowsWithTheirOwnHeaders() throws Exception {
        routes.start(dsl -> dsl.from("direct:in").to("aggkit:group?by=header('k') as k&select=sum(v) as total"));
        List<Exchange> batch = ROWS.stream()
                .map(row -> ExchangeBuilder.anExchange(routes.context())
                        .withBody(row("v", row.get("v")))
                        .withHeader("k", row.get("k"))
                        .build())
                .toList();
        for (Object body :
                List.of(batch, batch.iterator(), batch.toArray(), batch.stream().map(Exchange::getMessage))) {
            assertThat(routes.ask(body)).isEqualTo(RESULT);
        }
    }

    @Test
    void readsCamelCsvLazily() throws Exception {
        routes.start(dsl -> dsl.from("direct:in")
                .unmarshal(new CsvDataFormat().setLazyLoad(true).setUseMaps(true))
                .to(TOTALS));
        assertThat(routes.ask(CSV)).isEqualTo(RESULT);
    }

    @Test
    void readsTheStreamListOfCamelSql() throws Exception {
        SQLiteDataSource database = new SQLiteDataSource();
        database.setUrl("jdbc:sqlite:" + folder.resolve("rows.db"));
        new JdbcTemplate(database)
                .batchUpdate("create table t (k, v)", "insert into t values ('a', 1), ('b', 2), ('a', 3)");
        routes.context().getRegistry().bind("database", database);
        routes.start(dsl -> dsl.from("direct:in")
                .to("sql:select * from t?outputType=StreamList")
                .to(TOTALS));
        assertThat(routes.ask("")).isEqualTo(RESULT);
    }

    @Test
    void mapsToTheOutputClass() throws Exception {
        routes.start(dsl -> dsl.from("direct:in").to(TOTALS + "&outputClass=" + Total.class.getName()));
        assertThat(routes.send(ROWS).getMessage().getBody()).isEqualTo(List.of(new Total("a", 4), new Total("b", 2)));
    }

    @Test
    void aStreamListIsLazyAndClosesItsInputWithTheExchange() throws Exception {
        AtomicBoolean closed = new AtomicBoolean();
        routes.start(dsl -> dsl.from("direct:in")
                .to("aggkit:list?size=2&outputType=StreamList")
                .process(exchange -> {
                    Iterator<?> lists = (Iterator<?>) exchange.getMessage().getBody();
                    exchange.getMessage().setBody(List.of(lists.next(), lists.next(), closed.get()));
                }));
        assertThat(routes.ask(Stream.iterate(1, n -> n + 1).onClose(() -> closed.set(true))))
                .isEqualTo("[[1,2],[3,4],false]");
        assertThat(closed).isTrue();
    }

    @Test
    void aLazyResultSeesTheHeadersOfItsOwnStep() throws Exception {
        routes.start(dsl -> dsl.from("direct:in")
                .setHeader("least", dsl.constant(2))
                .to("aggkit:list?where=value >= header('least')&outputType=StreamList")
                .setHeader("least", dsl.constant(0))
                .to("aggkit:list"));
        assertThat(routes.ask(List.of(1, 2, 3))).isEqualTo("[2,3]");
    }

    @Test
    void dataIsNeverEvaluated() throws Exception {
        routes.context().getPropertiesComponent().addInitialProperty("name", "resolved");
        routes.start(dsl -> dsl.from("direct:in").to("aggkit:pivot?on=value"));
        assertThat(routes.ask(List.of("{{name}}", "${body}", "#name")))
                .isEqualTo("[{'{{name}}':1,'${body}':1,'#name':1}]");
    }

    @Test
    void aBadValueLeavesTheBodyAsItWas() throws Exception {
        routes.start(dsl -> dsl.from("direct:in").to(TOTALS + "&format=csv"));
        Exchange failed = routes.send(CSV + "b,many\n");
        assertThat(failed.getException()).hasMessageContainingAll("row 4", "column v", "many");
        assertThat(failed.getMessage().getBody()).isEqualTo(CSV + "b,many\n");
    }
}
