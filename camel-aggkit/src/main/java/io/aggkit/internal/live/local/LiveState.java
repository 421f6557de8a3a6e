package io.aggkit.internal.live.local;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.live.KeyedProcessor;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.plan.StateLayout;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.state.StateStore;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.store.pages.JournaledState;
import io.aggkit.internal.value.Values;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a live aggregation in this process remembers. */
public final class LiveState implements JournaledState.State {
    /** What comes before the name of a live aggregation in a store. */
    public static final String PREFIX = "live:";

    public final KeyedProcessor processor;
    final Outbox outbox;

    LiveState(LivePlan plan, StateStore store, StateCache cache) {
        this.processor = new KeyedProcessor(plan, store, cache, Outbox::new);
        this.outbox = (Outbox) processor.output();
    }

    /** Reads a state that is not to be changed, and may be of another definition. */
    public static LiveState read(
            String name,
            LivePlan plan,
            StateStore store,
            StateCache cache,
            @Nullable Consumer<Consumer<Decoder>> formatOne) {
        if (formatOne != null) {
            FormatOneJournal.migrate(name, store, cache, formatOne, plan::ofStored);
        }
        return new LiveState(plan, store, cache);
    }

    /**
     * @param isStart whether the user has just asked for this definition, and can be told of any objection
     * @param othersHaveRows whether other replicas run, or have left rows
     * @throws StoreException if the plan cannot go on with what is stored
     */
    public void requireFit(String name, LivePlan plan, boolean isStart, BooleanSupplier othersHaveRows) {
        StateLayout stored = processor.storedLayout().orElse(plan.layout());
        Optional<String> mismatch = plan.layout().mismatchWith(stored);
        if (mismatch.isPresent() && processor.openGroups() == 0 && othersHaveRows.getAsBoolean()) {
            throw new StoreException(
                    "Other replicas run " + Values.quote(name) + " under another definition, or have left rows of it: "
                            + stored.definition() + ". Here " + mismatch.get()
                            + ". Flush it there and stop them all first, or give this one another name",
                    null);
        }
        Optional<String> objection = isStart || mismatch.isPresent() ? processor.objection() : Optional.empty();
        if (objection.isPresent()) {
            throw stored.keepsPartitions()
                    ? new StoreException(stored.refusalOfPartitions(name, objection.get()), null)
                    : refusal(name, stored.definition(), objection.get());
        }
    }

    static StoreException refusal(String name, String storedDefinition, String why) {
        return new StoreException(
                "The store holds open groups of " + Values.quote(name) + " under another definition: "
                        + storedDefinition + ". Here " + why
                        + ". Take them out with: aggkit state STORE " + name + " --drain (or --discard)."
                        + " Or start with that definition, flush it and stop",
                null);
    }

    @Override
    public void release() {
        processor.release();
    }
}
