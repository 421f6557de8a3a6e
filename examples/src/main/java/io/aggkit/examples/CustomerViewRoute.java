package io.aggkit.examples;

import java.util.List;
import org.apache.camel.builder.RouteBuilder;

/** Keeps one record for each customer from three sources, sends it on with each change, and looks it up by id. */
public final class CustomerViewRoute extends RouteBuilder {
    @Override
    public void configure() {
        for (String source : List.of("direct:accounts", "direct:addresses", "direct:loyalty")) {
            from(source).to("aggkit:distinct:customers?format=json&by=id&fill=true&keep=last&emit=change");
        }
        from("aggkit:distinct:customers").to("direct:changed");

        from("direct:customer").to("aggkit:get:customers?key=header('id')");
    }
}
