package io.aggkit.examples.boot;

import org.apache.camel.builder.RouteBuilder;
import org.springframework.stereotype.Component;

/** Keeps a total for each shop while files of orders arrive, and writes it when the shop goes quiet. */
@Component
final class TotalsRoute extends RouteBuilder {
    @Override
    public void configure() {
        from("file:{{totals.in}}?includeExt=csv")
                .to("aggkit:group:totals?batch=true&by=shop&select=sum(amount) as total"
                        + "&completionTimeout={{totals.idle}}&outputFormat=json");

        from("aggkit:group:totals").to("file:{{totals.out}}?fileName=${header.AggkitMessageId}.json");
    }
}
