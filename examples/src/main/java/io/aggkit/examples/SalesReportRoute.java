package io.aggkit.examples;

import org.apache.camel.builder.RouteBuilder;

/** Turns a CSV file of sales into a report with a total per region. */
final class SalesReportRoute extends RouteBuilder {
    @Override
    public void configure() {
        from("file:{{in:examples/data}}?fileName=sales.csv&noop=true")
                .to("aggkit:group?by=region&select=sum(amount) as total&outputFormat=csv")
                .to("file:{{out:target/examples}}?fileName=sales-report.csv");
    }
}
