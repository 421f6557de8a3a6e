package io.aggkit.camel;

import io.aggkit.rows.Pipeline;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;

/** Replaces a whole body by its result, for a step that a URI cannot spell. */
final class AggkitProcessor extends ServiceSupport implements Processor, CamelContextAware {
    private final Step step;
    private @Nullable CamelContext context;
    private volatile @Nullable Pipeline pipeline;

    AggkitProcessor(Step step) {
        this.step = step;
    }

    @Override
    protected void doStart() {
        pipeline = step.compile(Objects.requireNonNull(context, "The processor has no CamelContext"));
    }

    @Override
    public void process(Exchange exchange) {
        Results.replaceBody(exchange, Objects.requireNonNull(pipeline, "The processor is not started"));
    }

    @Override
    public @Nullable CamelContext getCamelContext() {
        return context;
    }

    @Override
    public void setCamelContext(CamelContext context) {
        this.context = context;
    }
}
