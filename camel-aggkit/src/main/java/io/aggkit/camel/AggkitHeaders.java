package io.aggkit.camel;

import org.apache.camel.spi.Metadata;

/** The names of the headers that the component sets or reads. */
public final class AggkitHeaders {
    @Metadata(
            label = "consumer",
            javaType = "Object",
            description = "The key of a finished group: its value for one key column, a list for several.")
    public static final String KEY = "CamelAggkitKey";

    @Metadata(label = "consumer", javaType = "Long", description = "How many rows the finished group had.")
    public static final String SIZE = "CamelAggkitSize";

    @Metadata(
            label = "consumer",
            javaType = "String",
            description = "Why the group closed: rule, size, predicate, timeout, age or flush.")
    public static final String CLOSED_BY = "CamelAggkitClosedBy";

    @Metadata(javaType = "String", description = "The identity of a message, which is the same on redelivery.")
    public static final String MESSAGE_ID = "AggkitMessageId";

    static final String STREAM_NAME = "CamelAggkitStreamName";
    static final String POSITION = "CamelAggkitPosition";

    private AggkitHeaders() {}
}
