package io.aggkit.internal.operator;

import io.aggkit.internal.aggregate.Accumulator;
import io.aggkit.internal.aggregate.Aggregate;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Conventions;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The aggregates of one {@code select}, for many groups. */
public final class GroupAggregates {
    private final List<Part> parts;
    private final Accumulator[] accumulators;
    private int capacity;
    private long rows;

    /** By aggregate, about what the arguments of a row take as objects. */
    private long @Nullable [] valueBytes;

    /** By aggregate, the groups that have had a row without it. Null while there is none. */
    private BitSet @Nullable [] gaps;

    /** Null for states that follow each other plainly. Else each can be skipped, and this has their places, or -1. */
    private int @Nullable [] storedPlaces;

    private @Nullable BitSet lacking;

    /** By aggregate and group, the results that have taken the place of large states. */
    private @Nullable List<Int2ObjectMap<@Nullable Object>> settled;

    /**
     * An aggregate whose arguments are prepared from {@code firstSlot} on, followed by its filter if it has one.
     *
     * @param placeSlot that of the rows' places in the input if it takes those too, else {@link Grouper#UNUSED}
     */
    public record Part(Aggregate aggregate, int firstSlot, boolean filtered, int placeSlot) {
        Batch arguments(Batch prepared) {
            int width = aggregate.arguments().size();
            Column[] columns = new Column[placeSlot == Grouper.UNUSED ? width : width + 1];
            for (int argument = 0; argument < columns.length; argument++) {
                columns[argument] = prepared.column(argument < width ? firstSlot + argument : placeSlot);
            }
            return prepared.withColumns(columns);
        }

        @Nullable
        Column passed(Batch prepared) {
            return filtered ? prepared.column(firstSlot + aggregate.arguments().size()) : null;
        }
    }

    /** Which aggregates are worked out. Looking at an open group must not cost as much as the group is large. */
    public enum Effort {
        ALL,
        ON_DEMAND,
        /** On demand, and those that grow with their rows are left missing. */
        CHEAP_ONLY
    }

    public GroupAggregates(List<Part> parts) {
        this.parts = parts;
        this.accumulators = new Accumulator[parts.size()];
        for (int place = 0; place < accumulators.length; place++) {
            accumulators[place] = parts.get(place).aggregate.accumulators().get();
        }
    }

    /** Has states written so that other definitions can read them, and read as those of aggregates with these places. */
    public void storeAs(int[] places) {
        storedPlaces = places;
    }

    /** Says which aggregates the rows that are added from now on have no arguments for. */
    public void lack(BitSet places) {
        lacking = places;
    }

    public boolean hasGap(BitSet places) {
        BitSet[] known = gaps;
        return known != null && places.stream().anyMatch(place -> !known[place].isEmpty());
    }

    private void markGap(int place, int group) {
        if (gaps == null) {
            gaps = Stream.generate(BitSet::new).limit(accumulators.length).toArray(BitSet[]::new);
        }
        gaps[place].set(group);
    }

    private boolean isGap(int place, int group) {
        return gaps != null && gaps[place].get(group);
    }

    void reserve(int groups) {
        if (groups > capacity) {
            capacity = Math.max(groups, capacity + capacity / 2);
            for (Accumulator accumulator : accumulators) {
                accumulator.grow(capacity);
            }
        }
    }

    void add(int[] groups, Batch prepared) {
        for (int place = 0; place < accumulators.length; place++) {
            if (lacking != null && lacking.get(place)) {
                for (int group : groups) {
                    markGap(place, group);
                }
                continue;
            }
            Aggregate.add(
                    accumulators[place],
                    groups,
                    parts.get(place).arguments(prepared),
                    parts.get(place).passed(prepared));
        }
        rows += groups.length;
    }

    /** Takes in how large the values of these rows are. */
    void weigh(Batch prepared) {
        long[] sizes = new long[accumulators.length];
        Arrays.setAll(sizes, place -> Aggregate.bytesOfRow(parts.get(place).arguments(prepared)));
        for (int place = 0; valueBytes != null && place < sizes.length; place++) {
            sizes[place] = (sizes[place] + valueBytes[place] + 1) / 2;
        }
        valueBytes = sizes;
    }

    private long valueBytes(int place) {
        return valueBytes == null ? 0 : valueBytes[place];
    }

    /** About how much of the heap it takes. */
    long bytes() {
        long bytes = 0;
        for (int place = 0; place < accumulators.length; place++) {
            bytes += accumulators[place].bytes(capacity, rows, valueBytes(place));
        }
        return bytes;
    }

    long bytesPerRow() {
        return IntStream.range(0, accumulators.length)
                .mapToLong(place -> accumulators[place].bytesPerRow(valueBytes(place)))
                .sum();
    }

    /** Says that the groups so far have been taken out. */
    void forgetRows() {
        rows = 0;
    }

