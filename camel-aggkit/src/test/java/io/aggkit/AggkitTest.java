package io.aggkit;

import static io.aggkit.camel.Routes.json;
import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.camel.Routes;
import io.aggkit.internal.option.Option;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.builder.Builder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class AggkitTest {
    private static final List<Sale> SALES = List.of(
            new Sale(1, "north", 10, true),
            new Sale(2, "south", 20, true),
            new Sale(3, "north", 5, false),
            new Sale(4, "north", 7, true));

    @RegisterExtension
    final Routes routes = new Routes();

    public record Sale(int id, String region, int amount, boolean paid) {}

    public record Total(String region, long total) {}

    public record Contact(int id, String mail, String phone) {}

    public static final class Customer {
        private int id;
        private String mail;

        public int getId() {
            return id;
        }

        public void setId(int id) {
            this.id = id;
        }

        public String getMail() {
            return mail;
        }

        public void setMail(String mail) {
            this.mail = mail;
        }
    }

    @Test
    void hasAMethodForEveryOption() {
        assertThat(Aggkit.class.getMethods())
                .extracting(Method::getName)
                .containsAll(Stream.of(Option.values()).map(Option::toString).toList());
    }

    @Test
    void makesTheDefinitionOfTheTextFormAndNeverChanges() {
        Aggkit<Object> base = Aggkit.group("a").where("x or y");
        assertThat(base.by("b").where("z").select("sum(v)", "count(*)").limit(3))
                .hasToString(Aggkit.parse("group?by=a, b&select=sum(v), count(*)&limit=3&where=(x or y) and (z)")
                        .toString());
        assertThat(base).hasToString("group?where=x or y&by=a");
        assertThatThrownBy(() -> base.fill(true)).hasMessageContaining("belongs to distinct");
    }

    @Test
    void aCommentEndsWithItsArgument() {
        assertThat(Aggkit.group("a -- first", "b -- second")
                        .where("a > 0 -- c")
                        .where("b > 1 -- d")
                        .select("count(*) as n")
                        .apply(List.of(Map.of("a", 1, "b", 1), Map.of("a", 1, "b", 2))))
                .isEqualTo(List.of(Map.of("a", 1, "b", 2, "n", 1L)));
    }

    @Test
    void lambdasAreKeysConditionsAndArguments() {
        List<Total> totals = Aggkit.group()
                .of(Sale.class)
                .where(Sale::paid)
                .where(sale -> sale.id() > 0)
                .by("region", sale -> sale.region().toUpperCase(Locale.ROOT))
                .select("total", "sum", Sale::amount)
                .having(result -> !"SOUTH".equals(result.get("region")))
                .apply(SALES, Total.class);
        assertThat(totals).containsExactly(new Total("NORTH", 17));
    }

    @Test
    void aComputedColumnServesAnySql() throws Exception {
        Aggkit<Sale> best = Aggkit.<Sale>pivot("region")
                .column("twice", sale -> 2 * sale.amount())
                .on("state", sale -> sale.paid() ? "paid" : "open")
                .sortInput("twice desc")
                .select("list(twice)");
        assertThat(json(best.apply(SALES)))
                .isEqualTo(
                        "[{'region':'south','paid':[40],'open':null},{'region':'north','paid':[20,14],'open':[10]}]");
    }

    @Test
    void lambdasCutRuns() throws Exception {
        Aggkit<Sale> runs = Aggkit.<Sale>runs()
                .partitionBy("a \"region\"", Sale::region)
                .startWhen(sale -> sale.id() == 3)
                .endWhen(Sale::paid)
                .select("list(id) as ids");
        assertThat(json(runs.apply(SALES)))
                .isEqualTo(
                        "[{'a \\'region\\'':'north','ids':[1]},{'a \\'region\\'':'south','ids':[2]},{'a \\'region\\'':'north','ids':[3,4]}]");
    }

    @Test
    void aFoldIsSeededByTheFirstRowAndStepsThroughAll() throws Exception {
        Aggkit<Sale> trail = Aggkit.<Sale>group("region")
                .fold("trail", first -> first.region() + ":", (text, sale) -> text + sale.id());
        assertThat(json(trail.apply(SALES)))
                .isEqualTo("[{'region':'north','trail':'north:134'},{'region':'south','trail':'south:2'}]");
    }

    @Test
    void aFailingLambdaNamesItsRow() {
        assertThatThrownBy(() -> Aggkit.<Sale>list()
                        .where(sale -> 1 / (sale.id() - 3) < 5)
                        .apply(SALES))
                .hasMessageContainingAll("row 3", "where", "by zero");
    }

    @Test
    void listedTextsStayWhole() throws Exception {
        assertThat(json(Aggkit.group("value")
                        .select("count(*) as n")
                        .keys("O'Neil, J.", "b")
                        .apply(List.of("O'Neil, J."))))
                .isEqualTo("[{'value':'O'Neil, J.','n':1},{'value':'b','n':0}]");
    }

    @Test
    void recordsKeepTheirType() {
        List<Contact> contacts = List.of(new Contact(1, "a@example.org", null), new Contact(1, null, "555"));
        assertThat(Aggkit.distinct("id")
                        .having(Contact.class, contact -> contact.id() == 1)
                        .apply(contacts))
                .isEqualTo(contacts.subList(0, 1));
        assertThat(Aggkit.distinct("id").fill(true).apply(contacts))
                .isEqualTo(List.of(new Contact(1, "a@example.org", "555")));
        assertThat(Aggkit.group("id").apply(contacts)).isEqualTo(List.of(row("id", 1, "rows", contacts)));
    }

    @Test
    void beansKeepTheirTypeAndAreNotChanged() {
        Customer bare = new Customer();
        Customer known = new Customer();
        known.setMail("a@example.org");
        assertThat((List<?>) Aggkit.distinct("id").fill(true).apply(List.of(bare, known)))
                .singleElement()
                .isInstanceOfSatisfying(
                        Customer.class, filled -> assertThat(filled.getMail()).isEqualTo("a@example.org"));
        assertThat(bare.getMail()).isNull();
        assertThat(Aggkit.group().apply(List.of(bare, known))).isEqualTo(List.of(row("rows", List.of(bare, known))));
    }

    @Test
    void camelExpressionsSeeTheRowAsTheBodyInEveryWay() throws Exception {
        routes.start(dsl -> {
            Aggkit<Object> totals = Aggkit.group()
                    .where(dsl.simple("${body.amount} > ${header.least}"))
                    .where(dsl.header("shop").isNotNull())
                    .by("place", dsl.simple("${header.shop}/${body.region}"))
                    .select("total", "sum", dsl.simple("${body.amount}"));
            dsl.from("direct:whole").process(totals.processor());
            dsl.from("direct:split").split(dsl.body(), totals.strategy()).to("log:row");
            dsl.from("direct:aggregate")
                    .split(dsl.body())
                    .aggregate(dsl.constant(1), totals.strategy())
                    .completionSize(4)
                    .to("mock:out");
        });
        Map<String, Object> headers = Map.of("shop", "A", "least", 5);
        String result = "[{'place':'A/north','total':17},{'place':'A/south','total':20}]";
        assertThat(json(routes.send("direct:whole", SALES, headers))).isEqualTo(result);
        assertThat(json(routes.send("direct:split", SALES, headers))).isEqualTo(result);
        routes.send("direct:aggregate", SALES, headers);
        assertThat(routes.awaitOnlyResult()).isEqualTo(result);
    }

    @Test
    void aCamelExpressionNeedsARoute() {
        assertThatThrownBy(() -> Aggkit.group().by("k", Builder.header("k")).apply(SALES))
                .hasMessageContaining("needs a route");
    }

    @Test
    void lambdasAreCamelExpressionsToo() throws Exception {
        RowValue<Sale> amount = Sale::amount;
        RowCondition<Sale> paid = Sale::paid;
        routes.start(dsl -> dsl.from("direct:in").filter(paid).setBody(amount));
        assertThat(routes.ask(SALES.get(0))).isEqualTo("10");
    }

    @Test
    void aWrongProcessorFailsTheStart() {
        assertThatThrownBy(() -> routes.start(dsl -> dsl.from("direct:in")
                        .process(Aggkit.group().select("summ(v)").processor())))
                .hasStackTraceContaining("Did you mean 'sum'");
    }
}
