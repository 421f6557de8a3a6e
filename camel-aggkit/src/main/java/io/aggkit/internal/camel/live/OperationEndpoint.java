package io.aggkit.internal.camel.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.lineage.RowTarget;
import io.aggkit.internal.camel.step.RejectsEndpoint;
import io.aggkit.internal.camel.step.Step;
import io.aggkit.internal.identity.FileReceiver;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.DefaultProducer;
import org.jspecify.annotations.Nullable;

/** An operation on a whole body or live, a flush, or a look at open groups. */
public abstract class OperationEndpoint extends DefaultEndpoint implements RowTarget {
    public static final String FLUSH = "flush";
    public static final String GET = "get";
    public static final String KEY = "key";

    /** An escape, a plus, or a space where a plus could stand as well: in quotes, or in an option that is not SQL. */
    private static final Pattern BLURRED_BY_DECODING = Pattern.compile(
            "%\\p{XDigit}{2}|\\+"
                    + "|^(?:[^'\"]++|'[^' ]*+'|\"[^\" ]*+\")*+['\"]"
                    + "|[?&](?:keys|columns|others|totals|with|withOptions|sheet|nameColumn|valueColumn|missing|dateFormat|delimiter)=[^& ]*+ ");

    /**
     * What to do with the rows. Besides, flush closes the open groups of a live aggregation, get gives them, rejected gives the rows that did not count, stream writes and reads
     * events, and merge is both ends of a merge's route.
     */
    @UriPath(enums = "distinct,group,pivot,unpivot,list,runs,map,lookup,flush,get,rejected,stream,merge")
    @Metadata(required = true)
    private final String operation;

    /**
     * The name of a live aggregation or a merge, or the category of a stream. Without one, the operation works on the
     * whole body of each message.
     */
    @UriPath
    private final @Nullable String name;

    /** For get and flush, the SQL expressions that give the key whose groups are meant. Without it, all are. */
    @UriParam(label = "producer")
    private @Nullable String key;

    private final boolean takesRows;
    private Definition definition;

    private final ComponentServices services;
    private final boolean shareable;
    private final @Nullable LiveName live;
    private @Nullable Pipeline pipeline;

    protected OperationEndpoint(String uri, ComponentServices services, String operation, @Nullable String name) {
        super(uri, services.settings());
        this.services = services;
        this.shareable = !BLURRED_BY_DECODING.matcher(uri).find();
        this.operation = operation;
        this.takesRows = !operation.equals(FLUSH) && !operation.equals(GET);
        this.name = name;
        this.live = name == null ? null : LiveNames.of(services).get(name);
        this.definition = Definition.of(takesRows ? Operation.named(operation) : Operation.LIST);
    }

    @Override
    protected void doInit() throws Exception {
        super.doInit();
        if (live == null) {
            pipeline = Step.of(definition).compile(getCamelContext(), services.parallelism());
        }
        declare();
    }

    private void declare() {
        if (live != null && takesRows) {
            live.declare(Step.of(definition), getEndpointUri());
        }
    }

    @Override
    protected void doShutdown() throws Exception {
        if (live != null) {
            live.withdraw(getEndpointUri());
        }
        super.doShutdown();
    }

    /** Camel shares endpoints by their decoded URI, in which {@code '%be'} is {@code '%de'}, and a plus is a space. */
    @Override
    public boolean isSingleton() {
        return shareable;
    }

    @Override
    public boolean isSingletonProducer() {
        return true;
    }

    @Override
    public Producer createProducer() {
        init();
        declare();
        if (live != null) {
            return new LiveProducer(this, live);
        }
        Pipeline compiled = Objects.requireNonNull(pipeline);
        RejectsEndpoint rejects = RejectsEndpoint.open(definition, getCamelContext());
        return new DefaultProducer(this) {
            @Override
            public void process(Exchange exchange) {
                RejectsEndpoint.replaceBody(exchange, compiled, rejects);
            }
        };
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        if (!takesRows) {
            throw new AggkitException("aggkit:" + operation + " is for to, not for from");
        }
        if (live == null) {
            throw new AggkitException("aggkit:" + operation + " works on the body of a message. Use it in to, not in"
                    + " from, or name a live aggregation: aggkit:" + operation + ":<name>");
        }
        declare();
        LiveConsumer consumer = new LiveConsumer(this, processor, live, LiveNames.of(services));
        configureConsumer(consumer);
        return consumer;
    }

    /** The aggregation whose groups come from this endpoint. */
    public @Nullable RunningAggregation running() {
        return live == null ? null : live.consumed();
    }

    @Override
    public @Nullable String targetName() {
        return name == null || takesRows ? name : operation + ":" + name;
    }

    @Override
    public @Nullable FileReceiver fileReceiver() {
        return live == null ? null : live.engine();
    }

    @Override
    public boolean sharesCommits() {
        return takesRows;
    }

    @Override
    public boolean takesNamelessRows() {
        RunningAggregation running = live == null || !takesRows ? null : live.running();
        return running != null && running.takesNamelessRows;
    }

    boolean takesRows() {
        return takesRows;
    }

    public @Nullable String getKey() {
        return key;
    }

    public void setKey(@Nullable String key) {
        this.key = key;
    }

    public @Nullable String getName() {
        return name;
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    public String getOperation() {
        return operation;
    }

    public final Definition definition() {
        return definition;
    }

    protected final void define(Option option, String value) {
        definition = definition.with(option, value);
    }
}
