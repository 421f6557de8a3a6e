package io.aggkit.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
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

    public Keys(int size, Conventions conventions, Column... parts) {
        this.parts = parts;
        this.conventions = conventions;
        starts = new int[size + 1];
        hashes = new int[size];
        KeyWriter writer = new KeyWriter(size * parts.length + 2, conventions);
        for (int row = 0; row < size; row++) {
            for (Column part : parts) {
                part.appendKey(row, writer);
            }
            starts[row + 1] = writer.size;
            hashes[row] = hash(writer.words, starts[row], writer.size);
        }
        words = writer.words;
        respelled = writer.respelled;
    }

    /** The key of one row that has these values. */
    public static Keys ofTuple(List<? extends @Nullable Object> values, Conventions conventions) {
        return new Keys(
                1,
                conventions,
                values.stream().map(value -> ObjectColumn.repeat(value, 1)).toArray(Column[]::new));
    }

    private static int hash(long[] words, int from, int to) {
        long hash = SEED;
        for (int i = from; i < to; i++) {
            long mixed = hash ^ words[i];
            hash = (mixed * MIXER) ^ Math.multiplyHigh(mixed, MIXER);
        }
        return (int) ((hash * SEED) >>> Integer.SIZE);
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
        return hashes[row] == other.hashes[otherRow]
                && Arrays.equals(
                        words,
                        starts[row],
                        starts[row + 1],
                        other.words,
                        other.starts[otherRow],
                        other.starts[otherRow + 1]);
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
        return new Keys(rows.length, conventions, selected);
    }
}
