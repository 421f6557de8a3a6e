package io.aggkit.camel;

import io.aggkit.identity.FileReceiver;
import io.aggkit.lineage.RowTarget;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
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
    static final String OPERATION = "merge";
    /** The exchange property with the processor that copies this message. */
    static final String COPY = "CamelAggkitCopy";

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,79}");
    /** Left to itself, camel-kafka passes over a failed record, and over all that came before a new group. */
    private static final Map<String, String> KAFKA_DEFAULTS =
            Map.of("breakOnFirstError", "true", "autoOffsetReset", "earliest");

    /** A copy that is only in a queue is not safe. */
    private static final Map<String, String> SEDA_DEFAULTS = Map.of("waitForTaskToComplete", "Always", "timeout", "0");

    private final AggkitComponent component;
    private final String name;
    private final @Nullable Merge merge;
    private final List<Endpoint> sources = new ArrayList<>();
    private boolean retrying = true;

    MergeEndpoint(String uri, AggkitComponent component, @Nullable String name, @Nullable Merge merge) {
        super(uri, component);
        if (name == null || !NAME.matcher(name).matches()) {
            throw new AggkitException("The name of a merge is up to 80 letters, digits, dots, hyphens and"
                    + " underscores, not " + Values.quote(name));
        }
        this.component = component;
        this.name = name;
        this.merge = merge;
        component.lineage();
    }

    /** The endpoints that the merge reads. */
    public synchronized List<Endpoint> sources() {
        if (sources.isEmpty()) {
            sources.addAll(merge().sources.stream()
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
        if (sources().isEmpty() || merge().target.isEmpty()) {
            throw refusal("needs at least one source, and a target");
        }
        Endpoint target = getCamelContext()
                .getEndpoint(
                        merge().target.startsWith("seda:")
                                ? withOptions(merge().target, SEDA_DEFAULTS)
                                : merge().target);
        Set<String> names = new HashSet<>();
        for (Endpoint source : sources()) {
            String sourceName = TransformOrDrop.nameOf(source);
            if (isSame(source, target)) {
                throw refusal("has its target " + sourceName + " among its sources, and would copy its own copies");
            }
            if (!names.add(sourceName)) {
                throw refusal("has two sources named " + sourceName + ". Give each a merge of its own");
            }
        }
        MergeConsumer consumer = new MergeConsumer(this, processor, target);
        configureConsumer(consumer);
        return consumer;
    }

    private static boolean isSame(Endpoint source, Endpoint target) {
        return (source instanceof StreamEndpoint from && target instanceof StreamEndpoint to)
                ? from.isSameCategoryAs(to)
                : TransformOrDrop.nameOf(source).equals(TransformOrDrop.nameOf(target));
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

    Merge merge() {
        if (merge == null) {
            throw refusal("is not defined. Use the route template aggkit-merge, or Aggkit.merge");
        }
        return merge;
    }

    /** The parameters that hold for one of {@link #sources}. */
    MergeSource parametersOf(Endpoint source) {
        return merge().sources.get(sources().indexOf(source)).withDefaultsOf(merge());
    }

    SideRecords recordsOf(Endpoint source) {
        return component.eventStores().recordsOf(targetName() + ":" + TransformOrDrop.nameOf(source), name);
    }

    @Override
    public String targetName() {
        return OPERATION + ":" + name;
    }

    @Override
    public @Nullable FileReceiver fileReceiver() {
        return null;
    }

    AggkitComponent component() {
        return component;
    }

    String name() {
        return name;
    }

    @Override
    public boolean isRemote() {
        return false;
    }
}
