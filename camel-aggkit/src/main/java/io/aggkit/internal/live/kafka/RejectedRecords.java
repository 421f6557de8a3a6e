package io.aggkit.internal.live.kafka;

import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.live.SentRows;
import io.aggkit.internal.value.Conventions;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** The records of the topic of rejected rows. One that is not ours is kept as it came. */
final class RejectedRecords {
    static final String PROBLEM_HEADER = "AggkitReason";
    /** What fits a topic with the brokers' default limit, beside the header. */
    private static final int MOST_BYTES = 1_040_000;

    private RejectedRecords() {}

    static byte[] valueOf(RejectedRow row, Frames frames) {
        return frames.write(Frames.Kind.REJECTED, out -> out.writeBytes(row.toBytes()));
    }

    static ProducerRecord<byte[], byte[]> recordOf(Topics topics, byte @Nullable [] value, String problem) {
        return new ProducerRecord<>(topics.rejected(), 0, (byte[]) null, value, headersOf(problem));
    }

    static Headers headersOf(String problem) {
        return new RecordHeaders().add(PROBLEM_HEADER, problem.getBytes(StandardCharsets.UTF_8));
    }

    /** A record that the topic refuses would block its partition for good. */
    static byte @Nullable [] fitted(byte @Nullable [] value) {
        return value != null && value.length > MOST_BYTES ? Arrays.copyOf(value, MOST_BYTES) : value;
    }

    static RejectedRow damaged(String id, String problem, byte @Nullable [] value) {
        return new RejectedRow(id, RejectedRow.Reason.DAMAGED, problem, new RejectedRow.Content(value, Map.of()));
    }

    static RejectedRow read(ConsumerRecord<byte[], byte[]> record, Frames frames, Conventions conventions) {
        Header header = record.headers().lastHeader(PROBLEM_HEADER);
        String problem =
                header == null || header.value() == null ? "" : new String(header.value(), StandardCharsets.UTF_8);
        String id = record.timestamp() + "-" + record.offset();
        try {
            Frames.Frame frame = frames.read(record.value());
            return frame.kind() == Frames.Kind.ROWS
                    ? new RejectedRow(
                            id,
                            RejectedRow.Reason.INVALID,
                            problem,
                            SentRows.valuesOf(StoredBatches.read(frame.content(), conventions)))
                    : RejectedRow.read(frame.content().readBytes());
        } catch (RuntimeException e) {
            return damaged(id, problem, record.value());
        }
    }
}
