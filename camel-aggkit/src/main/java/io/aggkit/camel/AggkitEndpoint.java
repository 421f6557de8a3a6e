package io.aggkit.camel;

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
        syntax = "aggkit:operation",
        producerOnly = true,
        remote = false,
        category = Category.TRANSFORMATION)
public final class AggkitEndpoint extends DefaultEndpoint {
    private static final Pattern URL_ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

    /** What to do with the rows of the body. */
    @UriPath(enums = "distinct,group,pivot,unpivot,list,runs")
    @Metadata(required = true)
    private final String operation;

    @UriParam
    private final AggkitConfiguration configuration;

    private final AggkitComponent component;
    private final boolean shareable;
    private @Nullable Pipeline pipeline;

    AggkitEndpoint(String uri, AggkitComponent component, Operation operation) {
        super(uri, component);
        this.component = component;
        this.shareable = !URL_ESCAPE.matcher(uri).find();
        this.operation = operation.toString();
        this.configuration = new AggkitConfiguration(Definition.of(operation));
    }

    @Override
    protected void doInit() throws Exception {
        super.doInit();
        pipeline = Step.of(configuration.definition()).compile(getCamelContext(), component.parallelism());
    }

    /** Camel shares endpoints by their decoded URI, in which {@code like '%be'} and {@code like '%de'} are the same. */
    @Override
    public boolean isSingleton() {
        return shareable;
    }

    @Override
    public Producer createProducer() {
        init();
        return new AggkitProducer(this, Objects.requireNonNull(pipeline));
    }

    @Override
    public Consumer createConsumer(Processor processor) {
        throw new AggkitException("aggkit:" + operation + " works on the body of a message. Use it in to, not in from");
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    public String getOperation() {
        return operation;
    }

    public AggkitConfiguration getConfiguration() {
        return configuration;
    }
}
