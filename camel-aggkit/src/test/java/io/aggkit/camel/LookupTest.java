package io.aggkit.camel;

import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import io.aggkit.AggkitException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class LookupTest {
    private static final List<Map<String, Object>> SALES =
            List.of(row("sku", "pen", "qty", 2), row("sku", "ink", "qty", 1));
    private static final String JOINED = "[{'sku':'pen','qty':2,'name':'Blue'},{'sku':'ink','qty':1,'name':null}]";

    @RegisterExtension
    final Routes routes = new Routes();

    @TempDir
    Path folder;

    private Path table(String text) throws IOException {
        return Files.writeString(folder.resolve("products.csv"), text);
    }

    private Object lookUp(String table, String options) throws IOException {
        return Aggkit.parse("lookup?with=" + table(table.replace('|', '\n')) + "&" + options)
                .apply(SALES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            SKU;name|pen;Blue|;none|;again         # on=sku
            code,name|pen,Blue                     # on=sku = code
            sku,name|PEN,Blue                      # on=lower(sku)
            sku,qty,name|pen,7,Blue                # on=sku&select=name
            sku,qty,name|pen,7,Blue                # on=sku&select=* exclude (qty)
            sku,qty,name|pen,2,Blue|pen,1,Red      # on=sku, qty
            pen,Blue                               # on=sku = c1&select=c2 as name&withOptions=header=false
            sku,name|pen,Blue|pen,Old              # on=sku&withOptions=where=name <> 'Old'
            sku,name|pen,Blue|ink,n/a              # on=sku&missing=n/a
            """)
    void addsTheOtherColumns(String table, String options) throws Exception {
        assertThat(Routes.json(lookUp(table, options))).isEqualTo(JOINED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            sku,name|pen,Blue|map,A|pen,Red  # on=sku                     # 'pen' stands twice, in rows 1 and 3
            sku,QTY|pen,7                    # on=sku                     # Both tables have a column 'QTY'
            sku,name|pen,Blue                # on=sku&unmatched=fail      # In row 2, column sku: 'ink' is not in the other table
            code,name|pen,Blue               # on=sku                     # products.csv: There is no column 'sku'
            sku,name|pen,Blue                # on=sku < name              # equal keys
            sku,name|pen,Blue                # unmatched=drop             # needs the option on
            sku,name|pen,Blue                # on=sku&withOptions=limit=1 # not limit
            """)
    void refuses(String table, String options, String message) {
        assertThatThrownBy(() -> lookUp(table, options))
                .isInstanceOf(AggkitException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anEmptyTableStillGivesItsColumns() throws Exception {
        assertThat(Routes.json(lookUp("sku,name|", "on=sku"))).isEqualTo(JOINED.replace("'Blue'", "null"));
    }

    @Test
    void aResultWithoutRowsHasTheHeaderOfBoth() throws Exception {
        assertThat(lookUp("sku,name|map,Town", "on=sku&unmatched=drop&outputFormat=csv"))
                .asString()
                .isEqualToIgnoringNewLines("sku,qty,name");
    }

    @Test
    void aFileIsReadAgainWhenItHasChanged() throws Exception {
        Path file = table("sku,name\npen,Blue\n");
        routes.start(route -> route.from("direct:in").to("aggkit:lookup?on=sku&with=file:" + file));
        for (String name : List.of("Blue", "Pink", "Gold", "Gold", "Teal")) {
            table("sku,name\npen," + name + "\n");
            assertThat(routes.ask(SALES)).isEqualTo(JOINED.replace("Blue", name));
        }
        Files.delete(file);
        assertThat(routes.send(SALES).getException()).hasMessageContaining("products.csv");
    }

    @Test
    void theTableIsAVariableOrAResource() throws Exception {
        List<Map<String, Object>> products = new ArrayList<>(List.of(row("sku", "pen", "name", "Blue")));
        routes.context().setVariable("products", products);
        routes.start(route -> {
            route.from("direct:in").to("aggkit:lookup?on=sku&with=variable:global:products");
            route.from("direct:text")
                    .setVariable("text", route.constant("sku,name\npen,Blue"))
                    .to("aggkit:lookup?on=sku&with=variable:text&withOptions=format=csv");
            route.from("direct:resource").to("aggkit:lookup?on=sku&with=classpath:io/aggkit/products.csv");
            route.from("direct:unset").to("aggkit:lookup?on=sku&with=variable:nothing");
        });
        for (String uri : List.of("direct:in", "direct:text", "direct:resource", "direct:resource")) {
            assertThat(routes.ask(uri, SALES)).isEqualTo(JOINED);
        }
        products.get(0).put("name", "Red");
        assertThat(routes.ask(SALES)).isEqualTo(JOINED.replace("Blue", "Red"));
        assertThatThrownBy(() -> routes.ask("direct:unset", SALES)).hasMessageContaining("'nothing', which is not set");
    }

    @Test
    void itEnriches() throws Exception {
        table("sku,name\npen,Blue\n");
        routes.start(route -> {
            route.from("direct:products").setBody(route.constant(List.of(row("sku", "pen", "name", "Blue"))));
            route.from("direct:in")
                    .enrich("direct:products", Aggkit.lookup("sku").strategy());
            route.from("direct:poll")
                    .pollEnrich(
                            "file:" + folder + "?noop=true&initialDelay=0",
                            10_000,
                            Aggkit.lookup("sku").strategy());
            route.from("direct:none")
                    .pollEnrich("seda:nothing", 0, Aggkit.lookup("sku").strategy());
        });
        assertThat(routes.ask(SALES)).isEqualTo(JOINED);
        assertThat(routes.ask(SALES.get(0))).isEqualTo("{'sku':'pen','qty':2,'name':'Blue'}");
        assertThat(routes.ask("direct:poll", SALES)).isEqualTo(JOINED);
        assertThat(routes.send("direct:none", SALES, Map.of()).getException()).hasStackTraceContaining("No table came");
    }

    @Test
    void withoutATableOnlyEnrichCanStart() {
        assertThatThrownBy(() -> routes.start(route -> route.from("direct:in").to("aggkit:lookup?on=sku")))
                .hasStackTraceContaining("needs the option with");
    }

    @Test
    void theNextStepReadsTheTablesNumbersAsTheTableSpellsThem() throws Exception {
        table("sku;price\npen;1.234\nmap;2,50\n");
        routes.start(route -> route.from("direct:in")
                .to("aggkit:lookup?on=sku&with=" + folder.resolve("products.csv"))
                .to("aggkit:group?select=sum(price) as total"));
        assertThat(routes.ask(SALES)).isEqualTo("[{'total':1234}]");
    }

    @Test
    void aTableThatAnotherStepHasSpelledOtherwiseIsRefused() throws Exception {
        routes.context()
                .setVariable(
                        "products", Aggkit.list().format("csv").decimalMark(',').apply("sku;price\npen;1.234\n"));
        routes.start(route -> route.from("direct:in").to("aggkit:lookup?on=sku&with=variable:global:products"));
        assertThat(routes.send(SALES).getException()).hasMessageContaining("'1.234' was read by another decimalMark");
    }

    @Test
    void havingAndOrderByReadEachColumnAsItsOwnTableProves() throws Exception {
        String table = "sku;price|pen;1.500|ink;900|map;0,5";
        assertThat(Routes.json(lookUp(table, "on=sku&having=price * qty > 1000")))
                .contains("pen")
                .doesNotContain("ink");
        assertThat(Routes.json(lookUp(table, "on=sku&orderBy=price"))).matches(".*ink.*pen.*");
        assertThat(Routes.json(lookUp(table, "on=sku&select=price as p&having=p > 1000")))
                .contains("pen")
                .doesNotContain("ink");
    }

    @Test
    void aRealNumberOrDateMatchesItsOtherSpellings() throws Exception {
        var lookup = Aggkit.parse("lookup?on=rate, day&unmatched=fail&with="
                + table("rate;day;name\n0,20;24.12.2030;A\n7;24.12.2030;B\n"));
        assertThat(lookup.apply(List.of(row("rate", 0.2, "day", LocalDate.of(2030, 12, 24)))))
                .asString()
                .contains("name=A");
        assertThatThrownBy(() -> lookup.apply(List.of(row("rate", "0,2", "day", "24.12.2030"))))
                .hasMessageContaining("is not in the other table");
    }

    @Test
    void rowsAreNeverLookedUpInThemselvesOrInWhatIsUsedUp() throws Exception {
        routes.context().setVariable("once", List.of(row("sku", "pen")).iterator());
        Path empty = table("");
        routes.start(route -> {
            route.onException(IllegalStateException.class).handled(true).setBody(route.constant("sorry"));
            route.from("direct:broken").throwException(new IllegalStateException());
            route.from("direct:idle").log("nothing");
            route.from("direct:in")
                    .enrich("direct:broken", Aggkit.lookup("sku").strategy())
                    .setBody(route.constant("went on"));
            route.from("direct:same").enrich("direct:idle", Aggkit.lookup("sku").strategy());
            route.from("direct:once").to("aggkit:lookup?on=sku&with=variable:global:once");
            route.from("direct:empty").to("aggkit:lookup?on=sku&with=" + empty);
        });
        assertThat(routes.send(SALES).getMessage().getBody()).isEqualTo("sorry");
        assertThatThrownBy(() -> routes.ask("direct:same", SALES)).hasStackTraceContaining("has given no table");
        assertThatThrownBy(() -> routes.ask("direct:once", SALES)).hasStackTraceContaining("only once");
        assertThatThrownBy(() -> routes.ask("direct:empty", SALES)).hasStackTraceContaining("is empty");
    }
}
