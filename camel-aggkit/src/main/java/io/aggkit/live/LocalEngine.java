package io.aggkit.live;

import io.aggkit.operator.Definition;
import io.aggkit.operator.LivePlan;
import io.aggkit.operator.Option;
import io.aggkit.rows.Pipeline;
import io.aggkit.rows.Source;
import io.aggkit.store.Database;
import io.aggkit.store.Journal;
import io.aggkit.store.Ledger;
import io.aggkit.store.StoreException;
import io.aggkit.value.Key;
import java.time.Clock;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A live aggregation in this process, on a journal or in memory alone. */
public final class LocalEngine implements LiveEngine {
    private static final Logger LOG = LoggerFactory.getLogger(LocalEngine.class);
    private static final long TICK_MILLIS = 20;
    private static final long TICKS_BETWEEN_RELOADS = 50;
    private static final int USUAL_MAX_WAITING = 1000;
    /** Few large groups fill memory as many small ones do. */
    private static final long ROWS_PER_WAITING_GROUP = 1000;

    private static final long MOST_UNCOMMITTED_BYTES = 4 << 20;

    private final String name;
    private final Pipeline pipeline;
    private final Clock clock;
    private final Ledger<LiveState> ledger;
    private final RowIdentities identify;
    private final Courier courier;
    private final ScheduledExecutorService ticker;
    private final boolean batches;
    private final int maxWaiting;
    private long rowsIn;
    private long duplicates;
    private long ticks;

    private record Committed(Ledger<LiveState>.Commit commit) implements Receipt {
        @Override
        public void await() {
            commit.await();
        }
    }

    /** A message has to wait until the group of this number is delivered. */
    private record Backlog(long number) {}

    /**
     * Loads what the store holds.
     *
     * @param pipeline of the plan's own {@link LivePlan#plan}
     * @param database null for {@code store=memory}
     * @throws StoreException if another process has the name, or its stored groups are damaged or of another definition
     */
    public LocalEngine(String name, LivePlan plan, Pipeline pipeline, @Nullable Database database, Clock clock) {
        this(name, plan, pipeline, database, clock, Ledger.SnapshotRule.USUAL);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The ticks end with the ticker.
    public LocalEngine(
            String name,
            LivePlan plan,
            Pipeline pipeline,
            @Nullable Database database,
            Clock clock,
            Ledger.SnapshotRule snapshots) {
        Definition definition = plan.plan().definition();
        ClosingRules rules = ClosingRules.of(plan);
        this.name = name;
        this.pipeline = pipeline;
        this.clock = clock;
        this.identify = new RowIdentities(plan);
        this.batches = definition.flag(Option.BATCH, false);
        this.maxWaiting = definition.number(Option.MAX_WAITING, USUAL_MAX_WAITING);
        this.ledger = new Ledger<>(
                database == null ? null : new Journal(database, StoredGroups.JOURNAL_PREFIX + name),
                () -> new LiveState(name, rules, clock),
                snapshots);
        this.courier = new Courier(name, ledger, plan.deliveryTimeout());
        try {
            ledger.change(state -> {
                        if (state.isNew()) {
                            ledger.requestSnapshot();
                        }
                        return ledger.latest();
                    })
                    .await();
        } catch (RuntimeException e) {
            ledger.close();
            throw e;
        }
        ticker = Executors.newSingleThreadScheduledExecutor(Daemons.named("aggkit-tick-" + name));
        ticker.scheduleWithFixedDelay(this::tickQuietly, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public Receipt add(Source message) {
        while (true) {
            Object outcome = ledger.change(state ->
                    isBacklogged(state.outbox) ? new Backlog(state.outbox.delivered()) : admit(state, message));
            if (outcome instanceof Committed receipt) {
                if (receipt.commit.bytes() > MOST_UNCOMMITTED_BYTES) {
                    receipt.await();
                }
                return receipt;
            }
            courier.awaitDelivered(((Backlog) outcome).number + 1, "The message has to wait for room (maxWaiting)");
        }
    }

    private boolean isBacklogged(Outbox outbox) {
        return (outbox.size() >= maxWaiting
                        || (outbox.size() > 1
                                && outbox.rowsWaiting() >= maxWaiting * ROWS_PER_WAITING_GROUP
                                && courier.isRunning()))
                && !courier.isCurrentThread();
    }

    private Committed admit(LiveState state, Source message) {
        long now = clock.millis();
        closeDue(state, now);
        long closedBefore = state.outbox.closed();
        Admission admission = new Admission(state, identify, message.envelope(), now, ledger.isDurable(), batches);
        for (byte[] record : admission.admit(pipeline, message)) {
            ledger.record(record);
        }
        rowsIn += admission.rows;
        duplicates += admission.duplicates;
        if (state.outbox.closed() > closedBefore) {
            courier.wake();
        }
        // A duplicate waits too: its original may not be safe yet.
        return new Committed(ledger.latest());
    }

    private void closeDue(LiveState state, long now) {
        for (Key key = state.groups.nextDue(now); key != null; key = state.groups.nextDue(now)) {
            ledger.record(state.close(key, state.groups.get(key).reasonAtDeadline()));
            courier.wake();
        }
    }

    /** Closes the groups whose time has come, and commits what nobody waits for. It runs by itself, many times a second. */
    public void tick() {
        ledger.change(state -> {
                    closeDue(state, clock.millis());
                    return ledger.latest();
                })
                .await();
    }

    private void tickQuietly() {
        boolean wasDown = ledger.fault().isPresent();
        if (wasDown && ++ticks % TICKS_BETWEEN_RELOADS != 0) {
            return;
        }
        try {
            tick();
            if (wasDown) {
                courier.wake();
            }
        } catch (RuntimeException e) {
            if (!wasDown) {
                LOG.warn("The store of {} cannot be used, and is tried again: {}", name, e.getMessage());
            }
        }
    }

    @Override
    public void flush() {
        record Flushed(long closed, boolean delivered, Ledger<LiveState>.Commit commit) {}
        Flushed flushed = ledger.change(state -> {
            closeDue(state, clock.millis());
            state.groups.keys().forEach(key -> ledger.record(state.close(key, ClosedBy.FLUSH)));
            state.groups.endMessage();
            return new Flushed(state.outbox.closed(), state.outbox.size() == 0, ledger.latest());
        });
        flushed.commit.await();
        courier.wake();
        if (!flushed.delivered && !courier.isCurrentThread()) {
            courier.awaitDelivered(flushed.closed, "The flush waits for its groups");
            tick();
        }
    }

    @Override
    public void attach(Receiver receiver) {
        courier.start(receiver);
    }

    @Override
    public void detach() {
        courier.stop();
    }

    @Override
    public LiveStatus status() {
        String fault = ledger.fault().map(RuntimeException::getMessage).orElse(null);
        if (fault != null) {
            return new LiveStatus(rowsIn, duplicates, 0, 0, 0, 0, fault);
        }
        return ledger.change(state -> {
            long now = clock.millis();
            return new LiveStatus(
                    rowsIn,
                    duplicates,
                    0,
                    state.groups.size(),
                    now - state.groups.oldestBegan().orElse(now),
                    state.outbox.size(),
                    null);
        });
    }

    @Override
    public void close() {
        ticker.shutdown();
        courier.stop();
        ledger.close();
    }
}
