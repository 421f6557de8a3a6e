package io.aggkit.camel;

import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.value.Limits;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.support.PropertyBindingSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

final class EndpointOptionsTest {
    private static final List<Map<String, Object>> ROWS =
            List.of(row("a", 13, "b", 4, "t", "abe"), row("a", 25, "b", 1, "t", "ade"));

    @RegisterExtension
    final Routes routes = new Routes();

    static Stream<Arguments> textsAsTyped() {
        return Stream.of(
                arguments("sum(a + b) as x", "[{'x':43}]"),
                arguments("sum(a+b) as x", "[{'x':43}]"),
                arguments("sum(a%10) as x", "[{'x':8}]"),
                arguments("sum(a % 10) as x", "[{'x':8}]"),
                arguments("count(*) filter (where t like '%be%') as x", "[{'x':1}]"),
                arguments("count(*) filter (where t like 'a%') as x", "[{'x':2}]"),
                arguments("first('why? #1 = ${body}') as x", "[{'x':'why? #1 = ${body}'}]"),
                arguments("count(*) as \"Größe, total\"", "[{'Größe, total':2}]"),
                arguments("RAW(first(t || ' & 5%+') as x)", "[{'x':'abe & 5%+'}]"),
                arguments("{{total}} as x", "[{'x':43}]"));
    }

    @ParameterizedTest
    @MethodSource("textsAsTyped")
    void aUriIsTakenAsTyped(String select, String result) throws Exception {
        routes.context().getPropertiesComponent().addInitialProperty("total", "sum(a + b%10)");
        routes.start(dsl -> dsl.from("direct:in").to("aggkit:group?select=" + select + "&limit=5"));
        assertThat(routes.ask(ROWS)).isEqualTo(result);
    }

    @ParameterizedTest
    @MethodSource("textsAsTyped")
    void yamlParametersAreTakenAsTyped(String select, String result) throws Exception {
        routes.context().getPropertiesComponent().addInitialProperty("total", "sum(a + b%10)");
        routes.startYaml("""
                - from:
                    uri: direct:in
                    steps:
                      - to:
                          uri: aggkit:group
                          parameters:
                            limit: 5
                            select: '%s'
                """.formatted(select.replace("'", "''")));
        assertThat(routes.ask(ROWS)).isEqualTo(result);
    }

    @Test
    void aValueThatStartsWithAHashIsNoBean() throws Exception {
        routes.context().getRegistry().bind("N/A", "a bean");
        routes.start(dsl -> dsl.from("direct:in").to("aggkit:group?missing=#N/A&select=count(a) as n"));
        assertThat(routes.ask(List.of(row("a", "#N/A"), row("a", "x")))).isEqualTo("[{'n':1}]");
    }

    @Test
    void urisThatDecodeToTheSameTextStayApart() throws Exception {
        routes.start(dsl -> {
            dsl.from("direct:be").to("aggkit:group?by=t&select=count(*) as n&where=t like '%be'");
            dsl.from("direct:de").to("aggkit:group?by=t&select=count(*) as n&where=t like '%de'");
        });
        assertThat(routes.ask("direct:be", ROWS)).isEqualTo("[{'t':'abe','n':1}]");
        assertThat(routes.ask("direct:de", ROWS)).isEqualTo("[{'t':'ade','n':1}]");
    }

