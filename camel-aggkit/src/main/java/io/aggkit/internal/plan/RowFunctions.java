package io.aggkit.internal.plan;

import io.aggkit.internal.aggregate.WindowAggregate;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.sql.Scope;
import io.aggkit.internal.sql.WindowCall;
import io.aggkit.internal.stage.LagTracker;
import io.aggkit.internal.stage.MovingTracker;
import io.aggkit.internal.stage.PositionStage;
import io.aggkit.internal.stage.Positions;
import io.aggkit.internal.stage.RunningTracker;
import io.aggkit.internal.stage.Stage;
import io.aggkit.internal.stage.Tracker;
import io.aggkit.internal.stage.WindowStage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the functions that look at other rows, and makes the stages that fill their slots, in the order of their use. */
final class RowFunctions {
    private final InputSlots inputs;
    private final int step;
    private final boolean live;

    /** How many inputs had been asked for when the last call began. If that lies within another, its own slot follows. */
    private int callStart;

    private final List<Use> uses = new ArrayList<>();
    /** By slot, the canonical text of its function. */
    private final Map<Integer, String> slots = new LinkedHashMap<>();

    private sealed interface Use {}

    /** @param partitionBy null for that of the option */
    private record LookingBack(
            Positions.Call call, @Nullable List<Item> partitionBy) implements Use {}

    /** @param isNested whether it reads the result of another */
    private record OfWholeInput(WindowStage.Call call, String text, boolean isNested) implements Use {}

    /** @param step tells the functions before the filter from those after it */
    RowFunctions(InputSlots inputs, int step, boolean live) {
        this.inputs = inputs;
        this.step = step;
        this.live = live;
    }

    private Expr add(String text, String canonical, IntFunction<Use> use) {
        int slot = inputs.of(new Input.Computed(canonical, step));
        if (slots.putIfAbsent(slot, canonical) == null) {
            uses.add(use.apply(slot));
        }
        return Expr.slot(text, slot);
    }

    Expr position(Scope.PositionCall call) {
        Supplier<Tracker> trackers = switch (call.kind()) {
            case ROW_NUMBER -> Tracker::rowNumbers;
            case NTILE -> () -> Tracker.tiles(call.n());
            case LAG -> () -> new LagTracker(Objects.requireNonNull(call.argument()), call.n());
        };
        boolean counts = call.kind() == Scope.PositionCall.Kind.NTILE;
        return add(
                call.canonical(),
                call.canonical(),
                slot -> new LookingBack(
                        new Positions.Call(call.canonical(), slot, trackers, call.argument(), counts), null));
    }

    /** Says that the parts of a call with {@code over} are compiled next. */
    void beginCall() {
        callStart = inputs.requests().size();
    }

    Expr window(String text, WindowCall call, @Nullable WindowAggregate aggregate) {
        List<Integer> requests = inputs.requests();
        boolean isNested = requests.subList(callStart, requests.size()).stream().anyMatch(slots::containsKey);
        Supplier<Tracker> trackers = call.order().isEmpty() ? trackersOf(call, aggregate) : null;
        return add(
                text,
                call.canonical(),
                slot -> trackers == null
                        ? new OfWholeInput(new WindowStage.Call(call, aggregate, slot), text, isNested)
                        : new LookingBack(
                                new Positions.Call(call.canonical(), slot, trackers, call.argument(), false),
                                call.partitionBy()));
    }

    /** Null unless it can be worked out as the rows come. A whole input does that only where a row costs little. */
    private @Nullable Supplier<Tracker> trackersOf(WindowCall call, @Nullable WindowAggregate aggregate) {
        if (aggregate == null) {
            return switch (call.kind()) {
                case ROW_NUMBER -> Tracker::rowNumbers;
                case LAG -> () -> new LagTracker(Objects.requireNonNull(call.argument()), call.n());
                default -> null;
            };
        }
        WindowCall.Frame frame = call.frame();
        if (frame.from() > -WindowCall.Frame.UNBOUNDED) {
            return live && frame.to() <= 0
                    ? () -> new MovingTracker(aggregate, (int) -frame.from(), (int) -frame.to())
                    : null;
        }
        return frame.to() == 0 && (live || !aggregate.accumulator(0).growsWithRows())
                ? () -> new RunningTracker(aggregate)
                : null;
    }

    /** Whether any goes by the option {@code partitionBy}. */
    boolean followsOption() {
        return uses.stream().anyMatch(use -> use instanceof LookingBack own && own.partitionBy == null);
    }

    /** The different partitions of those that look back. */
    List<List<Item>> partitions(List<Item> option) {
        Map<List<String>, List<Item>> all = new LinkedHashMap<>();
        for (Use use : uses) {
            if (use instanceof LookingBack own) {
                List<Item> keys = Objects.requireNonNullElse(own.partitionBy, option);
                all.putIfAbsent(Item.canonical(keys), keys);
            }
        }
        return List.copyOf(all.values());
    }

    boolean countsInput() {
        return uses.stream().anyMatch(use -> use instanceof LookingBack own && own.call.needsCount());
    }

    /** One that cannot be worked out as the rows come. */
    Optional<String> ofWholeInput() {
        return uses.stream()
                .flatMap(use -> use instanceof OfWholeInput own ? Stream.of(own.text) : Stream.empty())
                .findFirst();
    }

    /** Neighbours that are worked out alike share a stage. */
    List<Stage> stages(List<Item> option) {
        List<Stage> stages = new ArrayList<>();
        Stage last = null;
        for (Use use : uses) {
            if (use instanceof LookingBack own) {
                List<Item> keys = Objects.requireNonNullElse(own.partitionBy, option);
                PositionStage stage = last instanceof PositionStage open
                                && Item.canonical(open.partitionBy()).equals(Item.canonical(keys))
                        ? open
                        : new PositionStage(new ArrayList<>(), keys);
                stage.calls().add(own.call);
                last = stage;
            } else {
                OfWholeInput own = (OfWholeInput) use;
                WindowStage stage = last instanceof WindowStage open && !own.isNested && open.serves(own.call.window())
                        ? open
                        : new WindowStage(new ArrayList<>());
                stage.calls().add(own.call);
                last = stage;
            }
            if (stages.isEmpty() || !stages.get(stages.size() - 1).equals(last)) {
                stages.add(last);
            }
        }
        return stages;
    }

    List<String> names() {
        return List.copyOf(slots.values());
    }

    /** The places among {@link #names} of those that have these slots. */
    BitSet placesOf(List<Integer> used) {
        List<Integer> all = List.copyOf(slots.keySet());
        BitSet places = new BitSet();
        used.stream().filter(slots::containsKey).forEach(slot -> places.set(all.indexOf(slot)));
        return places;
    }
}
