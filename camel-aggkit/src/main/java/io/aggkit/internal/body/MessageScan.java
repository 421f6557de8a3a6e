package io.aggkit.internal.body;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.exec.WorkerTasks;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.format.json.JsonMessages;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.stage.InputBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** A list of messages with a declared format, such as a batch from Kafka. Each is read as it would be alone. */
final class MessageScan implements Scan {
    private static final int FEWEST_AT_ONCE = 256;
    private static final int MOST_AT_ONCE = 4096;

    private final Iterator<?> items;
    private final Body list;
    private final BodyReader bodies;
    private final Plan plan;
    private final @Nullable JsonMessages json;
    private final WorkerTasks helpers;
    private final int atOnce;
    private final Queue<Job> jobs = new ArrayDeque<>();
    private Iterator<Object> alone = Collections.emptyIterator();
    private final Queue<InputBatch> read = new ArrayDeque<>();
    private long rowsTaken;
    private long rows;

    /** @param together gives null if they have to be read one by one */
    private record Job(List<Object> messages, FutureTask<@Nullable InputBatch> together) {}

    /** @param json null unless the messages are JSON, and all at hand */
    MessageScan(
            Iterator<?> items,
            Body list,
            BodyReader bodies,
            Plan plan,
            @Nullable JsonMessages json,
            Parallelism parallelism,
            long rowsBefore) {
        this.items = items;
        this.list = list;
        this.bodies = bodies;
        this.plan = plan;
        this.json = json;
        this.helpers = new WorkerTasks(parallelism);
        int size = list.body() instanceof Collection<?> all ? all.size() : 0;
        this.atOnce = Math.max(FEWEST_AT_ONCE, Math.min(MOST_AT_ONCE, size / parallelism.threads() + 1));
        this.rows = rowsBefore;
        this.rowsTaken = rowsBefore;
    }

    @Override
    public @Nullable InputBatch next() {
        while (read.isEmpty() && (items.hasNext() || !jobs.isEmpty() || alone.hasNext())) {
            if (json == null || alone.hasNext()) {
                readAlone(json == null ? items.next() : alone.next());
            } else {
                readTogether(json);
            }
        }
        return read.poll();
    }

    private void readTogether(JsonMessages reader) {
        while (items.hasNext() && jobs.size() < helpers.window()) {
            List<Object> messages = new ArrayList<>();
            while (items.hasNext() && messages.size() < atOnce) {
                messages.add(items.next());
            }
            long before = rowsTaken;
            rowsTaken += messages.size();
            jobs.add(new Job(
                    messages,
                    helpers.<@Nullable InputBatch>submit(
                            () -> {
                                Batch batch = reader.read(messages, list.envelope(), before);
                                return batch == null ? null : plan.workAhead(batch);
                            },
                            items.hasNext())));
        }
        Job job = jobs.remove();
        InputBatch batch = helpers.await(job.together);
        if (batch == null) {
            alone = job.messages.iterator();
        } else {
            read.add(batch);
            rows += job.messages.size();
        }
    }

    private void readAlone(Object item) {
        Body one = item instanceof Envelope message
                ? new Body(message.body(), message, null, contentTypeOf(message), list.charset())
                : new Body(item, list.envelope(), null, list.contentType(), list.charset());
        try {
            Body message = item instanceof Envelope ? one : one.after(list.reading());
            bodies.readOne(message.rejectingTo(list.rejects()).on(list.occasion()), rows++, this::take);
        } catch (BodyReader.SeveralRows e) {
            throw notOneRow();
        }
    }

    private void take(InputBatch one) {
        if (one.input().findings().unnamedRow != null && one.input().size() > 0) {
            throw notOneRow();
        }
        read.add(one);
    }

    private AggkitException notOneRow() {
        return new AggkitException(
                "Item " + rows + " of the list is not one row with named columns. Each is read as one row, by format;"
                        + " if it holds many, split the list first");
    }

    private @Nullable String contentTypeOf(Envelope message) {
        return message.header("Content-Type") instanceof String own ? own : list.contentType();
    }

    @Override
    public void close() {
        helpers.dismiss();
        Utf8.close(list.body());
    }
}
