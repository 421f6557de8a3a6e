package io.aggkit.internal.live.kafka;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.LiveRig;
import io.aggkit.internal.live.MessageTimes;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.plan.StateLayout;
import io.aggkit.internal.state.StateCache;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TestOutputTopic;
import org.apache.kafka.streams.TopologyTestDriver;

/** The real topology on one thread, under the driver's clock. */
final class DriverRig implements LiveRig, Definitions {
    final TopologyTestDriver driver;
    final TestInputTopic<byte[], byte[]> rows;
    final TestOutputTopic<byte[], byte[]> rejected;
    final LivePlan plan;

    private final TestOutputTopic<byte[], byte[]> groups;
    final RowRecords records;
    private List<String> keyOrder;
    private final Map<Long, StateLayout> layouts = new HashMap<>();
    private final Frames frames;

    DriverRig(Definition definition, Path folder) {
        Topics topics = new Topics("test");
        plan = LivePlan.of(definition);
        plan.requirePartitionable();
        records = recordsOf(plan);
        frames = new Frames(this);
        Properties settings = new KafkaSettings("127.0.0.1:1", 1, 1, Map.of()).streams(topics, folder);
        driver = new TopologyTestDriver(
                Topologies.of(
                        topics,
                        new GroupProcessor.Setup(
                                plan,
                                this,
                                new StateCache(8 << 10),
                                new InstanceCounts("test"),
                                "rows",
                                (id, answer) -> {})),
                settings,
                Instant.parse("2031-05-01T00:00:00Z"));
        rows = driver.createInputTopic(topics.rows(), new ByteArraySerializer(), new ByteArraySerializer());
        groups = driver.createOutputTopic(topics.groups(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        rejected =
                driver.createOutputTopic(topics.rejected(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Those of an instance that runs beside this one. */
    RowRecords recordsOf(LivePlan other) {
        keyOrder = other.layout().keys();
        layouts.put(Definitions.hashOf(other.layout()), other.layout());
        return new RowRecords(other, new Pipeline(other.plan(), null, Parallelism.of(1)), 1, this);
    }

    @Override
    public String first() {
        return plan.layout().definition();
    }

    @Override
    public boolean beganInFormatOne() {
        return false;
    }

    @Override
    public StateLayout layout(long hash) {
        return layouts.get(hash);
    }

    @Override
    public List<String> keyOrder() {
        return keyOrder;
    }

    @Override
    public void send(Body message) {
        records.of(message, MessageTimes.NONE, plan.newSeenColumns().newCheck())
                .forEach(record -> rows.pipeInput(record.value()));
    }

    @Override
    public void advance(Duration span) {
        driver.advanceWallClockTime(span);
    }

    @Override
    public void flush() {
        rows.pipeInput(frames.write(Frames.Kind.FLUSH, out -> {}));
    }

    @Override
    public List<FinishedGroup> delivered() {
        List<FinishedGroup> finished = new ArrayList<>();
        List<byte[]> pieces = new ArrayList<>();
        for (byte[] value : groups.readValuesToList()) {
            pieces.add(value);
            if (!GroupRecords.isPiece(value, frames)) {
                finished.add(GroupRecords.read(pieces, frames));
                pieces.clear();
            }
        }
        return finished;
    }

    @Override
    public void close() {
        driver.close();
    }
}
