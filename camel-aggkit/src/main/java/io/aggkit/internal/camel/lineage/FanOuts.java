package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.identity.Provenance;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.processor.MulticastProcessor;
import org.apache.camel.processor.RecipientList;
import org.apache.camel.processor.Splitter;
import org.jspecify.annotations.Nullable;

/** What a split, a multicast, a recipient list and a loop do to a lineage. */
final class FanOuts {
    private static final ClassValue<Boolean> KEEPS_QUIET = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> strategy) {
            return strategy.getName().matches("(org\\.apache\\.camel\\.processor|io\\.aggkit\\.camel)\\.(?!.*Bean).*");
        }
    };

    private FanOuts() {}

    /** Gives what ends it. */
    static @Nullable Runnable begin(Exchange input, Object host) {
        Lineage lineage = Lineage.current(input);
        if (lineage == null) {
            return null;
        }
        lineage.input.beforeCopy(input.getMessage(), lineage.id.given());
        FormatOneLineage old = host instanceof MulticastProcessor ? FormatOneLineage.of(input) : null;
        boolean shares = host instanceof Splitter split && runsInTurn(split);
        SharedCommits own = shares && lineage.commits == null ? new SharedCommits(input) : null;
        Lineage.FanOut fanOut = new Lineage.FanOut(
                host,
                lineage.counters.next(Lineage.FAN_OUTS),
                lineage,
                old == null ? null : old.beginFanOut(input),
                shares && own == null ? lineage.commits : own,
                new AtomicInteger());
        lineage.lay(input, next -> next.fanOut = fanOut);
        return () -> {
            // A strategy may have left the lineage of a row.
            lineage.restoreOn(input);
            if (old != null) {
                old.layOn(input);
            }
            if (own != null) {
                own.end(input);
            }
        };
    }

    /** A strategy of the user's own may acknowledge the rows that it is given. */
    private static boolean runsInTurn(Splitter split) {
        AggregationStrategy strategy = split.getAggregationStrategy();
        return !split.isParallelProcessing() && (strategy == null || KEEPS_QUIET.get(strategy.getClass()));
    }

    @SuppressWarnings("ReferenceEquality")
    private static Lineage.@Nullable FanOut of(Exchange copy, Object host) {
        Lineage lineage = Lineage.on(copy);
        Lineage.FanOut fanOut = lineage == null ? null : lineage.fanOut;
        while (fanOut != null && fanOut.host() != host) {
            fanOut = fanOut.before().fanOut;
        }
        if (fanOut == null && lineage != null) {
            // The hook was added while this step was under way.
            Lineage.beginMixed(copy);
        }
        return fanOut;
    }

    /** The lineage that a copy goes on from. An earlier turn of a loop, or an attempt that failed, may have left its own. */
    private static Lineage outset(Exchange copy, Lineage.FanOut fanOut) {
        fanOut.before().restoreOn(copy);
        return Objects.requireNonNull(Lineage.current(copy));
    }

    static void beginRow(Exchange row, Splitter host) {
        Lineage.FanOut fanOut = of(row, host);
        if (fanOut == null) {
            return;
        }
        int index = Objects.requireNonNull(row.getProperty(ExchangePropertyKey.SPLIT_INDEX, Integer.class));
        Lineage before = outset(row, fanOut);
        Object body = row.getMessage().getBody();
        Exchange record = KafkaInputs.recordOf(body);
        Objects.requireNonNull(fanOut.formatOne()).beginRow(row, index, record != null);
        if (record != null) {
            // Batches are cut differently on redelivery, and each record can be acknowledged by itself.
            PlaceInInput outer = before.way.row() == Provenance.NO_ROW
                    ? before.way.after(PlaceInInput.Turn.FAN_OUT, fanOut.number())
                    : PlaceInInput.START;
            before.ofRecord(record, row, outer).lay(row, next -> next.fanOut = fanOut);
            return;
        }
        boolean cameAsText = row.getMessage().getHeader(MessageId.HEADER) instanceof String;
        String suffix = (fanOut.number() == 0 ? "/" : Lineage.suffix("", fanOut.number()) + ".") + index;
        before.fork(row, before.way.inRow(fanOut.number(), index), suffix, next -> {
            next.id = next.id.inSplit(index, cameAsText);
            next.fanOut = fanOut;
            next.commits = fanOut.commits();
            next.rowContent = next.input.file == null ? 0 : ConsumedInput.contentOf(body);
        });
    }

    static void beginBranch(Exchange copy, Object host, ExchangePropertyKey indexKey) {
        Lineage.FanOut fanOut = of(copy, host);
        if (fanOut == null) {
            return;
        }
        int index = Objects.requireNonNull(copy.getProperty(indexKey, Integer.class));
        FormatOneLineage old = fanOut.formatOne();
        if (old != null) {
            old.beginRow(copy, index, false);
        }
        Lineage.Handover branch = branch(fanOut, index);
        outset(copy, fanOut).fork(copy, branch.way(), branch.suffix(), next -> next.fanOut = fanOut);
    }

    /** A recipient's copy goes straight to its endpoint, which may be remote, and an error handler may send it again. */
    static void prepareRecipient(Exchange copy, RecipientList host) {
        Lineage.FanOut fanOut = of(copy, host);
        if (fanOut != null) {
            Lineage.Handover branch = branch(fanOut, fanOut.branches().getAndIncrement());
            outset(copy, fanOut).lay(copy, next -> {
                next.fanOut = fanOut;
                next.id = next.id.stamp(copy.getMessage(), branch.suffix());
                next.handover = branch;
            });
        }
    }

    private static Lineage.Handover branch(Lineage.FanOut fanOut, int index) {
        PlaceInInput way = fanOut.before()
                .way
                .after(PlaceInInput.Turn.FAN_OUT, fanOut.number())
                .after(PlaceInInput.Turn.BRANCH, index);
        return new Lineage.Handover(way, Lineage.suffix("c", fanOut.number()) + "." + index, true);
    }
}
