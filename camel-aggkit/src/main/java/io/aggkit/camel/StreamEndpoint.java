package io.aggkit.camel;

import io.aggkit.identity.FileReceiver;
import io.aggkit.lineage.RowTarget;
import io.aggkit.operator.RowExpression;
import io.aggkit.stream.CategoryReader;
import io.aggkit.stream.EventJson;
import io.aggkit.stream.EventStore;
import io.aggkit.stream.StreamNames;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Envelope;
import io.aggkit.value.Values;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.camel.Consumer;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Message;
import org.apache.camel.MultipleConsumersSupport;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.Route;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.jspecify.annotations.Nullable;

/** {@code aggkit:stream:<category>}: the event streams of one category. */
public final class StreamEndpoint extends ScheduledPollEndpoint implements RowTarget, MultipleConsumersSupport {
    static final String OPERATION = "stream";

    private static final Pattern CATEGORY = Pattern.compile("[\\p{L}\\p{N}_.:+]{1,200}");
    private static final int POLLS_LEFT_OUT_AFTER_A_FAILURE = 10;

    private final EventStores stores;
    private final String category;
    private final StreamConfiguration options;
    private final @Nullable RowExpression id;
    private final @Nullable RowExpression type;

    StreamEndpoint(String uri, AggkitComponent component, @Nullable String category, StreamConfiguration options) {
        super(uri, component);
        if (category == null || !CATEGORY.matcher(category).matches()) {
            throw new AggkitException("aggkit:stream takes a category of letters, digits and _ . : +, not "
                    + Values.quote(category) + ". A hyphen would start a stream's id, which the option id gives");
        }
        component.lineage();
        this.stores = component.eventStores();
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
    StreamConsumer createConsumer(Processor processor, CategoryReader.@Nullable Handler handler) throws Exception {
        StreamConsumer consumer = new StreamConsumer(this, processor, handler);
        configureConsumer(consumer);
        return consumer;
    }

    /** The stream of this category that a message belongs in. */
    String streamOf(Message message) {
        String source = message.getHeader(AggkitHeaders.STREAM_NAME, String.class);
        boolean fromStreamWithoutId = id == null
                && message.getHeader(AggkitHeaders.STREAM_ID) == null
                && source != null
                && StreamNames.id(source) == null;
        return StreamNames.of(category, fromStreamWithoutId ? null : part(message, "id", id, AggkitHeaders.STREAM_ID));
    }

    String typeOf(Message message) {
        return part(message, "type", type, AggkitHeaders.TYPE);
    }

    private String part(Message message, String option, @Nullable RowExpression expression, String header) {
        String value = expression == null ? message.getHeader(header, String.class) : expression.text(rowOf(message));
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

    boolean isSameCategoryAs(StreamEndpoint other) {
        return category.equals(other.category) && Objects.equals(options.getMessageDb(), other.options.getMessageDb());
    }

    EventStores stores() {
        return stores;
    }

    EventStore store() {
        return stores.get(options.getMessageDb());
    }

    String category() {
        return category;
    }

    SideRecords records() {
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
                options.getConsumerId(), route != null && route.isCustomId() ? route.getId() : AggkitComponent.SCHEME);
    }

    int batchSize() {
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
