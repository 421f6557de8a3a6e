package io.aggkit.internal.camel.step;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.component.ContextService;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/** Replaces a whole body by its result, for a step that a URI cannot spell. */
final class StepProcessor extends ContextService implements Processor {
    private final Step step;

    private volatile @Nullable Pipeline pipeline;
    private volatile @Nullable RejectsEndpoint rejects;

    StepProcessor(Step step) {
        this.step = step;
    }

    @Override
    protected void doStart() {
        CamelContext context = Objects.requireNonNull(getCamelContext(), "The processor has no CamelContext");
        pipeline = step.compile(context);
        rejects = RejectsEndpoint.open(step.definition(), context);
    }

    @Override
    public void process(Exchange exchange) {
        RejectsEndpoint.replaceBody(
                exchange, Objects.requireNonNull(pipeline, "The processor is not started"), rejects);
    }
}
