package io.aggkit.internal.live;

import static org.awaitility.Awaitility.await;

import io.aggkit.faults.SetClock;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.local.LocalEngine;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.store.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

final class LocalRig implements LiveRig {
    /** Room for one group as an object, and for a few changes. */
    private static final int SMALL_CACHE = 8 << 10;

    final SetClock clock = new SetClock();
    final List<String> ids = new CopyOnWriteArrayList<>();
    LocalEngine engine;

    private LivePlan plan;
    private final @Nullable Database database;
    private final Queue<FinishedGroup> received = new ConcurrentLinkedQueue<>();

    /** @param folder null for memory */
    LocalRig(Definition definition, @Nullable Path folder) {
        plan = LivePlan.of(definition);
        database = folder == null ? null : Database.sqlite(folder);
        engine = start();
    }

    private LocalEngine start() {
        Pipeline pipeline = new Pipeline(plan.plan(), null, Parallelism.of(1));
        LocalEngine started =
                new LocalEngine("test", plan, pipeline, database, clock, new StateCache(SMALL_CACHE)).start();
        started.attach((id, group) -> {
            ids.add(id);
            received.add(group);
        });
        return started;
    }

    void mayRestart(Random random) {
        if (database != null && random.nextInt(100) == 0) {
            restart();
        }
    }

    void restart(Definition definition) {
        plan = LivePlan.of(definition);
        restart();
    }

    void restart() {
        engine.close();
        engine = start();
    }

    @Override
    public void send(Body message) {
        engine.add(message).await();
    }

    @Override
    public void advance(Duration span) {
        clock.advance(span);
        engine.tick();
    }

    @Override
    public void flush() {
        engine.flush();
    }

    @Override
    public List<FinishedGroup> delivered() {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> engine.status().waitingGroups() == 0);
        List<FinishedGroup> groups = List.copyOf(received);
        received.clear();
        return groups;
    }

    @Override
    public void close() {
        engine.close();
        if (database != null) {
            database.close();
        }
    }
}
