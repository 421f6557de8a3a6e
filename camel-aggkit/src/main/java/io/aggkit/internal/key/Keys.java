package io.aggkit.internal.key;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The key of each row of a batch, hashed and ready to be looked up. As a column, it holds {@link Key}s. */
public final class Keys extends Column {
    /** Differs in each process, so that no input can be made to collide. Order never depends on it. */
    private static final long SEED = new SplittableRandom().nextLong() | 1;

    private static final long MIXER = 0x9E3779B97F4A7C15L;

    final long[] words;
    final int[] starts;
    final int[] hashes;
    final boolean respelled;
    private final Column[] parts;
    private final Conventions conventions;

    /** False for keys that format 1 stored. */
    public final boolean byInstant;

    private final boolean hasLocalTime;
    private @Nullable Keys asSpelled;

    public Keys(int size, Conventions conventions, Column... parts) {
        this(size, conventions, true, parts);
    }

    public Keys(int size, Conventions conventions, boolean byInstant, Column... parts) {
        this.byInstant = byInstant;
        this.parts = parts;
        this.conventions = conventions;
        starts = new int[size + 1];
        hashes = new int[size];
        KeyWriter writer = new KeyWriter(conventions, byInstant);
        words = writeWords(writer);
        respelled = writer.respelled;
        hasLocalTime = writer.hasLocalTime;
    }

    /** The same keys, in which a timestamp without an offset is its plain spelling and not its instant. */
    public Keys asSpelled() {
        if (asSpelled == null) {
            asSpelled = hasLocalTime ? new Keys(size(), conventions, false, parts) : this;
        }
        return asSpelled;
    }

    private long[] writeWords(KeyWriter writer) {
        long[] single = singleWords();
        if (single != null) {
            return single;
        }
        writer.reserve(2 * hashes.length * parts.length + 2);
        for (int row = 0; row < hashes.length; row++) {
            for (Column part : parts) {
                part.appendKey(row, writer);
            }
            starts[row + 1] = writer.size;
            hashes[row] = hash(writer.words, starts[row], writer.size);
        }
        return writer.words;
    }

    /** The usual case, a column at a time: every part of every key is one word. Null if that is not so. */
    private long @Nullable [] singleWords() {
        int width = parts.length;
        long[] all = new long[hashes.length * width];
        for (int part = 0; part < width; part++) {
            if (!parts[part].writeShortKeys(all, part, width)) {
                return null;
            }
        }
        for (int row = 0; row < hashes.length; row++) {
            starts[row + 1] = (row + 1) * width;
            hashes[row] = hash(all, row * width, (row + 1) * width);
        }
        return all;
    }

    /** The key of one row that has these values. */
    public static Keys ofTuple(List<? extends @Nullable Object> values, Conventions conventions) {
        return new Keys(
                1,
                conventions,
                values.stream().map(value -> ObjectColumn.repeat(value, 1)).toArray(Column[]::new));
    }

    static int hash(long[] words, int from, int to) {
        // Most keys have one or two words, for which a loop costs more than its work.
        long hash = from < to ? mix(SEED ^ words[from]) : SEED;
        if (from + 1 < to) {
            hash = mix(hash ^ words[from + 1]);
            for (int i = from + 2; i < to; i++) {
                hash = mix(hash ^ words[i]);
            }
        }
        return (int) ((hash * SEED) >>> Integer.SIZE);
    }

    private static long mix(long bits) {
        return (bits * MIXER) ^ Math.multiplyHigh(bits, MIXER);
    }

    /** The same keys, with the parts from these places. */
    public Keys reordered(int[] places) {
        return new Keys(
                size(),
                conventions,
                byInstant,
                IntStream.of(places).mapToObj(this::part).toArray(Column[]::new));
    }

    public Conventions conventions() {
        return conventions;
    }

    public int width() {
        return parts.length;
    }

    public Column part(int place) {
        return parts[place];
    }

    /** The values of a row's key, as they came. */
    public List<@Nullable Object> tuple(int row) {
        List<@Nullable Object> values = new ArrayList<>(parts.length);
        for (Column part : parts) {
            values.add(part.get(row));
        }
        return values;
    }

    public boolean isAllMissing(int row) {
        for (int at = starts[row]; at < starts[row + 1]; at++) {
            if (words[at] != 0) {
                return false;
            }
        }
        return true;
    }

    public boolean same(int row, Keys other, int otherRow) {
        int start = starts[row];
        int otherStart = other.starts[otherRow];
        int length = starts[row + 1] - start;
        boolean same = hashes[row] == other.hashes[otherRow] && length == other.starts[otherRow + 1] - otherStart;
        for (int i = 0; same && i < length; i++) {
            same = words[start + i] == other.words[otherStart + i];
        }
        return same;
    }

    @Override
    public int size() {
        return hashes.length;
    }

    @Override
    public Key get(int row) {
        return new Key(Arrays.copyOfRange(words, starts[row], starts[row + 1]), hashes[row]);
    }

    @Override
    public Keys select(int[] rows) {
        Column[] selected = new Column[parts.length];
        Arrays.setAll(selected, place -> parts[place].select(rows));
        return new Keys(rows.length, conventions, byInstant, selected);
    }
}
