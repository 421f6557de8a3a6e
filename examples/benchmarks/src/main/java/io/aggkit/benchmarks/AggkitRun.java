package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** The time and answer of an ordinary Camel route that sends the table to one aggkit step. */
record AggkitRun(Timing timing, List<?> answer) {
    static AggkitRun of(Question question, Settings settings) throws Exception {
        File table = settings.table().toFile();
        try (var context = new DefaultCamelContext()) {
            RouteBuilder.addRoutes(
                    context, routes -> routes.from("direct:table").to("aggkit:" + question.step()));
            context.start();
            try (var template = context.createProducerTemplate()) {
                var answer = new AtomicReference<List<?>>(List.of());
                Timing timing = Timing.bestOf(
                        settings,
                        () -> answer.set(List.of()),
                        () -> answer.set((List<?>) requireNonNull(template.requestBody("direct:table", table))));
                return new AggkitRun(timing, requireNonNull(answer.get()));
            }
        }
    }
}
