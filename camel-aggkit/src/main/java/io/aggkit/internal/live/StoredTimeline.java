package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import io.aggkit.internal.value.Micros;
import io.aggkit.internal.window.Timeline;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The timeline of a live key, and its entries: a head and, if it has several leaves, one for each. */
final class StoredTimeline extends Timeline {
    private static final int PARTS_PER_LEAF = 64;
    private static final int BYTES_OF_OBJECTS = 300;

    /** What the keys of its entries, and those of its groups, end with. */
    final byte[] name;

    /** When the last window that it has sent was due. */
    long sentUpTo = Micros.NONE;

    /** Its entry in {@link Space#DUE}, if it has one. */
    long listedAt = Long.MAX_VALUE;

    long listedSerial;

    /** The serial of its first group since it was last empty. */
    long serial;

    /** What is kept of its overlapping windows, which is not stored. */
    @Nullable
    PartTotals totals;

    /** For the table that holds it. */
    boolean isInChange;

    long countedBytes;
    private final Entries entries;
    private byte[] storedHead = {};
    private long lastLeaf;

    StoredTimeline(Entries entries, byte[] name) {
        super(PARTS_PER_LEAF);
        this.entries = entries;
        this.name = name;
    }

    static byte[] keyOf(byte[] name, long leaf) {
        return Space.TIMELINE.key(name, leaf);
    }

    void read() {
        StoredValue head = entries.get(keyOf(name, 0));
        if (head == null) {
            return;
        }
        storedHead = head.bytes();
        Decoder in = head.decoder();
        sentUpTo = in.readLong();
        listedAt = in.readLong();
        listedSerial = in.readLong();
        serial = in.readLong();
        in.repeat(() -> {
            Leaf leaf = new Leaf();
            leaf.number = in.readLong();
            leaf.firstStart = in.readLong();
            lastLeaf = Math.max(lastLeaf, leaf.number);
            leaves.add(leaf);
        });
        if (in.hasMore()) {
            leaves.add(new Leaf());
            fill(leaves.get(0), in);
        }
    }

    private static void fill(Leaf leaf, Decoder in) {
        long[] parts = readParts(in);
        leaf.parts = parts;
        leaf.size = parts.length / WIDTH;
        leaf.firstStart = parts[0];
    }

    @Override
    protected void load(Leaf leaf) {
        fill(leaf, entries.require(keyOf(name, leaf.number)).decoder());
    }

    @Override
    protected void dropped(Leaf leaf) {
        if (leaf.number != 0) {
            entries.remove(keyOf(name, leaf.number));
        }
    }

    /** Writes what has changed. One that has nothing to remember leaves no entry. */
    void save() {
        boolean isInHead = leaves.isEmpty() || (leaves.size() == 1 && leaves.get(0).number == 0);
        for (int place = 0; !isInHead && place < leaves.size(); place++) {
            Leaf leaf = leaves.get(place);
            if (leaf.isChanged || leaf.number == 0) {
                int own = place;
                leaf.number = leaf.number != 0 ? leaf.number : ++lastLeaf;
                leaf.isChanged = false;
                entries.put(keyOf(name, leaf.number), out -> writeLeaf(own, out));
            }
        }
        StoredValue head = isEmpty() && sentUpTo == Micros.NONE
                ? StoredValue.GONE
                : entries.encode(out -> writeHead(isInHead, out));
        if (!Arrays.equals(head.bytes(), storedHead)) {
            entries.put(keyOf(name, 0), head);
            storedHead = head.bytes();
        }
    }

    private void writeHead(boolean withParts, Encoder out) {
        LongStream.of(sentUpTo, listedAt, listedSerial, serial).forEach(out::writeLong);
        out.writeAll(withParts ? List.<Leaf>of() : leaves, leaf -> {
            out.writeLong(leaf.number);
            out.writeLong(leaf.firstStart);
        });
        if (withParts) {
            write(out);
        }
    }

    /** About how much of the heap it takes. */
    long bytes() {
        long parts = leaves.size() == 1 ? leaves.get(0).size : (long) leaves.size() * PARTS_PER_LEAF;
        return BYTES_OF_OBJECTS + 2 * parts * WIDTH * Long.BYTES + (totals == null ? 0 : totals.bytes());
    }
}
