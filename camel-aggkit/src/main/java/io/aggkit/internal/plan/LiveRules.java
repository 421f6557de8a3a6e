package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import java.util.List;
import java.util.stream.Stream;

/** Refuses the definitions that cannot run live. */
final class LiveRules {
    private LiveRules() {}

    /** What shows before the definition is compiled. */
    static void requireOptions(Definition definition) {
        for (Option option : List.of(Option.SORT_INPUT, Option.BY_ANY, Option.ORDER_BY, Option.LIMIT)) {
            if (definition.has(option)) {
                throw needsWholeInput("Option " + option);
            }
        }
        if (definition.is(Option.OUTPUT_TYPE, "StreamList")) {
            throw needsWholeInput("outputType=StreamList");
        }
        if (definition.folds().values().stream().anyMatch(fold -> fold.stateType() == null)) {
            throw new AggkitException("A live fold has to name a state class that can be stored");
        }
        definition.refuse(Option.CLOSED_RETENTION, "those keep one group for all keys", Option.SORTED, Option.KEYS);
    }

    /** Each group has to close, or to be seen while it is open. */
    static void requireClosing(Plan plan) {
        Definition definition = plan.definition;
        if (plan.holding != null) {
            throw needsWholeInput(plan.holding);
        }
        if (plan.positionKeys.stream().map(Item::canonical).distinct().count() > 1) {
            throw new AggkitException(
                    "Live, all functions that look back have the same partition by. Chain two live maps for two");
        }
        if (plan.keepsPositions && definition.operation() == Operation.LOOKUP) {
            throw new AggkitException("A live lookup cannot use row_number or lag. Put a live map before it");
        }
        if (plan.compiled.windows != null) {
            requireWindowRules(definition);
        } else if (!LivePlan.passesFirstRow(definition)
                && !definition.operation().isPerRow()
                && Stream.of(Option.COMPLETION_TIMEOUT, Option.MAX_AGE, Option.EMIT)
                        .noneMatch(definition::has)
                && !definition.flag(Option.COMPLETION_MANUAL)) {
            throw new AggkitException("The last group could wait for ever. Set completionTimeout or maxAge, or set"
                    + " completionManual=true and close groups with aggkit:flush:<name>");
        }
    }

    private static void requireWindowRules(Definition definition) {
        if (!definition.has(Option.GRACE)) {
            throw new AggkitException("A live window needs the option grace: how long it waits for rows that are out of"
                    + " order, such as 30s. A row that comes later is kept as rejected");
        }
        definition.refuse(
                Option.EVENT_TIME,
                "a window closes once, by its grace. To see it earlier, use emit; for a quiet input, idleTimeout",
                Option.COMPLETION_SIZE,
                Option.COMPLETION_PREDICATE,
                Option.COMPLETION_BYTES,
                Option.COMPLETION_TIMEOUT,
                Option.MAX_AGE,
                Option.CLOSED_RETENTION);
        if (definition.is(Option.SLIDE, "row")) {
            definition.refuse(Option.SLIDE, "with slide=row, each row is sent at once", Option.EMIT);
        }
    }

    private static AggkitException needsWholeInput(String what) {
        return new AggkitException(
                what
                        + " needs the whole input, which a live aggregation never has. Use it on a whole body, or in a strategy");
    }
}
