package io.aggkit.internal.live.kafka;

import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RejectedRows;
import io.aggkit.internal.value.Conventions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The rejected rows of a name on Kafka. */
final class RejectedTopic implements RejectedRows, AutoCloseable {
    private static final long NANOS_TO_JOIN = TimeUnit.SECONDS.toNanos(5);

    private final TopicDelivery.Wiring wiring;
    private final Cluster cluster;
    private final Conventions conventions;
    private @Nullable TopicReader reader;
    private boolean closed;

    RejectedTopic(TopicDelivery.Wiring wiring, Cluster cluster, Conventions conventions) {
        this.wiring = wiring;
        this.cluster = cluster;
        this.conventions = conventions;
    }

    @Override
    public void keep(List<RejectedRow> rows) {
        Function<RejectedRow, ProducerRecord<byte[], byte[]>> recordOf = row ->
                RejectedRecords.recordOf(wiring.topics(), RejectedRecords.valueOf(row, wiring.frames()), row.problem());
        wiring.sender().sendEach(rows.stream().map(recordOf).toList());
        rows.forEach(wiring.counters().rejections::add);
    }

    @Override
    public synchronized int deliver(Taker taker, BooleanSupplier goesOn) throws Exception {
        Topics topics = wiring.topics();
        if (closed) {
            return 0;
        }
        TopicReader open =
                reader != null ? reader : new TopicReader(wiring.settings(), topics.rejected(), topics.rejectedGroup());
        reader = open;
        int[] taken = {0};
        TopicReader.Handler handler = (record, earlier) -> {
            taker.take(RejectedRecords.read(record, wiring.frames(), conventions));
            taken[0]++;
            return true;
        };
        long end = System.nanoTime() + NANOS_TO_JOIN;
        do {
            open.readSome(handler, goesOn);
        } while (taken[0] == 0
                && goesOn.getAsBoolean()
                && end - System.nanoTime() > 0
                && cluster.lag(topics.rejectedGroup(), cluster.ends(topics.rejected(), 1)) > 0);
        return taken[0];
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (reader != null) {
            reader.close();
        }
    }
}
