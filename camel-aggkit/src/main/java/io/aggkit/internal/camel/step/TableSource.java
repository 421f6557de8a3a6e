package io.aggkit.internal.camel.step;

import io.aggkit.AggkitException;
import io.aggkit.internal.body.TableReader;
import io.aggkit.internal.camel.message.MessageBodies;
import io.aggkit.internal.camel.message.MessageEnvelope;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.LookupPlanner;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.stage.LookupTable;
import io.aggkit.internal.value.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.StreamCache;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/** Finds the table that {@code with} names: a file, a Camel resource, or a variable. */
public final class TableSource implements Function<Body, LookupTable> {
    private static final String VARIABLE = "variable:";
    private static final String LENT = "CamelAggkitLookupTable";
    private static final String FILE = "file:";
    /** One letter is a drive. */
    private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]+:.*", Pattern.DOTALL);

    private final String location;
    private final String name;
    private final TableReader reader;
    private final @Nullable CamelContext context;

    /**
     * Null for another operation.
     *
     * @param context null outside a route
     */
    public static @Nullable TableSource of(Plan plan, @Nullable CamelContext context, Parallelism parallelism) {
        LookupPlanner lookup = plan.lookup();
        if (lookup != null && !plan.definition().has(Option.WITH)) {
            throw new AggkitException(
                    "lookup needs the option with, which names the other table. Only the strategy of enrich and pollEnrich does without");
        }
        return lookup == null
                ? null
                : new TableSource(plan.definition().text(Option.WITH), new TableReader(lookup, parallelism), context);
    }

    /** Finds the table that {@link #lend} has given. */
    static Function<Body, LookupTable> lent(LookupPlanner lookup, Parallelism parallelism) {
        TableReader reader = new TableReader(lookup, parallelism);
        return rows -> reader.read(
                "of enrich",
                MessageBodies.ofRows(Objects.requireNonNull(exchangeOf(rows).getProperty(LENT, Exchange.class))));
    }

    /** Has the body of one exchange be the table for another, while the work runs. */
    public static void lend(Exchange table, Exchange rows, Runnable work) {
        rows.setProperty(LENT, table);
        try {
            work.run();
        } finally {
            rows.removeProperty(LENT);
        }
    }

    private static Exchange exchangeOf(Body rows) {
        return Objects.requireNonNull(MessageEnvelope.exchangeOf(rows.envelope()));
    }

    private TableSource(String location, TableReader reader, @Nullable CamelContext context) {
        this.location = location;
        this.name = Values.quote(URISupport.sanitizeUri(location));
        this.reader = reader;
        this.context = context;
        if (context == null && !isFile()) {
            throw new AggkitException("Outside a route, with takes a file, not " + name);
        }
    }

    private boolean isFile() {
        return location.startsWith(FILE) || !SCHEME.matcher(location).matches();
    }

    @Override
    public LookupTable apply(Body rows) {
        if (isFile()) {
            return reader.read(name, Body.of(Path.of(location.replaceFirst("^file:(//)?", ""))));
        }
        if (location.startsWith(VARIABLE)) {
            return reader.read(name, variable(exchangeOf(rows)));
        }
        return location.startsWith("classpath:")
                ? reader.readOnce(name, this::resource)
                : reader.read(name, resource());
    }

    private Body variable(Exchange exchange) {
        String variable = location.substring(VARIABLE.length());
        Object value = ExchangeHelper.getVariable(exchange, variable);
        if (value == null) {
            throw new AggkitException(
                    "Option with names the variable " + Values.quote(variable) + ", which is not set");
        }
        if (value instanceof Iterator
                || value instanceof BaseStream
                || value instanceof Reader
                || (value instanceof InputStream && !(value instanceof StreamCache))) {
            throw new AggkitException("The variable " + Values.quote(variable)
                    + " can be read only once, so later rows would find nothing. Keep a list, a text or a file in it");
        }
        Exchange holder = new DefaultExchange(exchange.getContext());
        holder.getMessage().setBody(value);
        return MessageBodies.ofRows(holder);
    }

    private Body resource() {
        try {
            InputStream in =
                    ResourceHelper.resolveMandatoryResourceAsInputStream(Objects.requireNonNull(context), location);
            return new Body(in, Envelope.NONE, location.replaceFirst("[?#].*", ""), null, null);
        } catch (IOException | IllegalArgumentException e) {
            throw new AggkitException(
                    "The table " + name + " cannot be read: " + URISupport.sanitizeUri(e.toString()), e);
        }
    }
}
