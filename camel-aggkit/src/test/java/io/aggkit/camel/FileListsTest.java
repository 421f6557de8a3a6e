package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Aggkit;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.builder.AggregationStrategies;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class FileListsTest {
    private static final String BY_FILE = "by=filename() as file&select=sum(amount) as total";
    private static final String TOTALS = "[{'file':'day-2.csv','total':2},{'file':'day-10.csv','total':5}]";

    @RegisterExtension
    final Routes routes = new Routes();

    @TempDir
    Path folder;

    @BeforeEach
    void writeFiles() throws IOException {
        Files.writeString(folder.resolve("day-10.csv"), "amount;shop\n5;Süd\n", StandardCharsets.ISO_8859_1);
        Files.writeString(folder.resolve("day-2.csv"), "shop,amount\nA,1\nA,1\n", StandardCharsets.ISO_8859_1);
    }

    private String files() {
        return "file:" + folder + "?noop=true&initialDelay=0&charset=ISO-8859-1";
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFilesOfAPollAreOneBody(boolean asExchanges) throws Exception {
        routes.start(builder -> builder.from(files())
                .aggregate(
                        builder.constant(1),
                        asExchanges ? AggregationStrategies.groupedExchange() : AggregationStrategies.groupedBody())
                .completionSize(2)
                .to("aggkit:group?" + BY_FILE)
                .to("mock:out"));
        assertThat(routes.awaitOnlyResult()).isEqualTo(TOTALS);
    }

    @Test
    void aRowHasTheHeadersOfItsFilesMessage() throws Exception {
        routes.start(builder -> builder.from(files())
                .aggregate(builder.constant(1), AggregationStrategies.groupedExchange())
                .completionSize(2)
                .to("aggkit:group?select=list(header('CamelFileName')) as names")
                .to("mock:out"));
        assertThat(routes.awaitOnlyResult()).isEqualTo("[{'names':['day-2.csv','day-2.csv','day-10.csv']}]");
    }

    @Test
    void aRowThatIsSplitFromAFileKnowsItsName() throws Exception {
        routes.start(builder -> builder.from("direct:in")
                .split(
                        builder.body(),
                        Aggkit.group("filename() as file")
                                .select("count(*) as n")
                                .strategy())
                .to("aggkit:group:sales?store=memory&completionSize=2&maxAge=1m&" + BY_FILE)
                .end());
        routes.start(builder -> builder.from("aggkit:group:sales").to("mock:out"));
        List<Object> rows = List.of(Routes.row("amount", 1), Routes.row("amount", 2));
        assertThat(Routes.json(routes.send("direct:in", rows, Map.of(Exchange.FILE_NAME, "in/a.csv"))))
                .isEqualTo("[{'file':'a.csv','n':2}]");
        assertThat(routes.awaitOnlyResult()).isEqualTo("{'file':'a.csv','total':3}");
    }

    @Test
    void aBatchCanBeManyFilesInAStrategyAndLive() throws Exception {
        String options = "batch=true&charset=ISO-8859-1&" + BY_FILE;
        AggkitStrategy strategy = new AggkitStrategy();
        strategy.setOperation("group?" + options);
        routes.start(builder -> {
            builder.from("direct:in").multicast(strategy).to("mock:branch").end();
            builder.from("direct:live")
                    .to("aggkit:group:sales?store=memory&completionManual=true&" + options)
                    .to("aggkit:get:sales");
        });
        assertThat(routes.ask(folder)).isEqualTo(TOTALS);
        List<File> list = new ArrayList<>(List.of(folder.toFile().listFiles()));
        for (int time = 0; time < 2; time++) {
            Exchange reply = routes.send("direct:live", list, Map.of(AggkitHeaders.MESSAGE_ID, "march"));
            assertThat(Routes.json(reply)).contains("'day-2.csv','total':2}", "'day-10.csv','total':5}");
        }
    }
}
