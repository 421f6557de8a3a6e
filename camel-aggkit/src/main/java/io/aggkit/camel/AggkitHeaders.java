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
            enums = "rule,size,predicate,timeout,age,flush,window,bytes",
            description = "Why the group closed. One that emit sends while it is open has no such header.")
    public static final String CLOSED_BY = "CamelAggkitClosedBy";

    @Metadata(javaType = "String", description = "The identity of a message, which is the same on redelivery.")
    public static final String MESSAGE_ID = "AggkitMessageId";

    @Metadata(
            label = "consumer",
            javaType = "String",
            enums = "conflict,invalid,maxGroups,damaged,late,early,closed",
            description = "Why a row was rejected.")
    public static final String REASON = "CamelAggkitReason";

    @Metadata(label = "consumer", javaType = "String", description = "What is wrong with a rejected row, in words.")
    public static final String PROBLEM = "CamelAggkitProblem";

    @Metadata(javaType = "String", description = "The file of a row that is sent to rejectsTo.")
    public static final String FILE = "CamelAggkitFile";

    @Metadata(javaType = "Long", description = "The line on which a row starts that is sent to rejectsTo.")
    public static final String LINE = "CamelAggkitLine";

    @Metadata(javaType = "String", description = "The header line of a CSV row that is sent to rejectsTo.")
    public static final String CSV_HEADER = "CamelAggkitCsvHeader";

    @Metadata(
            label = "producer",
            javaType = "Number",
            description =
                    "How many rows were sent to rejectsTo. With outputType=StreamList it grows as the result is read.")
    public static final String REJECTED = "CamelAggkitRejected";

    @Metadata(javaType = "String", description = "The type of an event.")
    public static final String TYPE = "CamelAggkitType";

    @Metadata(javaType = "String", description = "The id of an event's stream: all after the first hyphen.")
    public static final String STREAM_ID = "CamelAggkitStreamId";

    @Metadata(javaType = "String", description = "The name of an event's stream.")
    public static final String STREAM_NAME = "CamelAggkitStreamName";

    @Metadata(javaType = "Long", description = "An event's place in its stream, from 0.")
    public static final String POSITION = "CamelAggkitPosition";

    @Metadata(
            label = "consumer",
            javaType = "Long",
            description = "An event's place in its category. It ascends, with holes.")
    public static final String GLOBAL_POSITION = "CamelAggkitGlobalPosition";

    @Metadata(javaType = "java.util.Map", description = "The metadata of an event.")
    public static final String METADATA = "CamelAggkitMetadata";

    @Metadata(
            label = "producer",
            javaType = "Long",
            description = "The position that the stream's last event must have, or -1 for a new stream.")
    public static final String EXPECTED_VERSION = "CamelAggkitExpectedVersion";

    @Metadata(
            javaType = "String",
            description = "The source of a merged message: a stream's category, else the URI without its options.")
    public static final String SOURCE = "CamelAggkitSource";

    private AggkitHeaders() {}
}
