package io.aggkit.internal.window;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one key in the order of their times: its panes, its sessions, or the moments at which it has rows. A part
 * is a start, an end, and the id of the group that holds its rows. A place stands for a part until the timeline changes.
 */
public class Timeline {
    public static final long NO_PLACE = -1;

    /** The numbers of one part. */
    public static final int WIDTH = 3;

    protected final List<Leaf> leaves = new ArrayList<>(1);
    private final int partsPerLeaf;

    /** Some parts, at least one. */
    public static final class Leaf {
        public long firstStart;

        /** Null until a stored one is read. */
        public long @Nullable [] parts;

        public int size;

        /** What it is stored under; 0 if nothing yet. */
        public long number;

        public boolean isChanged;
    }

    public Timeline(int partsPerLeaf) {
        this.partsPerLeaf = partsPerLeaf;
    }

    /** Fills a leaf that is stored. */
    protected void load(Leaf leaf) {}

    protected void dropped(Leaf leaf) {}

    private Leaf leaf(int number) {
        Leaf leaf = leaves.get(number);
        if (leaf.parts == null) {
            load(leaf);
        }
        return leaf;
    }

    private static long[] partsOf(Leaf leaf) {
        return Objects.requireNonNull(leaf.parts);
    }

    private static long place(int leaf, int index) {
        return (long) leaf << Integer.SIZE | index;
    }

    private static int leafOf(long place) {
        return (int) (place >>> Integer.SIZE);
    }

    private long number(long place, int which) {
        return partsOf(leaf(leafOf(place)))[(int) place * WIDTH + which];
    }

    public final long start(long place) {
        return number(place, 0);
    }

    public final long end(long place) {
        return number(place, 1);
    }

    public final long id(long place) {
        return number(place, 2);
    }

    public final boolean isEmpty() {
        return leaves.isEmpty();
    }

    public final long first() {
        return leaves.isEmpty() ? NO_PLACE : 0;
    }

    public final long last() {
        return leaves.isEmpty() ? NO_PLACE : place(leaves.size() - 1, leaf(leaves.size() - 1).size - 1);
    }

    /** After {@link #NO_PLACE} comes the first. */
    public final long next(long place) {
        int leaf = leafOf(place);
        if (place != NO_PLACE && (int) place + 1 < leaf(leaf).size) {
            return place + 1;
        }
        return leaf + 1 < leaves.size() ? place(leaf + 1, 0) : NO_PLACE;
    }

    /** The last part that does not start after this time. */
    public final long floor(long time) {
        if (leaves.isEmpty()) {
            return NO_PLACE;
        }
        int number = leafFor(time);
        Leaf leaf = leaf(number);
        long[] parts = partsOf(leaf);
        int low = -1;
        int high = leaf.size - 1;
        // Most rows are the latest so far.
        for (int middle = high; low < high; middle = (low + high + 1) >>> 1) {
            if (parts[middle * WIDTH] <= time) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low < 0 ? NO_PLACE : place(number, low);
    }

    private int leafFor(long time) {
        int low = 0;
        int high = leaves.size() - 1;
        for (int middle = high; low < high; middle = (low + high + 1) >>> 1) {
            if (leaves.get(middle).firstStart <= time) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** The first part that does not start before this time. */
    public final long ceiling(long time) {
        return next(floor(time - 1));
    }

    /** The part has to stay between its neighbours. */
    public final void set(long place, long start, long end, long id) {
        Leaf leaf = leaf(leafOf(place));
        long[] parts = partsOf(leaf);
        int at = (int) place * WIDTH;
        parts[at] = start;
        parts[at + 1] = end;
        parts[at + 2] = id;
        leaf.firstStart = parts[0];
        leaf.isChanged = true;
    }

    /** Gives the place of the new part. After {@link #NO_PLACE}, it is the first. */
    public final long insertAfter(long before, long start, long end, long id) {
        int number = Math.max(0, leafOf(before));
        int index = (int) before + 1;
        if (leaves.isEmpty()) {
            addLeaf(0, new long[WIDTH], 0);
        } else if (leaf(number).size == partsPerLeaf) {
            // Parts that come in order leave full leaves behind.
            int kept = index == partsPerLeaf && number == leaves.size() - 1 ? partsPerLeaf : partsPerLeaf / 2;
            split(number, kept);
            number += index >= kept ? 1 : 0;
            index -= index >= kept ? kept : 0;
        }
        Leaf leaf = leaf(number);
        long[] parts = partsOf(leaf);
        if (parts.length == leaf.size * WIDTH) {
            parts = Arrays.copyOf(parts, Math.min(partsPerLeaf, 2 * leaf.size + 1) * WIDTH);
            leaf.parts = parts;
        }
        System.arraycopy(parts, index * WIDTH, parts, (index + 1) * WIDTH, (leaf.size++ - index) * WIDTH);
        set(place(number, index), start, end, id);
        return place(number, index);
    }

    private void split(int number, int kept) {
        Leaf full = leaf(number);
        addLeaf(number + 1, Arrays.copyOfRange(partsOf(full), kept * WIDTH, (full.size + 1) * WIDTH), full.size - kept);
        full.isChanged |= kept < full.size;
        full.size = kept;
    }

    private void addLeaf(int number, long[] parts, int size) {
        Leaf leaf = new Leaf();
        leaf.parts = parts;
        leaf.size = size;
        leaf.firstStart = parts[0];
        leaf.isChanged = true;
        leaves.add(number, leaf);
    }

    public final void remove(long place) {
        Leaf leaf = leaf(leafOf(place));
        long[] parts = partsOf(leaf);
        int index = (int) place;
        System.arraycopy(parts, (index + 1) * WIDTH, parts, index * WIDTH, (--leaf.size - index) * WIDTH);
        leaf.firstStart = parts[0];
        leaf.isChanged = true;
        if (leaf.size == 0) {
            dropped(leaves.remove(leafOf(place)));
        }
    }

    public final void write(Encoder out) {
        write(first(), leaves.size(), out);
    }

    protected final void writeLeaf(int leaf, Encoder out) {
        write(place(leaf, 0), leaf + 1, out);
    }

    private void write(long from, int endLeaf, Encoder out) {
        long before = 0;
        for (long place = from; place != NO_PLACE && leafOf(place) < endLeaf; place = next(place)) {
            out.writeLong(start(place) - before);
            out.writeLong(end(place) - start(place));
            out.writeLong(id(place));
            before = start(place);
        }
    }

    /** The numbers of the parts that {@link #write} has written, up to the end of the input. */
    public static long[] readParts(Decoder in) {
        LongArrayList parts = new LongArrayList();
        for (long start = 0; in.hasMore(); ) {
            start += in.readLong();
            parts.add(start);
            parts.add(start + in.readLong());
            parts.add(in.readLong());
        }
        return parts.toLongArray();
    }
}
