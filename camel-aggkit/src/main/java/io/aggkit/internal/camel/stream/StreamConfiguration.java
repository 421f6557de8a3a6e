package io.aggkit.internal.camel.stream;

import io.aggkit.AggkitException;
import io.aggkit.internal.option.OptionType;
import io.aggkit.internal.value.Values;
import java.util.Collection;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.apache.camel.support.CamelContextHelper;
import org.jspecify.annotations.Nullable;

/** The options of {@code aggkit:stream}. */
@UriParams
public final class StreamConfiguration {
    private static final int USUAL_BATCH_SIZE = 1000;
    private static final int USUAL_DELAY_MILLIS = 100;

    /** The DataSource of a Message DB that holds the streams. Without one, they are in the component's store. */
    @UriParam(label = "stream")
    private @Nullable DataSource messageDb;

    /** The SQL expression for the id of the stream to write to. By default, the header CamelAggkitStreamId. */
    @UriParam(label = "stream")
    private @Nullable String id;

    /** The SQL expression for the type of the event to write. By default, the header CamelAggkitType. */
    @UriParam(label = "stream")
    private @Nullable String type;

    /** What a consumer's position is stored under. By default, the id that you gave the route, else aggkit. */
    @UriParam(label = "stream")
    private @Nullable String consumerId;

    /** The events per read, and per stored position. */
    @UriParam(label = "stream", defaultValue = "" + USUAL_BATCH_SIZE)
    private int batchSize = USUAL_BATCH_SIZE;

    /** Milliseconds between looks for new events. */
    @UriParam(label = "stream", defaultValue = "" + USUAL_DELAY_MILLIS)
    private int delay = USUAL_DELAY_MILLIS;

    public StreamConfiguration() {}

    /** Takes all options out of the map. */
    public static StreamConfiguration of(CamelContext context, Map<String, Object> options) {
        StreamConfiguration configuration = new StreamConfiguration();
        options.forEach((option, value) -> configuration.set(context, option, value));
        options.clear();
        return configuration;
    }

    private void set(CamelContext context, String option, Object given) {
        if (given instanceof Collection) {
            throw new AggkitException("Option " + option + " is given twice");
        }
        String value = given.toString();
        switch (option) {
            case "messageDb" ->
                setMessageDb(CamelContextHelper.mandatoryLookup(
                        context, value.replaceFirst("^#(bean:)?", ""), DataSource.class));
            case "id" -> setId(value);
            case "type" -> setType(value);
            case "consumerId" -> setConsumerId(value);
            case "batchSize" -> setBatchSize(positive(option, value));
            case "delay" -> setDelay(positive(option, value));
            default ->
                throw new AggkitException("aggkit:stream has no option " + Values.quote(option)
                        + ". It has messageDb, id, type, consumerId, batchSize and delay");
        }
    }

    private static int positive(String option, String value) {
        return Integer.parseInt(OptionType.atLeast(1).check(option, value));
    }

    public @Nullable DataSource getMessageDb() {
        return messageDb;
    }

    public void setMessageDb(@Nullable DataSource messageDb) {
        this.messageDb = messageDb;
    }

    public @Nullable String getId() {
        return id;
    }

    public void setId(@Nullable String id) {
        this.id = id;
    }

    public @Nullable String getType() {
        return type;
    }

    public void setType(@Nullable String type) {
        this.type = type;
    }

    public @Nullable String getConsumerId() {
        return consumerId;
    }

    public void setConsumerId(@Nullable String consumerId) {
        this.consumerId = consumerId;
    }

    public int getBatchSize() {
        return batchSize;
    }

    public void setBatchSize(int batchSize) {
        this.batchSize = batchSize;
    }

    public int getDelay() {
        return delay;
    }

    public void setDelay(int delay) {
        this.delay = delay;
    }
}
