package io.aggkit.camel;

import io.aggkit.identity.FileReceiver;
import io.aggkit.lineage.RowTarget;
import io.aggkit.operator.Definition;
import io.aggkit.operator.Operation;
import io.aggkit.rows.Pipeline;
import io.aggkit.value.AggkitException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.camel.Category;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/** Group, pivot, deduplicate and cut rows into runs, with SQL expressions. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = AggkitComponent.SCHEME,
        title = "Aggkit",
        syntax = "aggkit:operation:name",
        headersClass = AggkitHeaders.class,
        remote = false,
        category = Category.TRANSFORMATION)
public final class AggkitEndpoint extends DefaultEndpoint implements RowTarget {
    static final String FLUSH = "flush";

    /** An escape, a plus, or a space where a plus could stand as well: in quotes, or in an option that is not SQL. */
    private static final Pattern BLURRED_BY_DECODING = Pattern.compile("%\\p{XDigit}{2}|\\+"
            + "|^(?:[^'\"]++|'[^' ]*+'|\"[^\" ]*+\")*+['\"]"
            + "|[?&](?:keys|columns|others|nameColumn|valueColumn|missing|dateFormat|delimiter)=[^& ]*+ ");

    /**
     * What to do with the rows. Besides, flush closes the open groups of a live aggregation, rejected gives the rows that did not count, stream writes and reads
     * events, and merge is both ends of a merge's route.
     */
    @UriPath(enums = "distinct,group,pivot,unpivot,list,runs,flush,rejected,stream,merge")
    @Metadata(required = true)
    private final String operation;

    /**
     * The name of a live aggregation or a merge, or the category of a stream. Without one, the operation works on the
     * whole body of each message.
     */
    @UriPath
    private final @Nullable String name;

    @UriParam
    private final AggkitConfiguration configuration;

    // A scheme has one entry in Camel's catalog, made from this class. These two put the other endpoints' options in
    // it.
    @UriParam
    private final StreamConfiguration streamConfiguration = new StreamConfiguration();

    @UriParam
    private final MergeConfiguration mergeConfiguration = new MergeConfiguration();

    private final AggkitComponent component;
    private final boolean shareable;
    private final @Nullable LiveName live;
    private @Nullable Pipeline pipeline;

    /** @param operation null for a flush */
    AggkitEndpoint(String uri, AggkitComponent component, @Nullable Operation operation, @Nullable String name) {
        super(uri, component);
        this.component = component;
        this.shareable = !BLURRED_BY_DECODING.matcher(uri).find();
        this.operation = operation == null ? FLUSH : operation.toString();
        this.name = name;
        this.live = name == null ? null : component.liveNames().get(name);
        this.configuration = new AggkitConfiguration(Definition.of(operation == null ? Operation.LIST : operation));
    }

    @Override
    protected void doInit() throws Exception {
        super.doInit();
        if (live == null) {
            pipeline = Step.of(configuration.definition()).compile(getCamelContext(), component.parallelism());
        }
        declare();
    }

    private void declare() {
        if (live != null && !operation.equals(FLUSH)) {
            live.declare(Step.of(configuration.definition()), getEndpointUri());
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
        return live == null
                ? new AggkitProducer(this, Objects.requireNonNull(pipeline))
                : new LiveProducer(this, live, operation.equals(FLUSH));
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        if (operation.equals(FLUSH)) {
            throw new AggkitException("aggkit:flush is for to, not for from");
        }
        if (live == null) {
            throw new AggkitException("aggkit:" + operation + " works on the body of a message. Use it in to, not in"
                    + " from, or name a live aggregation: aggkit:" + operation + ":<name>");
        }
        declare();
        LiveConsumer consumer = new LiveConsumer(this, processor, live, component.liveNames());
        configureConsumer(consumer);
        return consumer;
    }

    /** The aggregation whose groups come from this endpoint. */
    @Nullable
    RunningAggregation running() {
        return live == null ? null : live.consumed();
    }

    @Override
    public @Nullable String targetName() {
        return name == null || !operation.equals(FLUSH) ? name : FLUSH + ":" + name;
    }

    @Override
    public @Nullable FileReceiver fileReceiver() {
        return live == null ? null : live.engine();
    }

    @Override
    public boolean sharesCommits() {
        return !operation.equals(FLUSH);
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

    StreamConfiguration getStreamConfiguration() {
        return streamConfiguration;
    }

    MergeConfiguration getMergeConfiguration() {
        return mergeConfiguration;
    }

    public AggkitConfiguration getConfiguration() {
        return configuration;
    }
}
