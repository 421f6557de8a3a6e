package io.aggkit.internal.camel.stream;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.lineage.RowTarget;
import io.aggkit.internal.camel.message.MessageEnvelope;
import io.aggkit.internal.event.CategoryReader;
import io.aggkit.internal.event.EventJson;
import io.aggkit.internal.event.EventStore;
import io.aggkit.internal.event.StreamNames;
import io.aggkit.internal.identity.FileReceiver;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.plan.RowExpression;
import io.aggkit.internal.value.Values;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.MultipleConsumersSupport;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.Route;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/** {@code aggkit:stream:<category>}: the event streams of one category. */
public final class StreamEndpoint extends ScheduledPollEndpoint implements RowTarget, MultipleConsumersSupport {
    public static final String OPERATION = "stream";

    private static final Pattern CATEGORY = Pattern.compile("[\\p{L}\\p{N}_.:+]{1,200}");
    private static final int POLLS_LEFT_OUT_AFTER_A_FAILURE = 10;

    private final EventStores stores;
    private final String category;
    private final StreamConfiguration options;
    private final @Nullable RowExpression id;
    private final @Nullable RowExpression type;

    public StreamEndpoint(
            String uri, ComponentServices services, @Nullable String category, StreamConfiguration options) {
        super(uri, services.settings());
        if (category == null || !CATEGORY.matcher(category).matches()) {
            throw new AggkitException("aggkit:stream takes a category of letters, digits and _ . : +, not "
                    + Values.quote(category) + ". A hyphen would start a stream's id, which the option id gives");
        }
        services.lineage();
        this.stores = EventStores.of(services);
        this.category = category;
        this.options = options;
        this.id = expression("id", options.getId());
        this.type = expression("type", options.getType());
        setInitialDelay(0);
        setDelay(options.getDelay());
        setBackoffErrorThreshold(1);
        setBackoffMultiplier(POLLS_LEFT_OUT_AFTER_A_FAILURE);
    }

    private static @Nullable RowExpression expression(String option, @Nullable String sql) {
        return sql == null ? null : new RowExpression(option, sql);
    }

    @Override
    public Producer createProducer() {
        return new StreamProducer(this);
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        return createConsumer(processor, null);
    }

    /** @param handler takes the events in place of the route */
    public StreamConsumer createConsumer(Processor processor, CategoryReader.@Nullable Handler handler)
            throws Exception {
        StreamConsumer consumer = new StreamConsumer(this, processor, handler);
        configureConsumer(consumer);
        return consumer;
    }

    /** The stream of this category that a message belongs in. */
    public String streamOf(Message message) {
        String source = message.getHeader(AggkitHeaders.STREAM_NAME, String.class);
        boolean fromStreamWithoutId = id == null
                && message.getHeader(AggkitHeaders.STREAM_ID) == null
                && source != null
                && StreamNames.id(source) == null;
        return StreamNames.of(category, fromStreamWithoutId ? null : part(message, "id", id, AggkitHeaders.STREAM_ID));
    }

    public String typeOf(Message message) {
        return part(message, "type", type, AggkitHeaders.TYPE);
    }

    private String part(Message message, String option, @Nullable RowExpression expression, String header) {
        String value =
                expression == null ? message.getHeader(header, String.class) : expression.text(rowOf(message), 0);
        if (value == null) {
            throw new AggkitException("An event for " + category + " has no " + option + ". "
                    + (expression == null
                            ? "Set the header " + header + " or the option " + option
                            : "The option " + option + " is an SQL expression, in which fixed text needs 'quotes'"));
        }
        return value;
    }

    /** Expressions see the fields of a body that is JSON text. */
    private static Envelope rowOf(Message message) {
        try {
            Message row = message.copy();
            row.setBody(Objects.requireNonNullElse(EventJson.value(EventMessages.data(message)), Map.of()));
            return new MessageEnvelope(row);
        } catch (InvalidPayloadException e) {
            throw new AggkitException("The body cannot be read as the data of an event", e);
        }
    }

    /** What a source is called: a stream by its category, any other by its URI without options. */
    public static String nameOf(Endpoint source) {
        return source instanceof StreamEndpoint stream
                ? stream.category()
                : URISupport.sanitizeUri(source.getEndpointBaseUri()).replaceFirst("^([^:]+)://", "$1:");
    }

    public boolean isSameCategoryAs(StreamEndpoint other) {
        return category.equals(other.category) && Objects.equals(options.getMessageDb(), other.options.getMessageDb());
    }

    EventStores stores() {
        return stores;
    }

    public EventStore store() {
        return stores.get(options.getMessageDb());
    }

    public String category() {
        return category;
    }

    TargetRecords records() {
        return stores.recordsOf(targetName(), category);
    }

    @Override
    public String targetName() {
        return OPERATION + ":" + category + (options.getMessageDb() == null ? "" : "@messageDb");
    }

    @Override
    public FileReceiver fileReceiver() {
        return records().seen;
    }

    /** A route id that Camel made up can be another on the next start. */
    @Override
    public String readerName(@Nullable Route route) {
        return Objects.requireNonNullElse(
                options.getConsumerId(),
                route != null && route.isCustomId() ? route.getId() : ComponentServices.SCHEME);
    }

    public int batchSize() {
        return options.getBatchSize();
    }

    /** Camel shares endpoints by their decoded URI, which can blur two expressions into one. */
    @Override
    public boolean isSingleton() {
        return id == null && type == null;
    }

    @Override
    public boolean isSingletonProducer() {
        return true;
    }

    /** Each has its own position; two of one name are refused when they start. */
    @Override
    public boolean isMultipleConsumersSupported() {
        return true;
    }
}
