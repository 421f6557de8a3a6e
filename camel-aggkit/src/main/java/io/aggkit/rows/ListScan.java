package io.aggkit.rows;

import io.aggkit.operator.Plan;
import io.aggkit.value.ColumnList;
import io.aggkit.value.Envelope;
import io.aggkit.value.Input;
import io.aggkit.value.Origin;
import io.aggkit.value.Projection;
import io.aggkit.value.Row;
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
    private static final int BATCH_ROWS = 1024;
    private static final int BATCHES_PER_TASK = 4;
    private static final Set<Class<?>> PLAIN_MAPS =
            Set.of(HashMap.class, LinkedHashMap.class, Row.class, Map.of().getClass());

    private final List<?> rows;
    private final Plan plan;
    private final Projection projection;
    private final Envelope envelope;
    private final long rowsBefore;
    private final Helpers helpers;
    private final Deque<FutureTask<List<Plan.Ahead>>> tasks = new ArrayDeque<>();
    private Iterator<Plan.Ahead> ready = Collections.emptyIterator();
    private int submitted;

    ListScan(
            List<?> rows,
            Plan plan,
            Projection projection,
            Envelope envelope,
            long rowsBefore,
            Parallelism parallelism) {
        this.rows = rows;
        this.plan = plan;
        this.projection = projection;
        this.envelope = envelope;
        this.rowsBefore = rowsBefore;
        this.helpers = new Helpers(parallelism);
    }

    /** Beans, nested objects and other lists may load lazily, and so belong to the caller's thread. */
    static boolean suits(Object body, Projection projection) {
        if (!(body instanceof List<?> list) || !(body instanceof RandomAccess) || list.size() < FEWEST_ROWS) {
            return false;
        }
        Object first = list.get(0);
        return (body instanceof ColumnList || body.getClass().getModule() == List.class.getModule())
                && (first instanceof Record || (first != null && PLAIN_MAPS.contains(first.getClass())))
                && !(first instanceof Envelope)
                && projection.inputs().stream()
                        .allMatch(input -> input instanceof Input.Field field
                                ? field.path().size() == 1
                                : !(input instanceof Input.Header));
    }

    @Override
    public Plan.@Nullable Ahead next() {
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

    private List<Plan.Ahead> read(int from, int to) {
        List<Plan.Ahead> batches = new ArrayList<>(BATCHES_PER_TASK);
        for (int start = from; start < to; start += BATCH_ROWS) {
            @Nullable
            Object[] batch =
                    rows.subList(start, Math.min(to, start + BATCH_ROWS)).toArray();
            batches.add(plan.workAhead(projection.project(batch, envelope, Origin.after(rowsBefore + start))));
        }
        return batches;
    }

    @Override
    public void close() {
        helpers.dismiss();
    }
}
