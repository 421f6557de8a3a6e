package io.aggkit.camel;

import io.aggkit.internal.camel.step.Step;
import io.aggkit.internal.camel.strategy.StepStrategy;
import io.aggkit.internal.option.Definition;
import org.jspecify.annotations.Nullable;

/**
 * An operation as the aggregation strategy of {@code split}, {@code multicast}, {@code recipientList} or
 * {@code aggregate}. Each message is a row; at completion the body becomes the result for those rows. The strategy
 * holds no rows itself, so routes may share one. A {@code lookup} without {@code with} is for {@code enrich} and
 * {@code pollEnrich}, which give it its table.
 */
public final class AggkitStrategy extends StepStrategy {
    /** For YAML and properties, which then set {@code operation}. */
    public AggkitStrategy() {}

    public @Nullable String getOperation() {
        return operation();
    }

    /** The operation and its options, such as {@code group?by=region&select=sum(amount) as total}. */
    public void setOperation(String operation) {
        define(this, Step.of(Definition.parse(operation)));
    }
}
