package io.aggkit.internal.live.local;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.identity.GoneRows;
import io.aggkit.internal.identity.RejectionLog;
import io.aggkit.internal.identity.StoredRejectedRows;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.KeyedProcessor;
import io.aggkit.internal.live.StoredLayouts;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.plan.StateLayout;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.state.StateStore;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.store.StoredName;
import io.aggkit.internal.store.pages.JournaledState;
import io.aggkit.internal.value.Values;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The groups that a store holds for one live aggregation, read under the definition that is stored with them. */
public final class StoredGroups {
    private static final int WAITING_READ_AT_ONCE = 1000;

    private final String name;
    private final StoredName stored;
    private final StateCache cache = new StateCache(0);
    private final List<FinishedGroup> closed = new ArrayList<>();

    public record Numbered(String messageId, FinishedGroup group) {}

    /**
     * The first groups of a name.
     *
     * @param waiting finished groups that wait for delivery
     * @param open open groups, as a flush would close them now
     * @param eventTime null without windows
     * @param more how many further groups there are
     * @param hasInbox whether replicas have left rows that are in no group yet
     */
    public record View(
            String definition,
            List<FinishedGroup> waiting,
            List<FinishedGroup> open,
            @Nullable Instant eventTime,
            long more,
            boolean hasInbox) {}

    /** A state whose groups close into a list, and not into its outbox. */
    private record Opened(LivePlan plan, KeyedProcessor processor, Outbox outbox) implements JournaledState.State {}

    public StoredGroups(Database database, String name) {
        this.name = name;
        this.stored = new StoredName(database, LiveState.PREFIX + name);
    }

    private Opened load(StateStore store, @Nullable Consumer<Consumer<Decoder>> formatOne) {
        if (formatOne != null) {
            FormatOneJournal.migrate(name, store, cache, formatOne, this::planOf);
        }
        StateLayout layout =
                StoredLayouts.latestIn(store).orElseThrow(() -> unreadable("the store has no definition for them"));
        LivePlan plan = planOf(layout.definition());
        KeyedProcessor processor = new KeyedProcessor(plan, store, cache, (entries, counters) -> closed::add);
        processor.adopt();
        return new Opened(plan, processor, new Outbox(processor.entries, processor.counters));
    }

    private LivePlan planOf(String definition) {
        if (definition.contains(LivePlan.CODE_MARK)) {
            throw unreadable("it has Java code or Camel expressions: " + definition);
        }
        try {
            return LivePlan.ofStored(Definition.parse(definition));
        } catch (AggkitException e) {
            throw unreadable("it needs more than its text, " + definition + " (" + e.getMessage() + ")");
        }
    }

    private StoreException unreadable(String why) {
        return new StoreException(
                "The groups of " + Values.quote(name) + " cannot be read outside their application, since " + why
                        + ". Flush them there, or use --discard",
                null);
    }

    /** Whether groups are open or wait. True too if that cannot be told outside their application. */
    public boolean mayHaveAny() {
        try {
            return JournaledState.peek(
                    stored, cache, this::load, state -> state.processor.openGroups() + state.outbox.size() > 0);
        } catch (StoreException e) {
            return true;
        }
    }

    /** Changes nothing, and works while a process has the name. */
    public View peek(int most) {
        return JournaledState.peek(stored, cache, this::load, state -> {
            List<FinishedGroup> waiting =
                    state.outbox.first(most).stream().map(Outbox.Waiting::group).toList();
            closed.clear();
            state.processor.beginFlush();
            for (boolean more = true; more && waiting.size() + closed.size() < most; ) {
                more = state.processor.closeDue();
            }
            return new View(
                    state.plan.layout().definition(),
                    waiting,
                    List.copyOf(closed),
                    state.processor.eventTime(),
                    state.outbox.size() - waiting.size() + state.processor.openGroups(),
                    new Inbox(stored, state.plan).table.last() >= 0);
        });
    }

    /** Gives all groups to the taker, some at a time, and forgets those for which it returns. Identities stay. */
    public void drain(Consumer<List<Numbered>> taker) {
        try (JournaledState<Opened> journaled = new JournaledState<>(stored, cache, this::load)) {
            for (boolean more = true; more; ) {
                more = journaled.change(state -> {
                    try {
                        return drainSome(state, journaled, taker);
                    } catch (RuntimeException e) {
                        // The state is dropped, and with it all that is not committed.
                        throw new Undone(e);
                    }
                });
                journaled.keepUp();
            }
        } catch (Undone e) {
            throw (RuntimeException) Objects.requireNonNull(e.getCause());
        }
    }

    private static final class Undone extends StoreException {
        Undone(RuntimeException cause) {
            super(String.valueOf(cause.getMessage()), cause);
        }
    }

    private boolean drainSome(Opened state, JournaledState<Opened> journaled, Consumer<List<Numbered>> taker) {
        List<Outbox.Waiting> waiting = state.outbox.first(WAITING_READ_AT_ONCE);
        if (!waiting.isEmpty()) {
            taker.accept(waiting.stream()
                    .map(group -> new Numbered(group.messageId(name), group.group()))
                    .toList());
            state.processor.change(() -> state.outbox.deliveredUpTo(state.outbox.delivered() + waiting.size()));
            return true;
        }
        closed.clear();
        StoredRejectedRows rejected =
                new StoredRejectedRows(stored.database(), name, Clock.systemUTC(), new RejectionLog(name));
        boolean tookRows = new Inbox(stored, state.plan)
                        .take(state.processor, journaled::takeFromInbox, rejected, new GoneRows(name), taken -> {})
                >= 0;
        if (!tookRows) {
            state.processor.beginFlush();
            state.processor.closeDue();
        }
        long first = state.outbox.closed();
        taker.accept(IntStream.range(0, closed.size())
                .mapToObj(place ->
                        new Numbered(idOf(closed.get(place), first + place, state.processor.now()), closed.get(place)))
                .toList());
        state.processor.change(() -> state.outbox.startAt(first + closed.size()));
        return tookRows || state.processor.openGroups() > 0;
    }

    /** The same for a drain that is repeated, and for no other group, not even after a restore. */
    private String idOf(FinishedGroup group, long number, long lastChange) {
        Encoder out = new Encoder();
        out.writeLong(lastChange);
        group.write(out);
        return name + "-" + UUID.nameUUIDFromBytes(out.toBytes()) + "-" + number;
    }
}
