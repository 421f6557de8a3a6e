package io.aggkit.internal.camel.lineage;

import java.util.ArrayList;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * The places that format 1 gave a send, by which identities that it stored are still known. They are stored, so nothing
 * here may change.
 */
final class FormatOneLineage implements SafeCopyProperty {
    private static final String PROPERTY = "CamelAggkitFormatOneLineage";

    /** These are followed by a depth and a number. The indexes of rows are never negative. */
    private static final long SEND = -1;

    private static final long FAN_OUT = -2;
    private static final long COPY = -3;
    private static final long ROW = -4;
    private static final long START = -5;

    final SendCounters counters = new SendCounters();
    private final @Nullable FormatOneLineage parent;
    private final Exchange owner;
    private final long kind;
    private final long number;

    private FormatOneLineage(@Nullable FormatOneLineage parent, Exchange owner, long kind, long number) {
        this.parent = parent;
        this.owner = owner;
        this.kind = kind;
        this.number = number;
    }

    static @Nullable FormatOneLineage on(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(PROPERTY, FormatOneLineage.class);
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }

    FormatOneLineage layOn(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(PROPERTY, this);
        return this;
    }

    static FormatOneLineage begin(Exchange exchange) {
        return new FormatOneLineage(null, exchange, START, 0).layOn(exchange);
    }

    static FormatOneLineage of(Exchange exchange) {
        FormatOneLineage lineage = on(exchange);
        return lineage != null ? lineage : begin(exchange);
    }

    static void enterRoute(Exchange exchange, String routeUri, boolean hasIdentity) {
        FormatOneLineage lineage = on(exchange);
        if (lineage == null && hasIdentity) {
            begin(exchange);
        } else if (lineage != null && !lineage.owner.equals(exchange)) {
            long count = lineage.counters.next(routeUri) + 1;
            new FormatOneLineage(lineage, exchange, COPY, ((long) routeUri.hashCode() << Integer.SIZE) + count)
                    .layOn(exchange);
        }
    }

    FormatOneLineage beginFanOut(Exchange input) {
        return new FormatOneLineage(this, input, FAN_OUT, counters.next(Lineage.FAN_OUTS));
    }

    /** Call it on a fan-out. */
    void beginRow(Exchange row, int index, boolean isRecord) {
        new FormatOneLineage(this, row, isRecord ? START : ROW, isRecord ? 0 : index).layOn(row);
    }

    FormatOneLineage send(String target) {
        return new FormatOneLineage(this, owner, SEND, counters.next(target));
    }

    List<Long> places() {
        List<Long> places = new ArrayList<>();
        long depth = 0;
        int marks = 0;
        for (FormatOneLineage step = this; step != null; step = step.parent, depth++) {
            if (step.kind == ROW) {
                places.add(marks, step.number);
            } else if (step.number != 0) {
                places.addAll(marks, List.of(step.kind, depth, step.number));
                marks += 3;
            }
        }
        return places;
    }
}
