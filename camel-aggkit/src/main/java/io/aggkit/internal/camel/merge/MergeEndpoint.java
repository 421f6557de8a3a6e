package io.aggkit.internal.camel.merge;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.lineage.RowTarget;
import io.aggkit.internal.camel.stream.EventStores;
import io.aggkit.internal.camel.stream.StreamEndpoint;
import io.aggkit.internal.camel.stream.TargetRecords;
import io.aggkit.internal.identity.FileReceiver;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.DefaultProducer;
import org.jspecify.annotations.Nullable;

/**
 * Both ends of a merge's route. Its consumer reads all sources, and its producer copies each message, so that
 * failures pass the route's error handler.
 */
public final class MergeEndpoint extends DefaultEndpoint implements RowTarget {
    public static final String OPERATION = "merge";
    /** The exchange property with the processor that copies this message. */
    static final String COPY = "CamelAggkitCopy";

    private static final int LONGEST_NAME = 80;
    /** Left to itself, camel-kafka passes over a failed record, and over all that came before a new group. */
    private static final Map<String, String> KAFKA_DEFAULTS =
            Map.of("breakOnFirstError", "true", "autoOffsetReset", "earliest");

    /** A copy that is only in a queue is not safe. */
    private static final Map<String, String> SEDA_DEFAULTS = Map.of("waitForTaskToComplete", "Always", "timeout", "0");

    private final ComponentServices services;
    private final String name;
    private final @Nullable MergeDefinition merge;
    private final List<Endpoint> sources = new ArrayList<>();
    private boolean retrying = true;

    public MergeEndpoint(
            String uri, ComponentServices services, @Nullable String name, @Nullable MergeDefinition merge) {
        super(uri, services.settings());

        this.services = services;
        this.name = Names.requirePlain("a merge", name, LONGEST_NAME);
        this.merge = merge;
        services.lineage();
    }

    /** The endpoints that the merge reads. */
    public synchronized List<Endpoint> sources() {
        if (sources.isEmpty()) {
            sources.addAll(merge().sources().stream()
                    .map(source -> getCamelContext().getEndpoint(withSafeDefaults(source.uri())))
                    .toList());
        }
        return List.copyOf(sources);
    }

    private String withSafeDefaults(String uri) {
        if (!uri.startsWith("kafka:")) {
            return uri;
        }
        if (uri.matches(".*[?&]batching=true.*")) {
            throw refusal("cannot read Kafka with batching=true, which commits a batch that failed");
        }
        return withOptions(uri, KAFKA_DEFAULTS);
    }

    private static String withOptions(String uri, Map<String, String> defaults) {
        StringBuilder safe = new StringBuilder(uri);
        new TreeMap<>(defaults).forEach((option, value) -> {
            if (!uri.matches(".*[?&]" + option + "=.*")) {
                safe.append(safe.indexOf("?") < 0 ? '?' : '&').append(option + "=" + value);
            }
        });
        return safe.toString();
    }

    /** With false, a message that fails goes back to its source at once, for a run that has to end. */
    public void setRetrying(boolean retrying) {
        this.retrying = retrying;
    }

    boolean isRetrying() {
        return retrying;
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        if (sources().isEmpty() || merge().target().isEmpty()) {
            throw refusal("needs at least one source, and a target");
        }
        Endpoint target = getCamelContext()
                .getEndpoint(
                        merge().target().startsWith("seda:")
                                ? withOptions(merge().target(), SEDA_DEFAULTS)
                                : merge().target());
        Set<String> names = new HashSet<>();
        for (Endpoint source : sources()) {
            String sourceName = StreamEndpoint.nameOf(source);
            if (isSame(source, target)) {
                throw refusal("has its target " + sourceName + " among its sources, and would copy its own copies");
            }
            if (!names.add(sourceName)) {
                throw refusal("has two sources named " + sourceName + ". Give each a merge of its own");
            }
        }
        SourceConsumers consumer = new SourceConsumers(this, processor, target);
        configureConsumer(consumer);
        return consumer;
    }

    private static boolean isSame(Endpoint source, Endpoint target) {
        return (source instanceof StreamEndpoint from && target instanceof StreamEndpoint to)
                ? from.isSameCategoryAs(to)
                : StreamEndpoint.nameOf(source).equals(StreamEndpoint.nameOf(target));
    }

    @Override
    public Producer createProducer() {
        return new DefaultProducer(this) {
            @Override
            public void process(Exchange exchange) throws Exception {
                if (!(exchange.getProperty(COPY) instanceof Processor copy)) {
                    throw refusal("takes messages only from its sources. Add a direct endpoint to them");
                }
                copy.process(exchange);
            }
        };
    }

    AggkitException refusal(String problem) {
        return new AggkitException("The merge " + Values.quote(name) + " " + problem);
    }

    MergeDefinition merge() {
        if (merge == null) {
            throw refusal("is not defined. Use the route template aggkit-merge, or Aggkit.merge");
        }
        return merge;
    }

    /** The parameters that hold for one of {@link #sources}. */
    MergeSource parametersOf(Endpoint source) {
        return merge().sources().get(sources().indexOf(source));
    }

    TargetRecords recordsOf(Endpoint source) {
        return EventStores.of(services).recordsOf(targetName() + ":" + StreamEndpoint.nameOf(source), name);
    }

    @Override
    public String targetName() {
        return OPERATION + ":" + name;
    }

    @Override
    public @Nullable FileReceiver fileReceiver() {
        return null;
    }

    ComponentServices services() {
        return services;
    }

    String name() {
        return name;
    }

    @Override
    public boolean isRemote() {
        return false;
    }
}
