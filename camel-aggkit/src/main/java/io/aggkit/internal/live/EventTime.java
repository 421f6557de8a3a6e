package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.live.Counters.Counter;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import io.aggkit.internal.value.Micros;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * How far the rows of a name have come: the least of the latest times of its active inputs. Only a {@link Progress} makes an
 * input quiet, so time in which nobody could look, or rows still waited, does not count.
 */
final class EventTime {
    private static final long OF_INPUTS = 4;
    private static final byte[] ACTIVE = Space.META.key(OF_INPUTS);
    private static final long MILLIS_BETWEEN_IDLE_STEPS = 5000;

    private final Entries entries;
    private final Counters counters;
    private final long grace;
    private final long idleMillis;
    private final long maxAhead;
    private final Map<Long, Input> active = new LinkedHashMap<>();
    private boolean isStarted;

    /** While all are quiet: since when by the clock, where event time stood then, and where it may go if windows are open. */
    private long quietSince;

    private long idleFrom = Micros.NONE;
    private long idleUpTo = Micros.NONE;

    private static final class Input {
        long latest = Micros.NONE;
        long heardAt = Long.MIN_VALUE;
    }

    EventTime(Definition definition, Entries entries, Counters counters) {
        this.entries = entries;
        this.counters = counters;
        this.grace = Micros.ofSpan(definition.duration(Option.GRACE).toMillis());
        this.idleMillis = Micros.ofSpan(definition.duration(Option.IDLE_TIMEOUT).toMillis()) / Micros.PER_MILLI;
        this.maxAhead = maxAhead(definition);
    }

    static long maxAhead(Definition definition) {
        return Micros.ofSpan(definition.duration(Option.MAX_AHEAD).toMillis());
    }

    /** The stored inputs are active for a whole {@code idleTimeout} from now. */
    void start(long clock) {
        if (isStarted) {
            return;
        }
        isStarted = true;
        quietSince = clock;
        idleFrom = Math.max(now(), Math.min(latest(), clock * Micros.PER_MILLI));
        StoredValue stored = entries.get(ACTIVE);
        if (stored != null) {
            Decoder in = stored.decoder();
            in.repeat(() -> active.put(in.readHash(), new Input()));
        }
        active.forEach((id, input) -> {
            input.heardAt = clock;
            input.latest = entries.require(keyOf(id)).decoder().readLong();
        });
    }

    private static byte[] keyOf(long input) {
        return Space.META.key(OF_INPUTS, input);
    }

    /** Has event time begin anew, for other windows. Call it inside a change. */
    static void reset(Entries entries, Counters counters) {
        StoredValue stored = entries.get(ACTIVE);
        if (stored != null) {
            Decoder in = stored.decoder();
            in.repeat(() -> entries.remove(keyOf(in.readHash())));
            entries.remove(ACTIVE);
        }
        counters.set(Counter.EVENT_TIME, 0);
        counters.set(Counter.CLOSED_UP_TO, 0);
        counters.set(Counter.LATEST_TIME, 0);
    }

    /** {@link Micros#NONE} until all inputs have had a row, or are quiet. */
    long now() {
        return counters.get(Counter.EVENT_TIME) + Micros.NONE;
    }

    /** The windows that are due up to this time take no more rows. It stays when {@code grace} is raised. */
    long closedUpTo() {
        return counters.get(Counter.CLOSED_UP_TO) + Micros.NONE;
    }

    /** The latest time of any input. */
    private long latest() {
        return counters.get(Counter.LATEST_TIME) + Micros.NONE;
    }

    /** A row is noted by itself too, since a process may end before it has told of its inputs. */
    void noteRow(long time) {
        counters.set(Counter.LATEST_TIME, Math.max(time, latest()) - Micros.NONE);
    }

    boolean isEarly(long time, long clock) {
        return time - maxAhead > clock * Micros.PER_MILLI;
    }

    private void moveTo(long time) {
        if (time > Micros.NONE) {
            counters.set(Counter.EVENT_TIME, Math.max(time, now()) - Micros.NONE);
            counters.set(Counter.CLOSED_UP_TO, Math.max(now() - grace, closedUpTo()) - Micros.NONE);
        }
    }

