package io.aggkit.internal.column;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Currencies;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one batch showed about its input. Only a {@link InputCheck} of all batches can tell whether that is a fault. */
public final class BatchFindings {
    /** A row has the column. */
    public static final byte FOUND = 1;
    /** A row has null where a nested column's parent would be. */
    public static final byte NULL_PARENT = 2;
    /** A row has a nested column's parent, but not the column. */
    public static final byte LACKING = 4;

    static final int MOST_NAMES = 200;

    public final byte[] sightings;
    public final List<Mark> marks = new ArrayList<>();
    private @Nullable Currencies currencies;

    /** The rows that look like a footer, by their number in the input, each with the fault that it is if it is used. */
    Map<Long, AggkitException> footer = Map.of();

    /** The blank rows that stand for records which could not be parsed, by their place in the batch. */
    public NavigableMap<Integer, Supplier<AggkitException>> unreadable = Collections.emptyNavigableMap();

    /** Gives back the bytes that were read, for another batch. Null if they are not used again. */
    public @Nullable Runnable recycler;

    public Set<String> names = Set.of();
    /** Whether some column in use is in no row of the batch. */
    public boolean lacksColumn;

    /** Whether a list of one item looks like that item, as in XML. */
    public boolean hidesLists;

    /** Whether the rows are being tried, in search of a bad one. */
    boolean isOfSlice;
    /** Why a row cannot have the named columns that are read. */
    public @Nullable String unnamedRow;

    /** The first number of a column with this decimal mark. */
    public record Mark(
            String column,
            char mark,
            @Nullable SourceFile file,
            LongSupplier row,
            Supplier<AggkitException> conflict) {}

    public BatchFindings(int slots) {
        this(new byte[slots]);
    }

    private BatchFindings(byte[] sightings) {
        this.sightings = sightings;
    }

    /** Those of some readable rows of the batch, before any of their values is used. */
    BatchFindings ofSlice() {
        BatchFindings slice = new BatchFindings(sightings);
        slice.isOfSlice = true;
        slice.footer = footer;
        slice.hidesLists = hidesLists;
        slice.names = names;
        slice.lacksColumn = lacksColumn;
        slice.unnamedRow = unnamedRow;
        return slice;
    }

    /** @param fault is asked when the batch has its turn, and its lines are known */
    public void noteUnreadable(int index, Supplier<AggkitException> fault) {
        unreadable = unreadable.isEmpty() ? new TreeMap<>() : unreadable;
        unreadable.put(index, fault);
    }

    /** Says that nothing refers to the batch's texts any more. */
    public void recycle() {
        if (recycler != null) {
            recycler.run();
            recycler = null;
        }
    }

    public void sight(int slot, int sighting) {
        sightings[slot] |= (byte) sighting;
    }

    public boolean has(int slot) {
        return isPresent(sightings[slot]);
    }

    /** Whether a row has the column itself, and not only null for its parent. */
    public boolean isFound(int slot) {
        return (sightings[slot] & FOUND) != 0;
    }

    /** @throws AggkitException if named columns are read of a row that is text, a list or null */
    public void requireNamedRows() {
        if (unnamedRow != null) {
            throw new AggkitException(unnamedRow);
        }
    }

    static boolean isPresent(byte sighting) {
        return (sighting & FOUND) != 0 || sighting == NULL_PARENT;
    }

    /** Notes a column that there is, for the message about one that there is not. */
    public void name(String name) {
        if (names.isEmpty()) {
            names = new LinkedHashSet<>();
        }
        if (names.size() < MOST_NAMES) {
            names.add(name);
        }
    }

    void noteCurrency(String column, String unit) {
        currencies = currencies == null ? new Currencies() : currencies;
        currencies.add(column, unit);
    }

    /** See {@link Currencies#entries}. */
    public List<String> currencies() {
        return currencies == null ? List.of() : currencies.entries();
    }

    public void noteFooter(long row, AggkitException fault) {
        footer = footer.isEmpty() ? new HashMap<>() : footer;
        footer.putIfAbsent(row, fault);
    }

    public boolean hasFooter() {
        return !footer.isEmpty();
    }
}
