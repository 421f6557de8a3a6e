package io.aggkit.internal.camel.merge;

import io.aggkit.internal.plan.RowExpression;
import java.util.List;
import java.util.function.Supplier;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a merge.
 *
 * @param sources each with the merge's own parameters where it has none
 * @param transform makes the processor that changes or drops a message
 */
public record MergeDefinition(
        List<MergeSource> sources,
        String target,

        @Nullable RowExpression where,
        @Nullable Supplier<Processor> transform) {}
