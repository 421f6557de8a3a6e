package io.aggkit.rows;

import io.aggkit.operator.Plan;
import io.aggkit.value.Envelope;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A list of messages with a declared format, such as a batch from Kafka. Each is read as it would be alone. */
final class MessageScan implements Scan {
    private final Iterator<?> items;
    private final Source list;
    private final Bodies bodies;
    private final Queue<Plan.Ahead> read = new ArrayDeque<>();
    private long rows;

    MessageScan(Iterator<?> items, Source list, Bodies bodies, long rowsBefore) {
        this.items = items;
        this.list = list;
        this.bodies = bodies;
        this.rows = rowsBefore;
    }

    @Override
    public Plan.@Nullable Ahead next() {
        while (read.isEmpty() && items.hasNext()) {
            Object item = items.next();
            Source one = item instanceof Envelope message
                    ? new Source(message.body(), message, null, contentTypeOf(message), list.charset())
                    : new Source(item, list.envelope(), null, list.contentType(), list.charset());
            bodies.readOne(item instanceof Envelope ? one : one.after(list.reading()), rows++, read::add);
        }
        return read.poll();
    }

    private @Nullable String contentTypeOf(Envelope message) {
        return message.header("Content-Type") instanceof String own ? own : list.contentType();
    }

    @Override
    public void close() {
        if (list.body() instanceof AutoCloseable resource) {
            Utf8.close(resource);
        }
    }
}
