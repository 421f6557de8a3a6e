package io.aggkit.internal.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.value.Micros;
import io.aggkit.internal.window.Timeline;
import io.aggkit.internal.window.Window;
import io.aggkit.internal.window.WindowTotals;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** Combines the stored parts of one key's overlapping windows. */
final class PartTotals implements WindowTotals.Groups {
    private static final int BYTES_OF_GROUP = 1000;

    private final ClosingRules rules;
    private final LongFunction<OpenGroup> parts;
    private final WindowTotals totals;
    private final Int2ObjectMap<OpenGroup> groups = new Int2ObjectOpenHashMap<>();
    private int lastNumber;

    PartTotals(ClosingRules rules, LongFunction<OpenGroup> parts) {
        this.rules = rules;
        this.parts = parts;
        this.totals = new WindowTotals(this, !rules.plan().growsWithRows());
    }

    /** Gives the window's result or, if its parts do not combine, their keys and aggregates as a fault. */
    void preview(Timeline line, Window window, ClosedBy reason, Consumer<FinishedGroup> finished) {
        int total;
        try {
            total = totals.of(line, window);
        } catch (StoreException e) {
            throw e;
        } catch (AggkitException e) {
            totals.clear();
            groups.clear();
            finished.accept(faultOf(line, window, reason, e));
            return;
        }
        groups.remove(total).preview(window, reason, finished);
    }

    private FinishedGroup faultOf(Timeline line, Window window, ClosedBy reason, AggkitException cause) {
        List<Object> contents = new ArrayList<>();
        long size = 0;
        for (long place = line.ceiling(window.start());
                place != Timeline.NO_PLACE && line.start(place) < window.due();
                place = line.next(place)) {
            OpenGroup part = parts.apply(line.id(place));
            contents.addAll(Objects.requireNonNull(part.operator).contents());
            size += part.size;
        }
        String fault =
                "The window that ends at " + Micros.toInstant(window.end()) + " has no result. " + cause.getMessage();
        return new FinishedGroup(List.of(), size, reason, contents, fault, null);
    }

    void noteChange(long start) {
        totals.noteChange(start);
    }

    long bytes() {
        return (long) BYTES_OF_GROUP * groups.size();
    }

    @Override
    public int open() {
        lastNumber = (lastNumber + 1) & Integer.MAX_VALUE;
        groups.put(lastNumber, new OpenGroup(rules));
        return lastNumber;
    }

    @Override
    public void addPart(int group, long id) {
        groups.get(group).absorb(parts.apply(id));
    }

    @Override
    public void addGroup(int group, int later) {
        groups.get(group).absorb(groups.get(later));
    }

    @Override
    public void free(int group) {
        groups.remove(group);
    }
}
