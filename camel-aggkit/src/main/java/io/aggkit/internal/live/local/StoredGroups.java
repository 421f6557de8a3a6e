package io.aggkit.internal.live.local;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.live.ClosedBy;
import io.aggkit.internal.live.ClosingRules;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.Journal;
import io.aggkit.internal.store.JournaledState;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.value.Values;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The groups that a store holds for one live aggregation, read under the definition that is stored with them.
 *
 * @param waiting the finished groups that wait for delivery
 * @param open the open groups, as a flush would close them now
 */
public record StoredGroups(String definition, List<Numbered> waiting, List<Numbered> open) {
    /** What comes before the name of a live aggregation in a store. */
    public static final String JOURNAL_PREFIX = "live:";

    /** The stored definition has no retention, so no identity may expire here. */
    private static final Duration KEEP_IDENTITIES = Duration.ofDays(36_500);

    /** Java code stands in the text of a definition as a column with this in its name. */
    private static final String CODE_MARK = " (Java";

    public record Numbered(String messageId, FinishedGroup group) {}

    /** Changes nothing, and works while a process has the name. */
    public static StoredGroups peek(Database database, String name, Clock clock) {
        try (Journal journal = new Journal(database, JOURNAL_PREFIX + name)) {
            SelfDefined stored = new SelfDefined(name, clock);
            journal.peek(stored::apply);
            return stored.groups();
        }
    }

    /** Gives all groups to the taker, and forgets them only if it returns. Identities stay. */
    public static void drain(Database database, String name, Clock clock, Consumer<StoredGroups> taker) {
        Journal journal = new Journal(database, JOURNAL_PREFIX + name);
        try (var journaled =
                new JournaledState<>(journal, () -> new SelfDefined(name, clock), JournaledState.SnapshotRule.USUAL)) {
            journaled
                    .change(stored -> {
                        taker.accept(stored.groups());
                        LiveState state = stored.state();
                        state.groups.keys().forEach(key -> state.close(key, ClosedBy.FLUSH));
                        state.outbox.deliveredUpTo(state.outbox.closed());
                        journaled.requestSnapshot();
                        return journaled.latest();
                    })
                    .await();
        }
    }

    /** A state that takes its definition from its first record. */
    private static final class SelfDefined implements JournaledState.State {
        private final String name;
        private final Clock clock;
        private @Nullable LiveState state;

        SelfDefined(String name, Clock clock) {
            this.name = name;
            this.clock = clock;
        }

        @Override
        public void apply(Decoder record) {
            if (state == null && RecordKind.read(record) == RecordKind.HEAD) {
                String definition = record.readText();
                state = new LiveState(name, ClosingRules.of(planOf(definition)), clock, true);
                state.applyHead(definition, record);
            } else {
                state().apply(record);
            }
        }

        private LivePlan planOf(String stored) {
            if (stored.contains(CODE_MARK)) {
                throw unreadable("it has Java code or Camel expressions: " + stored);
            }
            try {
                Definition definition = Definition.parse(stored)
                        .with(Option.COMPLETION_MANUAL, "true")
                        .with(Option.ID_RETENTION, String.valueOf(KEEP_IDENTITIES.toMillis()));
                // The stored rows have passed the limits of their time, which are not stored.
                for (Option limit : List.of(Option.MAX_PIVOT_COLUMNS, Option.MAX_GROUPS)) {
                    definition = definition.with(limit, String.valueOf(Integer.MAX_VALUE));
                }
                return LivePlan.of(definition);
            } catch (AggkitException e) {
                throw unreadable("it needs more than its text, " + stored + " (" + e.getMessage() + ")");
            }
        }

        private StoreException unreadable(String why) {
            return new StoreException(
                    "The groups of " + Values.quote(name) + " cannot be read outside their application, since " + why
                            + ". Flush them there, or use --discard",
                    null);
        }

        LiveState state() {
            if (state == null) {
                throw unreadable("the store has no definition for them");
            }
            return state;
        }

        @Override
        public void snapshot(Consumer<byte[]> records) {
            state().snapshot(records);
        }

        /** The same for a drain that is repeated, and for no other group, not even after a restore. */
        private String idOfOpen(int place, FinishedGroup group) {
            Outbox outbox = state().outbox;
            UUID content = UUID.nameUUIDFromBytes(LiveState.record(RecordKind.WAITING, out -> {
                out.writeText(outbox.prefix);
                group.write(out);
            }));
            return new Outbox.Waiting(content.toString(), outbox.delivered() + place, group).messageId(name);
        }

        StoredGroups groups() {
            LiveState live = state();
            List<Numbered> all = new ArrayList<>();
            int waiting = live.outbox.size();
            live.outbox.first(waiting).forEach(group -> all.add(new Numbered(group.messageId(name), group.group())));
            for (StoredKey key : live.groups.keys()) {
                live.groups
                        .get(key)
                        .preview(ClosedBy.FLUSH, group -> all.add(new Numbered(idOfOpen(all.size(), group), group)));
            }
            return new StoredGroups(
                    live.rules.plan().plan().definition().stateText(),
                    all.subList(0, waiting),
                    all.subList(waiting, all.size()));
        }
    }
}
