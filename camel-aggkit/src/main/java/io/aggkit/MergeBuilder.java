package io.aggkit;

import io.aggkit.camel.Merge;
import io.aggkit.camel.TransformOrDrop;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.jspecify.annotations.Nullable;

/**
 * Declares a merge in Java. Each method has the name of its parameter in the route template.
 *
 * <pre>{@code
 * context.addRoutes(Aggkit.merge("product").from(catalog, pricing).to("aggkit:stream:productAggregate"));
 * }</pre>
 */
public final class MergeBuilder {
    private final String name;
    private final Merge merge = new Merge();

    MergeBuilder(String name) {
        this.name = name;
    }

    /** Adds sources, one URI each. */
    public MergeBuilder from(String... sources) {
        Arrays.stream(sources).forEach(merge::addSource);
        return this;
    }

    /** Adds a source with parameters of its own: {@code from(uri, source -> source.messageId("id"))}. */
    public MergeBuilder from(String source, Consumer<Source> parameters) {
        Source own = new Source();
        parameters.accept(own);
        merge.addSource(source, own.messageId, own.format);
        return this;
    }

    /** The parameters of one source, in place of those of the merge. */
    public static final class Source {
        private @Nullable String messageId;
        private @Nullable String format;

        private Source() {}

        /** The SQL expression that identifies a message; {@code "null"} for its natural identity. */
        public Source messageId(String expression) {
            messageId = expression;
            return this;
        }

        /** Reads each body in this format, and makes a message of each row. */
        public Source format(String name) {
            format = name;
            return this;
        }
    }

    /** Drops the messages for which an SQL condition does not hold. */
    public MergeBuilder where(String condition) {
        merge.setWhere(condition);
        return this;
    }

    /** Changes a message, or drops it by giving null or false. */
    public MergeBuilder transform(TransformOrDrop.Transform transform) {
        merge.setTransform(transform);
        return this;
    }

    /** The name of a bean, or the URI of an endpoint, which drops by {@code stop}. */
    public MergeBuilder transform(String beanOrEndpoint) {
        merge.setTransform(beanOrEndpoint);
        return this;
    }

    /** The SQL expression that identifies a message within its source. */
    public MergeBuilder messageId(String expression) {
        merge.setMessageId(expression);
        return this;
    }

    /** Reads each body in this format, and makes a message of each row. */
    public MergeBuilder format(String format) {
        merge.setFormat(format);
        return this;
    }

    /** It has no effect: each id is stored by itself. */
    public MergeBuilder snapshotInterval(int deliveries) {
        merge.setSnapshotInterval(Integer.toString(deliveries));
        return this;
    }

    /** The merge's route, for {@code CamelContext.addRoutes}. Its id is {@code merge-<name>}. */
    public RouteBuilder to(String target) {
        return new RouteBuilder() {
            @Override
            public void configure() {
                MergeBuilder.this.to(target, this);
            }
        };
    }

    /** Adds the merge's route to other routes, whose error handler it shares. */
    public RouteDefinition to(String target, RouteBuilder routes) {
        merge.setTarget(target);
        return merge.addTo(routes, name);
    }
}
