package io.aggkit.benchmarks;

import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.ProcessorDefinition;

/** A contestant that sums sales by shop as they arrive. */
interface Aggregator {
    /** Makes itself the last step of {@code input}. */
    void install(RouteBuilder routes, ProcessorDefinition<?> input) throws Exception;

    /** Closes all groups, and returns the totals that were delivered since the last call. */
    Map<String, Long> drain(CamelContext camel) throws Exception;

    default void requireTotals(CamelContext camel, Sales sales) throws Exception {
        requireTotals(camel, sales.totals());
    }

    default void requireTotals(CamelContext camel, Map<String, Long> expected) throws Exception {
        if (!drain(camel).equals(expected)) {
            throw new IllegalStateException("The totals of " + getClass().getSimpleName() + " are wrong");
        }
    }
}
