package io.aggkit.internal.live.local;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.FormatOneImport;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.state.StateStore;
import io.aggkit.internal.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the records of a name of format 1 into entries. It is one change, and so one commit. */
final class FormatOneJournal {
    /** What a record holds, by its stored ordinal. */
    private enum Kind {
        /** Begins a snapshot: the definition, the prefix of message ids, and how many groups were delivered. */
        HEAD,
        POSITIONS,
        GROUP,
        IDENTITIES,
        WAITING,
        ROWS,
        /** A group that time or a flush closed. What rows close is worked out again. */
        CLOSED,
        DELIVERED
    }

    private FormatOneJournal() {}

    /** @param plans gives the plan of the stored definition */
    static void migrate(
            String name,
            StateStore store,
            StateCache cache,
            Consumer<Consumer<Decoder>> records,
            Function<String, LivePlan> plans) {
        String definition = definitionOf(records);
        if (definition == null) {
            return;
        }
        LivePlan plan;
        boolean isUnreadable = false;
        try {
            plan = plans.apply(definition);
        } catch (StoreException e) {
            throw e;
        } catch (AggkitException e) {
            // Its identities and waiting groups need no plan.
            plan = LivePlan.ofStored(Definition.of(Operation.LIST));
            isUnreadable = true;
        }
        LiveState state = new LiveState(plan, store, cache);
        FormatOneImport into = new FormatOneImport(state.processor);
        boolean lacksCode = isUnreadable;
        try {
            state.processor.adopt();
            state.processor.change(() -> {
                records.accept(in -> {
                    Kind kind = kindOf(in);
                    if (lacksCode && (kind == Kind.GROUP || kind == Kind.ROWS)) {
                        throw LiveState.refusal(name, definition, "a fold of it is missing");
                    }
                    if (!lacksCode || kind != Kind.POSITIONS) {
                        apply(kind, in, into, state.outbox);
                    }
                });
                into.finish();
            });
        } finally {
            state.release();
        }
    }

    private static Kind kindOf(Decoder in) {
        return Kind.values()[in.readBelow(Kind.values().length)];
    }

    private static final class Found extends RuntimeException {}

    private static @Nullable String definitionOf(Consumer<Consumer<Decoder>> records) {
        List<String> first = new ArrayList<>();
        try {
            records.accept(in -> {
                in.require(kindOf(in) == Kind.HEAD);
                first.add(in.readText());
                throw new Found();
            });
            return null;
        } catch (Found e) {
            return first.get(0);
        }
    }

    private static void apply(Kind kind, Decoder in, FormatOneImport into, Outbox outbox) {
        switch (kind) {
            case HEAD -> {
                in.readText();
                outbox.prefix = in.readText();
                outbox.startAt(in.readLong());
            }
            case POSITIONS -> into.positions(in);
            case GROUP -> into.group(in);
            case IDENTITIES -> into.identities(in);
            case WAITING -> outbox.add(FinishedGroup.read(in));
            case ROWS -> into.rows(in);
            case CLOSED -> into.closed(in);
            case DELIVERED -> outbox.deliveredUpTo(in.readLong());
        }
    }
}
