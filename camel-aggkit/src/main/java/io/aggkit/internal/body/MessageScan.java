package io.aggkit.internal.body;

import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.stage.InputBatch;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A list of messages with a declared format, such as a batch from Kafka. Each is read as it would be alone. */
final class MessageScan implements Scan {
    private final Iterator<?> items;
    private final Body list;
    private final BodyReader bodies;
    private final Queue<InputBatch> read = new ArrayDeque<>();
    private long rows;

    MessageScan(Iterator<?> items, Body list, BodyReader bodies, long rowsBefore) {
        this.items = items;
        this.list = list;
        this.bodies = bodies;
        this.rows = rowsBefore;
    }

    @Override
    public @Nullable InputBatch next() {
        while (read.isEmpty() && items.hasNext()) {
            Object item = items.next();
            Body one = item instanceof Envelope message
                    ? new Body(message.body(), message, null, contentTypeOf(message), list.charset())
                    : new Body(item, list.envelope(), null, list.contentType(), list.charset());
            bodies.readOne(item instanceof Envelope ? one : one.after(list.reading()), rows++, read::add);
        }
        return read.poll();
    }

    private @Nullable String contentTypeOf(Envelope message) {
        return message.header("Content-Type") instanceof String own ? own : list.contentType();
    }

    @Override
    public void close() {
        Utf8.close(list.body());
    }
}
