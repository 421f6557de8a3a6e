package io.aggkit.internal.camel.step;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.message.MessageBodies;
import io.aggkit.internal.camel.message.MessageEnvelope;
import io.aggkit.internal.camel.message.Rejections;
import io.aggkit.internal.camel.message.ResultMessages;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.column.Original;
import io.aggkit.internal.column.RowFault;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.input.BadRow;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileExist;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/** Where a step with {@code rejectsTo} sends its bad rows. */
public final class RejectsEndpoint {
    private static final String UNSENT = "CamelAggkitUnsentRejects";

    private final Endpoint endpoint;
    private final ProducerTemplate template;

    private RejectsEndpoint(Endpoint endpoint) {
        this.endpoint = endpoint;
        CamelContext context = endpoint.getCamelContext();
        // It outlives any one route, as a strategy that routes share does.
        this.template =
                ComponentServices.of(context).part(ProducerTemplate.class, own -> context.createProducerTemplate());
        try {
            context.addService(template, true, true);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }

    /** Null without the option. */
    public static @Nullable RejectsEndpoint open(Definition definition, CamelContext context) {
        String uri = definition.get(Option.REJECTS_TO);
        if (uri == null) {
            return null;
        }
        Endpoint endpoint;
        try {
            endpoint = context.getEndpoint(uri);
        } catch (RuntimeCamelException e) {
            throw new AggkitException("Option rejectsTo names no endpoint: " + e.getMessage(), e);
        }
        if (endpoint instanceof GenericFileEndpoint<?> file && keepsOneRow(file)) {
            throw new AggkitException("Option rejectsTo names one file, which would keep only one of the bad rows."
                    + " Write rejectsTo=RAW(file:FOLDER?fileName=NAME&fileExist=Append), or leave fileName out");
        }
        return new RejectsEndpoint(endpoint);
    }

    private static boolean keepsOneRow(GenericFileEndpoint<?> file) {
        return file.getFileName() != null
                && !file.getEndpointUri().matches(".*[?&]fileName=[^&]*(\\{|%7B).*")
                && (file.getFileExist() == GenericFileExist.Override || file.getFileExist() == GenericFileExist.Ignore);
    }

    /** As {@link ResultMessages#replaceBody}, with the count of the bad rows if they are set aside. */
    public static void replaceBody(Exchange exchange, Pipeline pipeline, @Nullable RejectsEndpoint rejects) {
        if (rejects == null) {
            ResultMessages.replaceBody(exchange, pipeline);
            return;
        }
        AtomicLong count = new AtomicLong();
        MessageBodies.rejectingTo(
                rejects.counting(count), exchange, () -> ResultMessages.replaceBody(exchange, pipeline));
        exchange.getMessage().setHeader(AggkitHeaders.REJECTED, pipeline.isLazy() ? count : (Object) count.get());
    }

    public Consumer<BadRow> counting(AtomicLong count) {
        return row -> {
            send(row);
            count.incrementAndGet();
        };
    }

    /**
     * Has groups take a message, then sends its bad rows, and gives their number. No lock of the groups is held by
     * then, so a route can mend a row and send it again.
     *
     * @param groups take all of a message or, if they throw, nothing
     */
    public long offer(Body message, Pipeline pipeline, Consumer<Body> groups) {
        List<BadRow> rows = badRowsOf(message, pipeline, groups);
        rows.forEach(this::send);
        return rows.size();
    }

    /** The bad rows of a message that has counted, of which some could not be sent. */
    private record Unsent(RejectsEndpoint owner, @Nullable Object body, Queue<BadRow> rows, int count) {}

    /** As {@link #offer}, for groups that keep what they have taken. If it is tried again, only the sending is. */
    @SuppressWarnings("ReferenceEquality")
    public long offerOnce(Exchange exchange, Body message, Pipeline pipeline, Consumer<Body> groups) {
        Object body = exchange.getMessage().getBody();
        Unsent unsent;
        if (exchange.getProperty(UNSENT) instanceof Unsent earlier && earlier.owner == this && earlier.body == body) {
            unsent = earlier;
        } else {
            List<BadRow> rows = badRowsOf(message, pipeline, groups);
            unsent = new Unsent(this, body, new ArrayDeque<>(rows), rows.size());
        }
        for (; !unsent.rows.isEmpty(); unsent.rows.remove()) {
            exchange.setProperty(UNSENT, unsent);
            send(unsent.rows.element());
        }
        exchange.removeProperty(UNSENT);
        return unsent.count;
    }

    private static List<BadRow> badRowsOf(Body message, Pipeline pipeline, Consumer<Body> groups) {
        List<BadRow> rows = new ArrayList<>();
        if (pipeline.takesBatches()) {
            groups.accept(message.rejectingTo(rows::add));
        } else {
            try {
                groups.accept(message);
            } catch (RowFault | BadLine e) {
                rows.add(asBadRow(message, e));
            }
        }
        return rows;
    }

    private static BadRow asBadRow(Body message, AggkitException fault) {
        Object body = message.envelope() instanceof MessageEnvelope own ? own.bodyToKeep() : null;
        if (body == null || (fault instanceof RowFault row && !row.blamesItsRow())) {
            throw fault;
        }
        Original original = new Original(body, null, message.envelope());
        return BadRow.of(Origin.after(0).keeping(index -> original), 0, fault);
    }

    private void send(BadRow row) {
        Exchange sent = template.send(endpoint, exchange -> {
            Rejections.fill(exchange.getMessage(), row);
            if (endpoint instanceof GenericFileEndpoint<?> file) {
                exchange.getMessage().setBody(textFor(file, row.original().body()));
            }
        });
        Exception failure = sent.getException();
        if (failure != null || sent.isRollbackOnly() || sent.isRollbackOnlyLast()) {
            throw new AggkitException(
                    "A bad row could not be sent to " + URISupport.sanitizeUri(endpoint.getEndpointUri()) + ": "
                            + (failure == null ? "it was rolled back" : failure) + ". " + row.problem(),
                    failure);
        }
    }

    /** A file takes no objects, and its rows must not run into each other. */
    private static Object textFor(GenericFileEndpoint<?> file, @Nullable Object body) {
        if (body != null && Body.of(body).isText() && !(body instanceof String)) {
            return body;
        }
        String text = body instanceof String own ? own : Json.write(body);
        return file.getAppendChars() == null ? text + "\n" : text;
    }
}
