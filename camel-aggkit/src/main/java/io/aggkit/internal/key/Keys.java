package io.aggkit.internal.key;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

    /** Whether the words give back all values, so that nothing else need be kept. */
    public final boolean isPlain;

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
        boolean areTexts = !respelled;
        for (Column part : parts) {
            areTexts &= part instanceof TextColumn;
        }
        isPlain = areTexts;
    }

    /**
     * @param like has the same kinds of values
     * @param parts null if the words give them back
     */
    private Keys(
            Keys like,
            boolean respelled,
            long[] words,
            int[] starts,
            int[] hashes,
            int width,
            Column @Nullable [] parts) {
        this.conventions = like.conventions;
        this.byInstant = like.byInstant;
        this.hasLocalTime = parts != null;
        this.respelled = respelled;
        this.words = words;
        this.starts = starts;
        this.hashes = hashes;
        this.isPlain = parts == null;
        this.parts = parts != null ? parts : new Column[width];
        for (int part = 0; parts == null && part < width; part++) {
            this.parts[part] = new KeyTexts(hashes.length, part) {
                @Override
                long[] wordsOf(int row) {
                    return words;
                }

                @Override
                int startOf(int row) {
                    return starts[row];
                }
            };
        }
    }

    /** {@linkplain #isPlain Plain} keys again, from what {@link #words} and {@link #starts} gave. */
    public static Keys ofWords(long[] words, int[] starts, int width, Conventions conventions) {
        int[] hashes = new int[starts.length - 1];
        Arrays.setAll(hashes, row -> hash(words, starts[row], starts[row + 1]));
        return new Keys(new Keys(0, conventions), false, words, starts, hashes, width, null);
    }

    /** The array itself, which nobody changes. */
    public long[] words() {
        return words;
    }

    /** Where each row's words begin, and where the last row's end. */
    public int[] starts() {
        return starts;
    }

    public int hashAt(int row) {
        return hashes[row];
    }

    /** The same keys with a number as a first part, which cannot be read back. */
    public Keys ownedBy(int[] owners) {
        long[] owned = new long[starts[size()] + size()];
        int[] ownedStarts = new int[size() + 1];
        int[] ownedHashes = new int[size()];
        for (int row = 0, at = 0; row < size(); row++) {
            owned[at++] = (long) owners[row] << Byte.SIZE | Long.BYTES;
            for (int word = starts[row]; word < starts[row + 1]; word++) {
                owned[at++] = words[word];
            }
            ownedStarts[row + 1] = at;
            ownedHashes[row] = hash(owned, ownedStarts[row], at);
        }
        Column[] all = isPlain
                ? null
                : Stream.concat(
                                Stream.of(new TextColumn(new byte[Long.BYTES], new long[1], 0, 0, size())),
                                Stream.of(parts))
                        .toArray(Column[]::new);
        return new Keys(this, respelled, owned, ownedStarts, ownedHashes, parts.length + 1, all);
    }

    /** The same keys, in which a timestamp without an offset is its plain spelling and not its instant. */
    public Keys asSpelled() {
        if (asSpelled == null) {
            asSpelled = hasLocalTime ? new Keys(size(), conventions, false, parts) : this;
        }
        return asSpelled;
    }

    private long[] writeWords(KeyWriter writer) {
        long[] even = evenWords();
        if (even != null) {
            return even;
        }
        int[] firsts = parts.length == 1 && !(parts[0] instanceof TextColumn) ? parts[0].firstEqualRows() : null;
        writer.reserve(2 * hashes.length * parts.length + 2);
        for (int row = 0; row < hashes.length; row++) {
            if (firsts != null && firsts[row] < row) {
                for (int word = starts[firsts[row]]; word < starts[firsts[row] + 1]; word++) {
                    writer.word(writer.words[word]);
                }
            } else {
                for (Column part : parts) {
                    part.appendKey(row, writer);
                }
            }
            starts[row + 1] = writer.size;
            hashes[row] = hash(writer.words, starts[row], writer.size);
        }
        return writer.words;
    }

    /** The usual case, a column at a time: each part has as many words in every key. Null if that is not so. */
    private long @Nullable [] evenWords() {
        int length = 0;
        for (Column part : parts) {
            length += part.keyWords();
        }
        long[] all = new long[Math.multiplyExact(hashes.length, length)];
        int first = 0;
        for (Column part : parts) {
            if (!part.writeKeys(all, first, length, part.keyWords())) {
                return null;
            }
            first += part.keyWords();
        }
        for (int row = 0; row < hashes.length; row++) {
            starts[row + 1] = (row + 1) * length;
            hashes[row] = hash(all, row * length, (row + 1) * length);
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
        int[] ownStarts = new int[rows.length + 1];
        int[] ownHashes = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            ownStarts[i + 1] = ownStarts[i] + starts[rows[i] + 1] - starts[rows[i]];
            ownHashes[i] = hashes[rows[i]];
        }
        long[] own = new long[ownStarts[rows.length]];
        if (own.length == rows.length && parts.length > 0) {
            for (int i = 0; i < rows.length; i++) {
                own[i] = words[starts[rows[i]]];
            }
        } else {
            for (int i = 0; i < rows.length; i++) {
                for (int at = ownStarts[i], word = starts[rows[i]]; at < ownStarts[i + 1]; at++) {
                    own[at] = words[word++];
                }
            }
        }
        Column[] selected =
                isPlain ? null : Stream.of(parts).map(part -> part.select(rows)).toArray(Column[]::new);
        return new Keys(this, respelled, own, ownStarts, ownHashes, parts.length, selected);
    }

    @Override
    public Column compact() {
        return this;
    }

    @Override
    public long bytes() {
        long own = (long) (starts[size()] + size()) * Long.BYTES;
        return isPlain ? own : own + Stream.of(parts).mapToLong(Column::bytes).sum();
    }

    @Override
    protected Keys joinAll(List<Column> all, int size) {
        List<Keys> pieces = all.stream().map(Keys.class::cast).toList();
        long[] own = new long
                [pieces.stream().mapToInt(piece -> piece.starts[piece.size()]).reduce(0, Math::addExact)];
        int[] ownStarts = new int[size + 1];
        int[] ownHashes = new int[size];
        int rows = 0;
        for (Keys piece : pieces) {
            int before = ownStarts[rows];
            System.arraycopy(piece.words, 0, own, before, piece.starts[piece.size()]);
            System.arraycopy(piece.hashes, 0, ownHashes, rows, piece.size());
            for (int row = 1; row <= piece.size(); row++) {
                ownStarts[rows + row] = before + piece.starts[row];
            }
            rows += piece.size();
        }
        Column[] joined = pieces.stream().allMatch(piece -> piece.isPlain)
                ? null
                : IntStream.range(0, parts.length)
                        .mapToObj(part -> join(pieces.stream()
                                .map(piece -> piece.part(part).compact())
                                .toList()))
                        .toArray(Column[]::new);
        return new Keys(
                this,
                pieces.stream().anyMatch(piece -> piece.respelled),
                own,
                ownStarts,
                ownHashes,
                parts.length,
                joined);
    }
}
