package io.aggkit.internal.live.kafka;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.WallclockTimestampExtractor;
import org.apache.kafka.streams.state.Stores;

/** Rows come from one topic; finished groups and rejected records go to two others. */
final class Topologies {
    static final String STATE = "state";
    static final String IDENTITIES = "identities";
    static final String GROUPS_OF_FORMAT_ONE = "open";
    static final String POSITIONS_OF_FORMAT_ONE = "positions";
    static final String DEFINITION = "definition";
    static final String FINISHED = "finished";
    static final String REJECTED = "rejected";

    private static final String ROWS = "rows";
    private static final String AGGREGATE = "aggregate";

    private Topologies() {}

    static Topology of(Topics topics, GroupProcessor.Setup setup) {
        // A task writes to the partition of its own number, which keeps its groups in order and their pieces together.
        StreamPartitioner<byte[], byte[]> ownPartition = (topic, key, value, partitions) ->
                Optional.of(Set.of(ByteBuffer.wrap(key).getInt()));
        Topology topology = new Topology()
                .addSource(
                        AutoOffsetReset.earliest(),
                        ROWS,
                        new WallclockTimestampExtractor(),
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer(),
                        topics.rows())
                .addProcessor(AGGREGATE, () -> new GroupProcessor(setup), ROWS)
                .addSink(
                        FINISHED,
                        topics.groups(),
                        new ByteArraySerializer(),
                        new ByteArraySerializer(),
                        ownPartition,
                        AGGREGATE)
                .addSink(REJECTED, topics.rejected(), new ByteArraySerializer(), new ByteArraySerializer(), AGGREGATE)
                .addSink(
                        DEFINITION,
                        topics.definition(),
                        new ByteArraySerializer(),
                        new ByteArraySerializer(),
                        AGGREGATE);
        for (String store : List.of(STATE, IDENTITIES)) {
            topology.addStateStore(
                    Stores.keyValueStoreBuilder(
                                    Stores.persistentKeyValueStore(store), Serdes.Bytes(), Serdes.ByteArray())
                            .withCachingEnabled(),
                    AGGREGATE);
        }
        if (setup.definitions().beganInFormatOne()) {
            for (String store : List.of(GROUPS_OF_FORMAT_ONE, POSITIONS_OF_FORMAT_ONE)) {
                topology.addStateStore(
                        Stores.keyValueStoreBuilder(
                                Stores.inMemoryKeyValueStore(store), Serdes.Bytes(), Serdes.ByteArray()),
                        AGGREGATE);
            }
        }
        return topology;
    }

    static byte[] keyOfPartition(int partition) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(partition).array();
    }
}