    @Test
    void urisThatDifferByAPlusAndASpaceStayApart() throws Exception {
        routes.start(dsl -> {
            dsl.from("direct:space").to("aggkit:group?select=string_agg(t,' ') as x");
            dsl.from("direct:plus").to("aggkit:group?select=string_agg(t,'+') as x");
        });
        assertThat(routes.ask("direct:space", ROWS)).isEqualTo("[{'x':'abe ade'}]");
        assertThat(routes.ask("direct:plus", ROWS)).isEqualTo("[{'x':'abe+ade'}]");
        assertThat(routes.ask("aggkit:unpivot?columns=b&limit=1&nameColumn=n n", ROWS))
                .contains("'n n'");
        assertThat(routes.ask("aggkit:unpivot?columns=b&limit=1&nameColumn=n+n", ROWS))
                .contains("'n+n'");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "grup?by=a | Did you mean 'group'",
                "group?selct=count(*) | Did you mean 'select'",
                "group?fill=true | It belongs to distinct",
                "group?by=a&by=b | Option by is given twice",
                "group?limit=few | Option limit takes a whole number",
                "distinct?fill=#yes | Option fill takes true or false",
                "group?select=summ(a) | sum'",
                "group?select=summ(a)&lazyStartProducer=true | sum'",
                "runs | runs needs a rule",
                "group?outputClass=no.Such | Option outputClass names 'no.Such'"
            })
    void aWrongDefinitionFailsTheStart(String definition, String message) {
        assertThatThrownBy(() -> routes.start(dsl -> dsl.from("direct:in").to("aggkit:" + definition)))
                .hasStackTraceContaining(message);
    }

    @Test
    void theComponentSetsTheThreadsOfAScan() {
        AggkitComponent component = routes.context().getComponent("aggkit", AggkitComponent.class);
        assertThat(ComponentServices.of(component).parallelism().threads())
                .isEqualTo(Runtime.getRuntime().availableProcessors());
        PropertyBindingSupport.build()
                .withConfigurer(component.getComponentPropertyConfigurer())
                .withReflection(false)
                .bind(routes.context(), component, "scanThreads", "7");
        assertThat(ComponentServices.of(component).parallelism().threads()).isEqualTo(7);
        assertThatThrownBy(() -> component.setScanThreads(-1)).hasMessageContaining("scanThreads");
    }

    @Test
    void theCatalogDescribesEveryOptionAndEachReachesTheDefinition() throws Exception {
        JsonNode catalog = catalog();
        assertThat(catalog.fieldNames())
                .toIterable()
                .filteredOn(name -> !Set.of(
                                "operation",
                                "name",
                                "key",
                                "lazyStartProducer",
                                "bridgeErrorHandler",
                                "exceptionHandler",
                                "exchangePattern")
                        .contains(name))
                .filteredOn(name -> !catalog.get(name).path("label").asText().matches("stream|merge"))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(Option.values()).map(Option::toString).toList());
        routes.start();
        for (Option option : Option.values()) {
            JsonNode entry = catalog.get(option.toString());
            assertThat(entry.path("description").asText()).as("%s", option).isNotBlank();
            List<String> values = new ArrayList<>();
            entry.path("enum").forEach(choice -> values.add(choice.asText()));
            values.add(entry.path("defaultValue")
                    .asText(values.isEmpty() ? option.name().endsWith("DECIMAL_MARK") ? "," : "1" : values.get(0)));
            for (String value : values) {
                String uri = "aggkit:" + operationWith(option) + "?" + option + "=" + value;
                Definition expected = Definition.of(operationWith(option)).with(option, value);
                var endpoint =
                        (AggkitEndpoint) routes.context().getComponent("aggkit").createEndpoint(uri);
                assertThat(endpoint.definition()).isEqualTo(expected);
            }
        }
    }

    @Test
    void theCatalogHasTheEnginesLimits() throws Exception {
        for (RecordComponent limit : Limits.class.getRecordComponents()) {
            assertThat(catalog().get(limit.getName()).get("defaultValue").asInt())
                    .isEqualTo(limit.getAccessor().invoke(Limits.DEFAULT));
        }
    }

    private static Operation operationWith(Option option) {
        return switch (option) {
            case WITH, WITH_OPTIONS, UNMATCHED -> Operation.LOOKUP;
            case KEEP, FILL, BY_ANY -> Operation.DISTINCT;
            case KEYS -> Operation.GROUP;
            case NAME_COLUMN, VALUE_COLUMN -> Operation.UNPIVOT;
            case SIZE, START_WHEN, END_WHEN -> Operation.RUNS;
            default -> Operation.PIVOT;
        };
    }

    private static JsonNode catalog() throws Exception {
        try (InputStream json = AggkitComponent.class.getResourceAsStream("/META-INF/io/aggkit/camel/aggkit.json")) {
            return new ObjectMapper().readTree(json).get("properties");
        }
    }
}
