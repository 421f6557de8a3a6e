package io.aggkit.internal.identity;

import io.aggkit.internal.plan.ValuesRead;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rules that tell a new row from a repeat, for every engine, stream and merge. A row is a duplicate only if its
 * identity is known with the same values. For one thread at a time.
 *
 * <p>A row that is known by its place shares an entry with up to 63 neighbours: a bit for each, then their values. An
 * id has an entry for its first row, and two for each further row: one by its values, one by its place.
 */
public final class SeenRows {
    private static final int VALUES = 0;
    private static final int INPUT = 1;
    private static final int PLACE = 2;
    /** Twice the number of rows, plus one if the first has an entry by its values too. */
    private static final int ROWS = 3;

    private static final long[] PRESENT = {};

    private final IdentityStore store;
    private final OpenFiles files;

    public SeenRows(IdentityStore store) {
        this.store = store;
        this.files = new OpenFiles(store);
    }

    public OpenFiles files() {
        return files;
    }

    /** Changes nothing. */
    public Verdict judge(RowId id) {
        Identity old = id.formatOne();
        if (old != null && knowsFromFormatOne(old)) {
            return Verdict.DUPLICATE;
        }
        RowId.Sibling sibling = id.sibling();
        return sibling == null ? judgeByPlace(id) : judgeById(id, sibling);
    }

    /** Format 1 kept no values, so its identities match any. */
    public boolean knowsFromFormatOne(Identity identity) {
        long[] block = store.get(identity);
        return block != null && (block[0] & (1L << identity.place())) != 0;
    }

    public void rememberFromFormatOne(Identity identity) {
        long[] block = store.get(identity);
        store.put(identity, new long[] {(block == null ? 0 : block[0]) | (1L << identity.place())});
    }

    private Verdict judgeByPlace(RowId id) {
        long[] block = store.get(id.identity());
        if (block != null && (block[0] & (1L << id.identity().place())) != 0) {
            return compare(block[slotOf(block[0], id)], id);
        }
        FilePart file = id.file();
        return file != null && files.hasUnclaimed(file) ? Verdict.CARRIED_OVER : Verdict.NEW;
    }

    private static int slotOf(long places, RowId id) {
        return 1 + Long.bitCount(places & ((1L << id.identity().place()) - 1));
    }

    private static Verdict compare(long stored, RowId id) {
        return stored == id.values() || !ValuesRead.areComparable(stored, id.values())
                ? Verdict.DUPLICATE
                : Verdict.CONFLICT;
    }

    private Verdict judgeById(RowId id, RowId.Sibling sibling) {
        long[] first = firstOf(id);
        if (first == null) {
            return Verdict.NEW;
        }
        boolean pastStoredRows = sibling.earlier() >= first[ROWS] / 2;
        if (!ValuesRead.areComparable(first[VALUES], id.values())) {
            return pastStoredRows ? Verdict.SIBLING : Verdict.DUPLICATE;
        }
        boolean sameInput = first[INPUT] == sibling.input();
        boolean firstIsPlain = first[ROWS] % 2 == 0;
        if (first[VALUES] == id.values()
                && ((firstIsPlain && sibling.twin() == 0) || (!sameInput && sibling.isFirstTwin()))) {
            return Verdict.DUPLICATE;
        }
        if (store.get(byValues(id, sibling)) != null) {
            return Verdict.DUPLICATE;
        }
        if (!sameInput) {
            return pastStoredRows ? Verdict.SIBLING : Verdict.CONFLICT;
        }
        // The input was stored in part. Equal rows may have swapped places since, but no place has other values.
        long[] atPlace = first[PLACE] == sibling.place() ? first : store.get(byPlace(id, sibling));
        return atPlace == null || atPlace[VALUES] == id.values() ? Verdict.SIBLING : Verdict.CONFLICT;
    }

    /** The usual first row, a message by itself, is stored as its values alone. */
    private long @Nullable [] firstOf(RowId id) {
        long[] first = store.get(id.identity());
        return first != null && first.length == 1 ? new long[] {first[VALUES], first[VALUES], 0, 2} : first;
    }

    private static Identity byValues(RowId id, RowId.Sibling sibling) {
        return id.identity().derived(id.values()).derived(sibling.twin());
    }

    private static Identity byPlace(RowId id, RowId.Sibling sibling) {
        return id.identity().derived(~sibling.input()).derived(sibling.place());
    }

    /** Judges a row, and remembers it if that is news. */
    public Verdict admit(RowId id) {
        Verdict verdict = judge(id);
        remember(id, verdict);
        return verdict;
    }

    /** @param verdict what {@link #judge} has just said */
    void remember(RowId id, Verdict verdict) {
        if (!verdict.isNews()) {
            return;
        }
        RowId.Sibling sibling = id.sibling();
        if (sibling != null) {
            rememberById(id, sibling);
            return;
        }
        long[] block = Objects.requireNonNullElse(store.get(id.identity()), new long[1]);
        int slot = slotOf(block[0], id);
        long[] longer = Arrays.copyOf(block, block.length + 1);
        System.arraycopy(block, slot, longer, slot + 1, block.length - slot);
        longer[0] |= 1L << id.identity().place();
        longer[slot] = id.values();
        store.put(id.identity(), longer);
        FilePart file = id.file();
        if (file != null) {
            files.note(file, verdict == Verdict.CARRIED_OVER);
        }
    }

    private void rememberById(RowId id, RowId.Sibling sibling) {
        long[] first = firstOf(id);
        if (first != null || sibling.twin() != 0) {
            store.put(byValues(id, sibling), PRESENT);
        }
        if (first != null) {
            store.put(byPlace(id, sibling), new long[] {id.values()});
            // The first row's place is one in its own input.
            long place = first[INPUT] == sibling.input() ? first[PLACE] : -1;
            store.put(id.identity(), new long[] {first[VALUES], sibling.input(), place, first[ROWS] + 2});
        } else if (sibling.input() == id.values() && sibling.place() == 0 && sibling.twin() == 0) {
            store.put(id.identity(), new long[] {id.values()});
        } else {
            store.put(
                    id.identity(),
                    new long[] {id.values(), sibling.input(), sibling.place(), sibling.twin() == 0 ? 2 : 3});
        }
    }
}