    /** @param asOf that of the progress, in the time of {@code clock} */
    void note(Progress progress, long asOf, long clock) {
        boolean hasOthers = false;
        for (Progress.Heard heard : progress.inputs()) {
            hasOthers |= hear(heard, clock);
        }
        if (asOf != Progress.NO_TIME) {
            hasOthers |= dropQuiet(asOf, clock);
        }
        if (hasOthers) {
            entries.put(ACTIVE, out -> out.writeAll(active.keySet(), out::writeHash));
        }
        if (!active.isEmpty()) {
            idleUpTo = Micros.NONE;
            moveTo(Math.min(least(), clock * Micros.PER_MILLI));
        } else if (asOf > quietSince) {
            moveTo(Math.min(latest(), clock * Micros.PER_MILLI));
            idleUpTo = Math.min(idleFrom + Micros.ofSpan(asOf - quietSince), clock * Micros.PER_MILLI);
        }
    }

    /** Whether the input was not active. */
    private boolean hear(Progress.Heard heard, long clock) {
        boolean isNew = !active.containsKey(heard.input());
        if (isNew && heard.millisAgo() >= idleMillis) {
            return false;
        }
        Input input = active.computeIfAbsent(heard.input(), id -> new Input());
        input.heardAt = Math.max(input.heardAt, clock - heard.millisAgo());
        if (isNew || heard.latest() > input.latest) {
            input.latest = heard.latest();
            noteRow(input.latest);
            entries.put(keyOf(heard.input()), out -> out.writeLong(input.latest));
        }
        return isNew;
    }

    private boolean dropQuiet(long asOf, long clock) {
        List<Long> quiet = active.entrySet().stream()
                .filter(input -> input.getValue().heardAt + idleMillis <= asOf)
                .map(Map.Entry::getKey)
                .toList();
        for (long id : quiet) {
            quietSince = Math.max(quietSince, Objects.requireNonNull(active.remove(id)).heardAt + idleMillis);
            entries.remove(keyOf(id));
        }
        if (!quiet.isEmpty() && active.isEmpty()) {
            // None of them holds a window open any more.
            idleFrom = Math.max(now(), Math.min(latest(), quietSince * Micros.PER_MILLI));
            moveTo(Math.min(latest(), clock * Micros.PER_MILLI));
        }
        return !quiet.isEmpty();
    }

    private long least() {
        long least = Long.MAX_VALUE;
        for (Input input : active.values()) {
            least = Math.min(least, input.latest);
        }
        return least;
    }

    /** Whether {@link #reaches} has something to do. */
    boolean mayReach(long due, boolean hasOpenWindows) {
        return due <= closedUpTo() || (hasOpenWindows && idleUpTo > now());
    }

    /** Whether what is due at this time is to be done now. While all are quiet, event time goes on to it if it may. */
    boolean reaches(long due, boolean hasOpenWindows) {
        if (hasOpenWindows && due > closedUpTo()) {
            moveTo(Math.min(idleUpTo - grace, due) + grace);
        }
        return due <= closedUpTo();
    }

    /** As {@link #reportDue}, without the steps in which idle time is stored on the way to the next window's end. */
    long closingReportDue(long firstDue, boolean hasOpenWindows) {
        long needed = Math.min(firstDue, Micros.LONGEST) + grace;
        long next = reportDue(firstDue, hasOpenWindows);
        return active.isEmpty() && next != ClosingRules.NEVER
                ? Math.max(quietSince + Micros.toMillis(needed - idleFrom), Micros.toMillis(needed))
                : next;
    }

    /** When, by the clock, a report on the inputs could next move event time. */
    long reportDue(long firstDue, boolean hasOpenWindows) {
        long needed = Math.min(firstDue, Micros.LONGEST) + grace;
        if (active.isEmpty()) {
            long nextStep = (Math.max(idleUpTo, idleFrom) - idleFrom) / Micros.PER_MILLI + MILLIS_BETWEEN_IDLE_STEPS;
            return !hasOpenWindows || idleFrom == Micros.NONE
                    ? ClosingRules.NEVER
                    : Math.max(
                            quietSince + Math.min(Micros.toMillis(needed - idleFrom), nextStep),
                            Micros.toMillis(Math.min(needed, now() + MILLIS_BETWEEN_IDLE_STEPS * Micros.PER_MILLI)));
        }
        long due = least() >= needed ? Micros.toMillis(needed) : ClosingRules.NEVER;
        for (Input input : active.values()) {
            due = Math.min(due, input.heardAt + idleMillis);
        }
        return due;
    }
}
