package io.aggkit.lineage;

import java.util.ArrayList;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * The places that format 1 gave a send, by which identities that it stored are still known. They are stored, so nothing
 * here may change.
 */
final class FormatOneTrail implements SafeCopyProperty {
    private static final String PROPERTY = "CamelAggkitFormatOneTrail";

    /** These are followed by a depth and a number. The indexes of rows are never negative. */
    private static final long SEND = -1;

    private static final long FAN_OUT = -2;
    private static final long COPY = -3;
    private static final long ROW = -4;
    private static final long START = -5;

    final Counters counters = new Counters();
    private final @Nullable FormatOneTrail parent;
    private final Exchange owner;
    private final long kind;
    private final long number;

    private FormatOneTrail(@Nullable FormatOneTrail parent, Exchange owner, long kind, long number) {
        this.parent = parent;
        this.owner = owner;
        this.kind = kind;
        this.number = number;
    }

    static @Nullable FormatOneTrail on(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(PROPERTY, FormatOneTrail.class);
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }

    FormatOneTrail layOn(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(PROPERTY, this);
        return this;
    }

    static FormatOneTrail begin(Exchange exchange) {
        return new FormatOneTrail(null, exchange, START, 0).layOn(exchange);
    }

    static FormatOneTrail of(Exchange exchange) {
        FormatOneTrail trail = on(exchange);
        return trail != null ? trail : begin(exchange);
    }

    static void enterRoute(Exchange exchange, String routeUri, boolean hasIdentity) {
        FormatOneTrail trail = on(exchange);
        if (trail == null && hasIdentity) {
            begin(exchange);
        } else if (trail != null && !trail.owner.equals(exchange)) {
            long count = trail.counters.next(routeUri) + 1;
            new FormatOneTrail(trail, exchange, COPY, ((long) routeUri.hashCode() << Integer.SIZE) + count)
                    .layOn(exchange);
        }
    }

    FormatOneTrail beginFanOut(Exchange input) {
        return new FormatOneTrail(this, input, FAN_OUT, counters.next(Trail.FAN_OUTS));
    }

    /** Call it on a fan-out. */
    void beginRow(Exchange row, int index, boolean isRecord) {
        new FormatOneTrail(this, row, isRecord ? START : ROW, isRecord ? 0 : index).layOn(row);
    }

    FormatOneTrail send(String target) {
        return new FormatOneTrail(this, owner, SEND, counters.next(target));
    }

    List<Long> places() {
        List<Long> places = new ArrayList<>();
        long depth = 0;
        int marks = 0;
        for (FormatOneTrail step = this; step != null; step = step.parent, depth++) {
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
