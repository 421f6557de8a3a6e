package io.aggkit.faults;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.local.LocalEngine;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.TestStore;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A live engine on a connection of its own. */
final class Aggregation implements AutoCloseable {
    /** A cache that holds a few entries, so that checkpoints and merges never rest. */
    static final int TINY_CACHE = 8 << 10;

    static final int USUAL_CACHE = 0;

    final LocalEngine engine;
    private final Database database;

    record Delivery(String id, FinishedGroup group) {}

    Aggregation(TestStore store, String definition) {
        this(store, "totals", definition, new SetClock(), USUAL_CACHE);
    }

    /** @param store null for memory */
    Aggregation(TestStore store, String name, String definition, Clock clock, int cacheBytes) {
        LivePlan plan = LivePlan.of(Definition.parse(definition));
        Pipeline pipeline = new Pipeline(plan.plan(), null, Parallelism.of(1));
        database = store == null ? null : store.connect();
        try {
            engine = new LocalEngine(name, plan, pipeline, database, clock, new StateCache(cacheBytes)).start();
        } catch (RuntimeException e) {
            disconnect();
            throw e;
        }
    }

    /** Returns when the row is acknowledged. */
    void send(Map<String, ?> row) {
        engine.add(Body.of(row)).await();
    }

    /** Closes all groups, and gives them with those that were waiting. */
    List<Delivery> drain() {
        List<Delivery> deliveries = new ArrayList<>();
        engine.attach((id, group) -> deliveries.add(new Delivery(id, group)));
        engine.flush();
        engine.detach();
        return deliveries;
    }

    List<Object> drainRows() {
        return drain().stream().map(delivery -> delivery.group().row()).toList();
    }

    private void disconnect() {
        if (database != null) {
            database.close();
        }
    }

    @Override
    public void close() {
        try {
            engine.close();
        } finally {
            disconnect();
        }
    }
}
