package io.aggkit.internal.body;

import io.aggkit.internal.column.ColumnList;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.column.Row;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.exec.WorkerTasks;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.plan.WorkAhead;
import io.aggkit.internal.stage.InputBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** The rows of a long list, read on several threads. It is for rows that any thread may read: see {@link #suits}. */
final class ListScan implements Scan {
    private static final int FEWEST_ROWS = 20_000;
    private static final int BATCH_ROWS = 2 * Scan.BATCH_ROWS;
    private static final int BATCHES_PER_TASK = 4;
    private static final Set<Class<?>> PLAIN_MAPS =
            Set.of(HashMap.class, LinkedHashMap.class, Row.class, Map.of().getClass());

    private final List<?> rows;
    private final WorkAhead ahead;
    private final Projection projection;
    private final Envelope envelope;
    private final long rowsBefore;
    private final WorkerTasks helpers;
    private final Deque<FutureTask<List<InputBatch>>> tasks = new ArrayDeque<>();
    private Iterator<InputBatch> ready = Collections.emptyIterator();
    private int submitted;

    ListScan(
            List<?> rows,
            WorkAhead ahead,
            Projection projection,
            Envelope envelope,
            long rowsBefore,
            Parallelism parallelism) {
        this.rows = rows;
        this.ahead = ahead;
        this.projection = projection;
        this.envelope = envelope;
        this.rowsBefore = rowsBefore;
        this.helpers = new WorkerTasks(parallelism);
    }

    /** Beans, nested objects and other lists may load lazily, and so belong to the caller's thread. */
    static boolean suits(Object body, Projection projection) {
        if (!(body instanceof List<?> list) || !(body instanceof RandomAccess) || list.size() < FEWEST_ROWS) {
            return false;
        }
        Object first = list.get(0);
        return ((body instanceof ColumnList result && !result.isOnDisk())
                        || body.getClass().getModule() == List.class.getModule())
                && (first instanceof Record || (first != null && PLAIN_MAPS.contains(first.getClass())))
                && !(first instanceof Envelope)
                && !projection.readsHeaders()
                && projection.fields().stream().allMatch(field -> field.path().size() == 1);
    }

    @Override
    public @Nullable InputBatch next() {
        if (!ready.hasNext()) {
            while (tasks.size() < helpers.window() && submitted < rows.size()) {
                int from = submitted;
                int to = from + Math.min(BATCH_ROWS * BATCHES_PER_TASK, rows.size() - from);
                tasks.add(helpers.submit(() -> read(from, to), true));
                submitted = to;
            }
            if (tasks.isEmpty()) {
                return null;
            }
            ready = helpers.await(tasks.remove()).iterator();
        }
        return ready.next();
    }

    private List<InputBatch> read(int from, int to) {
        List<InputBatch> batches = new ArrayList<>(BATCHES_PER_TASK);
        for (int start = from; start < to; start += BATCH_ROWS) {
            @Nullable
            Object[] batch =
                    rows.subList(start, Math.min(to, start + BATCH_ROWS)).toArray();
            batches.add(ahead.apply(projection.project(batch, envelope, Origin.after(rowsBefore + start))));
        }
        return batches;
    }

    @Override
    public void close() {
        helpers.dismiss();
    }
}
