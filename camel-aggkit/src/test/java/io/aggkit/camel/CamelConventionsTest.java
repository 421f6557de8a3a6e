package io.aggkit.camel;

import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.stream.StreamEndpoint;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.LoggingExceptionHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What works in any Camel component works in this one. */
final class CamelConventionsTest {
    private static final String SUM = "aggkit:group?select=sum(a) as total";
    private static final List<Map<String, Object>> BAD_ROWS = List.of(row("a", 1), row("a", "many"));

    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void onExceptionHandlesABadValue() throws Exception {
        routes.start(dsl -> {
            dsl.onException(AggkitException.class).handled(true).transform(dsl.exceptionMessage());
            dsl.from("direct:in").to(SUM);
        });
        assertThat(routes.ask(BAD_ROWS)).contains("many");
    }

    @Test
    void aDeadLetterHasTheRowsAndTheCause() throws Exception {
        routes.start(dsl -> {
            dsl.errorHandler(dsl.deadLetterChannel("mock:out"));
            dsl.from("direct:in").to(SUM);
        });
        assertThat(routes.send(BAD_ROWS).getException()).isNull();
        Exchange dead = routes.awaitOut(1).getExchanges().get(0);
        assertThat(dead.getMessage().getBody()).isEqualTo(BAD_ROWS);
        assertThat(dead.getProperty(Exchange.EXCEPTION_CAUGHT)).isInstanceOf(AggkitException.class);
    }

    @Test
    void aStreamTakesPlaceholders() {
        routes.context().getPropertiesComponent().addInitialProperty("category", "prices");
        routes.start();
        StreamEndpoint stream =
                routes.context().getEndpoint("aggkit:stream:{{category}}?batchSize={{size:7}}", StreamEndpoint.class);
        assertThat(stream.category()).isEqualTo("prices");
        assertThat(stream.batchSize()).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"group:a", "stream:a", "merge:a"})
    void everyEndpointTakesCamelsOwnOptions(String path) {
        ExceptionHandler handler = new LoggingExceptionHandler(routes.context(), getClass());
        routes.context().getRegistry().bind("handler", handler);
        routes.start();
        String options = "?exchangePattern=InOut&exceptionHandler=#handler&lazyStartProducer=true";
        DefaultEndpoint endpoint = routes.context().getEndpoint("aggkit:" + path + options, DefaultEndpoint.class);
        assertThat(endpoint.getExchangePattern()).isEqualTo(ExchangePattern.InOut);
        assertThat(endpoint.getExceptionHandler()).isSameAs(handler);
        assertThat(endpoint.isLazyStartProducer()).isTrue();
    }

    @Test
    void aFileWithoutOutputFormatFailsAsTheManualSays(@TempDir Path folder) throws Exception {
        routes.start(dsl -> dsl.from("direct:in").to(SUM).to("file:" + folder));
        assertThat(routes.send(List.of(row("a", 1))).getException())
                .hasStackTraceContaining(
                        "No type converter available to convert from type: io.aggkit.internal.column.ColumnList");
    }
}
