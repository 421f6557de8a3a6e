package io.aggkit.lineage;

import io.aggkit.identity.Provenance;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.processor.MulticastProcessor;
import org.apache.camel.processor.RecipientList;
import org.apache.camel.processor.Splitter;
import org.jspecify.annotations.Nullable;

/** What a split, a multicast, a recipient list and a loop do to a trail. */
final class FanOuts {
    private FanOuts() {}

    /** Gives what ends it. */
    static @Nullable Runnable begin(Exchange input, Object host) {
        Trail trail = Trail.current(input);
        if (trail == null) {
            return null;
        }
        trail.input.beforeCopy(input.getMessage(), trail.id.given());
        FormatOneTrail old = host instanceof MulticastProcessor ? FormatOneTrail.of(input) : null;
        boolean shares = host instanceof Splitter split && runsInTurn(split);
        SharedCommits own = shares && trail.commits == null ? new SharedCommits(input) : null;
        Trail.FanOut fanOut = new Trail.FanOut(
                host,
                trail.counters.next(Trail.FAN_OUTS),
                trail,
                old == null ? null : old.beginFanOut(input),
                shares && own == null ? trail.commits : own,
                new AtomicInteger());
        trail.lay(input, next -> next.fanOut = fanOut);
        return () -> {
            // A strategy may have left the trail of a row.
            trail.restoreOn(input);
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
        return !split.isParallelProcessing()
                && (strategy == null
                        || strategy.getClass()
                                .getName()
                                .matches("(org\\.apache\\.camel\\.processor|io\\.aggkit\\.camel)\\.(?!.*Bean).*"));
    }

    @SuppressWarnings("ReferenceEquality")
    private static Trail.@Nullable FanOut of(Exchange copy, Object host) {
        Trail trail = Trail.on(copy);
        Trail.FanOut fanOut = trail == null ? null : trail.fanOut;
        while (fanOut != null && fanOut.host() != host) {
            fanOut = fanOut.before().fanOut;
        }
        if (fanOut == null && trail != null) {
            // The marker was added while this step was under way.
            Trail.beginMixed(copy);
        }
        return fanOut;
    }

    /** The trail that a copy goes on from. An earlier turn of a loop, or an attempt that failed, may have left its own. */
    private static Trail outset(Exchange copy, Trail.FanOut fanOut) {
        fanOut.before().restoreOn(copy);
        return Objects.requireNonNull(Trail.current(copy));
    }

    static void beginRow(Exchange row, Splitter host) {
        Trail.FanOut fanOut = of(row, host);
        if (fanOut == null) {
            return;
        }
        int index = Objects.requireNonNull(row.getProperty(ExchangePropertyKey.SPLIT_INDEX, Integer.class));
        Trail before = outset(row, fanOut);
        Object body = row.getMessage().getBody();
        Exchange record = KafkaInputs.recordOf(body);
        Objects.requireNonNull(fanOut.formatOne()).beginRow(row, index, record != null);
        if (record != null) {
            // Batches are cut differently on redelivery, and each record can be acknowledged by itself.
            Way outer = before.way.row() == Provenance.NO_ROW
                    ? before.way.after(Way.Turn.FAN_OUT, fanOut.number())
                    : Way.START;
            before.ofRecord(record, row, outer).lay(row, next -> next.fanOut = fanOut);
            return;
        }
        boolean cameAsText = row.getMessage().getHeader(MessageId.HEADER) instanceof String;
        String suffix = (fanOut.number() == 0 ? "/" : Trail.suffix("", fanOut.number()) + ".") + index;
        before.fork(row, before.way.inRow(fanOut.number(), index), suffix, next -> {
            next.id = next.id.inSplit(index, cameAsText);
            next.fanOut = fanOut;
            next.commits = fanOut.commits();
            next.rowContent = next.input.file == null ? 0 : ConsumedInput.contentOf(body);
        });
    }

    static void beginBranch(Exchange copy, Object host, ExchangePropertyKey indexKey) {
        Trail.FanOut fanOut = of(copy, host);
        if (fanOut == null) {
            return;
        }
        int index = Objects.requireNonNull(copy.getProperty(indexKey, Integer.class));
        FormatOneTrail old = fanOut.formatOne();
        if (old != null) {
            old.beginRow(copy, index, false);
        }
        Trail.Handover branch = branch(fanOut, index);
        outset(copy, fanOut).fork(copy, branch.way(), branch.suffix(), next -> next.fanOut = fanOut);
    }

    /** A recipient's copy goes straight to its endpoint, which may be remote, and an error handler may send it again. */
    static void prepareRecipient(Exchange copy, RecipientList host) {
        Trail.FanOut fanOut = of(copy, host);
        if (fanOut != null) {
            Trail.Handover branch = branch(fanOut, fanOut.branches().getAndIncrement());
            outset(copy, fanOut).lay(copy, next -> {
                next.fanOut = fanOut;
                next.id = next.id.stamp(copy.getMessage(), branch.suffix());
                next.handover = branch;
            });
        }
    }

    private static Trail.Handover branch(Trail.FanOut fanOut, int index) {
        Way way = fanOut.before().way.after(Way.Turn.FAN_OUT, fanOut.number()).after(Way.Turn.BRANCH, index);
        return new Trail.Handover(way, Trail.suffix("c", fanOut.number()) + "." + index, true);
    }
}
