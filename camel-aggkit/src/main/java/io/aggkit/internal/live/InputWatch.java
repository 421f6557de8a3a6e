package io.aggkit.internal.live;

import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.exec.Background;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.value.Micros;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands before an engine with windows, and tells it how far this process's inputs have come, and which are not quiet. A
 * record from Kafka moves event time only once a survey has shown which other partitions had records by then.
 */
public final class InputWatch implements MessageTaker, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(InputWatch.class);
    private static final long MILLIS_BETWEEN_LOOKS = 20;
    private static final long MILLIS_BETWEEN_REPORTS = 100;
    private static final long MILLIS_WHILE_BEHIND = 250;
    private static final int REPORTS_PER_IDLE_TIMEOUT = 4;

    private final String name;
    private final LivePlan plan;
    private final LiveEngine engine;
    private final Inputs inputs;
    private final Clock clock;
    private final long maxAhead;
    private final long idleMillis;
    private final long startedAt;
    private final ReentrantLock reporting = new ReentrantLock();
    private final Set<Passage> underWay = ConcurrentHashMap.newKeySet();

    /** By input, its latest time: what the engine has yet to be told, and what it may rely on. */
    private final Map<Long, Long> untold = new ConcurrentHashMap<>();

    private final Map<Long, Long> settled = new ConcurrentHashMap<>();
    private final Future<?> looks;
    private volatile Inputs.@Nullable Survey told;
    private volatile boolean hasLooked;
    private volatile boolean isClosed;
    private volatile boolean isFailing;
    private volatile long reportedAt;
    private volatile long reportedAtNanos = System.nanoTime();

    public InputWatch(String name, LivePlan plan, LiveEngine engine, Inputs inputs, Clock clock) {
        this.name = name;
        this.plan = plan;
        this.engine = engine;
        this.inputs = inputs;
        this.clock = clock;
        this.maxAhead = EventTime.maxAhead(plan.plan().definition());
        this.idleMillis = plan.plan().definition().duration(Option.IDLE_TIMEOUT).toMillis();
        this.startedAt = clock.millis();
        this.looks = Background.whenever(
                MILLIS_BETWEEN_LOOKS, () -> isDue() || (!hasLooked && inputs.haveStarted()), this::look);
    }

    private void look() {
        if (hasLooked) {
            reportIf(this::isDue);
            return;
        }
        hasLooked = true;
        reporting.lock();
        try {
            // A consumer that begins at the end of its partitions has records only from where that is now.
            if (!isClosed) {
                inputs.survey();
            }
        } catch (RuntimeException e) {
            LOG.debug("The inputs of {} are looked at with its first row", name, e);
        } finally {
            reporting.unlock();
        }
    }

    private boolean isDue() {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - reportedAtNanos);
        Inputs.Survey last = told;
        return isAskedFor()
                || (millis >= MILLIS_BETWEEN_REPORTS && (!untold.isEmpty() || engine.reportDue() <= clock.millis()))
                || (millis >= MILLIS_WHILE_BEHIND
                        && last != null
                        && !(last.behind().isEmpty() && last.passing().isEmpty()))
                || (millis >= idleMillis / REPORTS_PER_IDLE_TIMEOUT && !underWay.isEmpty());
    }

    private boolean isAskedFor() {
        return !isFailing && clock.millis() >= nextReport();
    }

    /** When, by the clock, the engine is told next which inputs are quiet. */
    public long nextReport() {
        return Math.max(engine.reportDue(), reportedAt + MILLIS_BETWEEN_REPORTS);
    }

    @Override
    public LiveEngine.Receipt add(Body message, LiveEngine.@Nullable Receipt earlier) {
        // The time in which all were quiet counts before the row that ends it.
        reportIf(() -> (told == null && !isFailing) || isAskedFor());
        Passage passage = new Passage(message.envelope());
        underWay.add(passage);
        try {
            return passage.whenSafe(engine.add(message, earlier, passage));
        } finally {
            underWay.remove(passage);
        }
    }

    /** Tells the engine what it has yet to be told, so that the windows which are due have closed before a flush. */
    public void catchUp() {
        reportIf(() -> !untold.isEmpty() || isAskedFor());
    }

    private void reportIf(BooleanSupplier isNeeded) {
        if (!isNeeded.getAsBoolean()) {
            return;
        }
        reporting.lock();
        try {
            if (!isClosed && isNeeded.getAsBoolean()) {
                report();
                isFailing = false;
            }
        } catch (RuntimeException e) {
            if (!isFailing) {
                LOG.warn(
                        "The windows of {} stay open until its inputs can be looked at again: {}",
                        name,
                        e.getMessage());
            }
            isFailing = true;
        } finally {
            reportedAtNanos = System.nanoTime();
            reporting.unlock();
        }
    }

    /** A message that ends meanwhile is under way or untold, in this order. */
    private void report() {
        long asOf = clock.millis();
        List<Progress.Heard> heard = new ArrayList<>();
        // The partitions of a batch have unread records until it is done.
        underWay.stream()
                .filter(passage -> passage.own.offset() != Inputs.BATCH)
                .forEach(passage -> heard.add(new Progress.Heard(passage.own.input(), Micros.NONE, 0)));
        Map<Long, Long> news = Map.copyOf(untold);
        Inputs.Survey survey = inputs.survey();
        Inputs.Survey last = told;
        news.forEach((input, latest) -> heard.add(new Progress.Heard(input, latest, 0)));
        survey.behind().forEach(input -> heard.add(new Progress.Heard(input, Micros.NONE, 0)));
        survey.inputs().stream()
                .filter(input -> last == null || !last.inputs().contains(input))
                .forEach(input -> heard.add(
                        new Progress.Heard(input, Micros.NONE, last == null ? Math.max(0, asOf - startedAt) : 0)));
        engine.report(new Progress(heard, asOf));
        told = survey;
        reportedAt = asOf;
        news.forEach((input, latest) -> {
            settled.merge(input, latest, Math::max);
            untold.remove(input, latest);
        });
    }

    /** One message on its way into the engine. */
    private final class Passage implements MessageTimes {
        private final Envelope message;
        private final Inputs.Source own;

        /** By input: the latest time of its rows, and the last of its records. */
        private final Map<Long, Latest> latest = new HashMap<>(2);

        private final Set<Long> passedOn = new HashSet<>(2);

        private static final class Latest {
            long time = Micros.NONE;
            Inputs.Source source;

            Latest(Inputs.Source source) {
                this.source = source;
            }
        }

        Passage(Envelope message) {
            this.message = message;
            this.own = inputs.sourceOf(message, null);
        }

        @Override
        public void see(InputBatch rows) {
            NumberColumn times = plan.eventTimes(rows);
            long bound = clock.millis() * Micros.PER_MILLI + maxAhead;
            for (int row = 0; row < times.size(); row++) {
                Envelope member = plan.memberAt(rows.input(), row, message);
                Inputs.Source source = member == null ? own : inputs.sourceOf(message, member);
                boolean counts = !times.isMissing(row) && times.unscaled(row) <= bound;
                Latest known = latest.computeIfAbsent(source.input(), input -> new Latest(source));
                known.source = source.offset() > known.source.offset() ? source : known.source;
                known.time = counts ? Math.max(known.time, times.unscaled(row)) : known.time;
            }
        }

        private boolean isCovered(Latest known) {
            Inputs.Survey last = told;
            return last != null && last.covers(known.source);
        }

        @Override
        public Progress after() {
            List<Progress.Heard> heard = new ArrayList<>(1);
            latest.forEach((input, known) -> {
                boolean isCovered = isCovered(known);
                heard.add(new Progress.Heard(input, isCovered ? known.time : Micros.NONE, 0));
                if (isCovered) {
                    passedOn.add(input);
                }
            });
            return new Progress(heard, Progress.NO_TIME);
        }

        @Override
        public Progress before() {
            return new Progress(
                    latest.keySet().stream()
                            .map(input -> new Progress.Heard(input, settled.getOrDefault(input, Micros.NONE), 0))
                            .toList(),
                    Progress.NO_TIME);
        }

        /** A message that fails may come again, and would then be late by its own times. */
        LiveEngine.Receipt whenSafe(LiveEngine.Receipt receipt) {
            latest.forEach((input, known) -> {
                inputs.noteArrival(known.source);
                if (!passedOn.contains(input)) {
                    untold.putIfAbsent(input, Micros.NONE);
                }
            });
            return passedOn.size() == latest.size() ? receipt : receipt.then(() -> latest.forEach(this::leaveUntold));
        }

        private void leaveUntold(long input, Latest known) {
            untold.merge(input, known.time, Math::max);
            if (isCovered(known)) {
                settled.merge(input, known.time, Math::max);
            }
        }
    }

    @Override
    public void close() {
        looks.cancel(false);
        reportIf(() -> !untold.isEmpty() && !isFailing);
        reporting.lock();
        try {
            isClosed = true;
            inputs.close();
        } finally {
            reporting.unlock();
        }
    }
}