    /** Whether the groups that these rows make by themselves are small, and can be combined with any others without a fault. */
    boolean combineSafely(Batch prepared) {
        for (int place = 0; place < accumulators.length; place++) {
            Accumulator accumulator = accumulators[place];
            Part part = parts.get(place);
            if (accumulator.growsWithRows() || !accumulator.combines()) {
                return false;
            }
            for (int slot = 0;
                    accumulator.canRefuse() && slot < part.aggregate.arguments().size();
                    slot++) {
                if (!(prepared.column(part.firstSlot + slot) instanceof NumberColumn)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Adds the last rows of a group, which may be more than the heap holds. */
    void addLarge(int group, Iterable<Batch> prepared, long count, Workspace space) {
        for (int place = 0; place < accumulators.length; place++) {
            Part part = parts.get(place);
            Iterable<Batch> later = () -> StreamSupport.stream(prepared.spliterator(), false)
                    .map(batch -> Aggregate.passing(part.arguments(batch), part.passed(batch)))
                    .iterator();
            settled()
                    .get(place)
                    .put(
                            group,
                            Aggregate.finishLarge(accumulators[place], group, later, count, space)
                                    .get(0));
        }
    }

    private List<Int2ObjectMap<@Nullable Object>> settled() {
        if (settled == null) {
            settled = Stream.<Int2ObjectMap<@Nullable Object>>generate(Int2ObjectOpenHashMap::new)
                    .limit(accumulators.length)
                    .toList();
        }
        return settled;
    }

    GroupAggregates fresh() {
        return new GroupAggregates(parts);
    }

    /** Adds a group whose rows came later, of these aggregates or of others that have the same parts. */
    void combine(int group, GroupAggregates other, int otherGroup) {
        for (int place = 0; place < accumulators.length; place++) {
            accumulators[place].combine(group, other.accumulators[place], otherGroup);
            if (other.isGap(place, otherGroup)) {
                markGap(place, group);
            }
        }
    }

    /** Counts this many rows of others, whose groups it has taken over. */
    void weighAs(GroupAggregates other, long count) {
        rows += count;
        valueBytes = other.valueBytes != null ? other.valueBytes : valueBytes;
    }

    long rows() {
        return rows;
    }

    /** Keeps only the results of a group that gets no further row, where those take less room than its state. */
    void settle(int group) {
        for (int place = 0; place < accumulators.length; place++) {
            if (accumulators[place].growsWithRows()) {
                settled()
                        .get(place)
                        .put(
                                group,
                                accumulators[place].finish(new int[] {group}).get(0));
                accumulators[place].clear(group);
            }
        }
    }

    public boolean growsWithRows() {
        return Stream.of(accumulators).anyMatch(Accumulator::growsWithRows);
    }

    /** The keys, then the aggregates, then a free slot for the rows: see {@link Finished}. */
    Batch finish(int[] groups, List<Column> keys, Conventions conventions, Effort effort) {
        Column[] columns = keys.toArray(new Column[keys.size() + accumulators.length + 1]);
        for (int place = 0; place < accumulators.length; place++) {
            Accumulator accumulator = accumulators[place];
            Int2ObjectMap<@Nullable Object> known = settled == null ? null : settled.get(place);
            if (known != null && !known.isEmpty()) {
                columns[keys.size() + place] = ObjectColumn.of(
                        groups.length,
                        row -> known.containsKey(groups[row])
                                ? known.get(groups[row])
                                : accumulator.finish(new int[] {groups[row]}).get(0));
            } else if (effort == Effort.ALL) {
                columns[keys.size() + place] = accumulator.finish(groups);
            } else if (effort == Effort.ON_DEMAND || !accumulator.growsWithRows()) {
                columns[keys.size() + place] = Column.view(
                        groups.length,
                        row -> accumulator.finish(new int[] {groups[row]}).get(0));
            }
            if (gaps != null && !gaps[place].isEmpty()) {
                BitSet own = (BitSet) gaps[place].clone();
                Column values = columns[keys.size() + place];
                columns[keys.size() + place] = new GappedColumn(
                        values != null ? values : ObjectColumn.repeat(null, groups.length),
                        row -> own.get(groups[row]));
            }
        }
        return new Batch(groups.length, columns, Origin.RESULT, conventions, new BatchFindings(0));
    }

    /** The keys, then each aggregate's value. */
    List<@Nullable Object> contents(int group, Stream<@Nullable Object> keys) {
        List<@Nullable Object> contents = new ArrayList<>();
        keys.forEach(contents::add);
        for (int place = 0; place < accumulators.length; place++) {
            contents.add(
                    isGap(place, group)
                            ? null
                            : accumulators[place].finish(new int[] {group}).get(0));
        }
        return contents;
    }

    boolean canRefuse() {
        return Stream.of(accumulators).anyMatch(Accumulator::canRefuse);
    }

    public boolean keepsEveryRow() {
        return IntStream.range(0, accumulators.length)
                .anyMatch(place -> !parts.get(place).filtered && accumulators[place].keepsEveryValue());
    }

    void write(int group, Encoder out) {
        for (int place = 0; place < accumulators.length; place++) {
            Accumulator accumulator = accumulators[place];
            if (storedPlaces == null) {
                accumulator.write(group, out);
            } else if (isGap(place, group)) {
                out.writeLong(0);
            } else {
                out.writeSkippable(() -> accumulator.write(group, out));
            }
        }
    }

    void read(int group, Decoder in) {
        reserve(group + 1);
        if (storedPlaces == null) {
            for (Accumulator accumulator : accumulators) {
                accumulator.merge(group, in);
            }
            return;
        }
        BitSet found = new BitSet(accumulators.length);
        for (int place : storedPlaces) {
            int length = in.readCount();
            if (place < 0 || length == 0) {
                in.skip(length);
            } else {
                accumulators[place].merge(group, in);
                found.set(place);
            }
        }
        for (int place = found.nextClearBit(0); place < accumulators.length; place = found.nextClearBit(place + 1)) {
            markGap(place, group);
        }
    }

    void clear(int group) {
        for (int place = 0; place < accumulators.length; place++) {
            accumulators[place].clear(group);
            if (gaps != null) {
                gaps[place].clear(group);
            }
            if (settled != null) {
                settled.get(place).remove(group);
            }
        }
    }
}
