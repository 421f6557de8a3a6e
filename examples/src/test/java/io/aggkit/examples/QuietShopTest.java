package io.aggkit.examples;

import io.aggkit.camel.AggkitComponent;
import java.time.Duration;
import java.util.Map;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.RepeatedTest;

/** The test that the manual shows. It runs twice, since the second time must not see the first. */
final class QuietShopTest extends CamelTestSupport {
    private final AggkitComponent aggkit = new AggkitComponent();

    @Override
    protected RouteBuilder createRouteBuilder() {
        aggkit.setTemporary(true);
        context.addComponent("aggkit", aggkit);
        return new RouteBuilder() {
            @Override
            public void configure() {
                from("direct:orders")
                        .to(
                                "aggkit:group:totals?by=shop&select=sum(amount) as total&messageId=id&completionTimeout=1h");
                from("aggkit:group:totals").to("mock:totals");
            }
        };
    }

    @RepeatedTest(2)
    void aQuietShopGivesItsTotal() throws InterruptedException {
        getMockEndpoint("mock:totals").expectedBodiesReceived("{shop=north, total=12}");

        template.sendBody("direct:orders", Map.of("id", 1, "shop", "north", "amount", 5));
        template.sendBody("direct:orders", Map.of("id", 2, "shop", "north", "amount", 7));
        aggkit.advanceClock(Duration.ofHours(1));

        MockEndpoint.assertIsSatisfied(context);
    }
}
