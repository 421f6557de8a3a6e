package io.aggkit.internal.key;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.Sizes;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbers keys from 0 in the order in which they come, and keeps the first spelling of each. */
public final class KeyTable {
    private static final int PAGE_BITS = 14;
    private static final int PAGE_WORDS = 1 << PAGE_BITS;

    private static final int SPARSE_BELOW = 1 << 14;
    private static final int HALF_FULL_FROM = 1 << 20;
    private static final int FEW_KEYS = 8;
    private static final int SPARSENESS = 16;

    private final Conventions conventions;
    /** For each part, the first values that their key words do not give back. */
    private final List<List<@Nullable Object>> spellings = new ArrayList<>();
    /** Open addressing; an entry is a key's hash and its number plus one. */
    private long[] entries = new long[16];

    private int[] addresses = new int[8];
    private long[][] pages = {new long[16]};
    private int lastPage;
    private int usedOfPage;
    private int size;
    private int most;
    private long spelledBytes;

    public KeyTable(int width, Conventions conventions) {
        this.conventions = conventions;
        this.most = conventions.limits().maxGroups();
        for (int part = 0; part < width; part++) {
            spellings.add(new ArrayList<>());
        }
    }

    public int size() {
        return size;
    }

    /** The number of each row's key, new keys being added. */
    public int[] addAll(Keys keys) {
        int[] numbers = guesses(keys);
        for (int row = 0; row < numbers.length; row++) {
            if (numbers[row] < 0 || !matches(numbers[row], keys, row)) {
                numbers[row] = add(keys, row);
            }
        }
        return numbers;
    }

    /** The number of each row's key, or -1. */
    public int[] findAll(Keys keys) {
        int[] numbers = guesses(keys);
        for (int row = 0; row < numbers.length; row++) {
            if (numbers[row] < 0 || !matches(numbers[row], keys, row)) {
                numbers[row] = find(keys, row);
            }
        }
        return numbers;
    }

    /** No look-up of this pass waits for another, so the processor fetches many entries at once. */
    private int[] guesses(Keys keys) {
        int[] numbers = new int[keys.size()];
        int shift = Integer.numberOfLeadingZeros(entries.length - 1);
        for (int row = 0; row < numbers.length; row++) {
            long entry = entries[keys.hashes[row] >>> shift];
            numbers[row] = (int) (entry >>> Integer.SIZE) == keys.hashes[row] ? (int) entry - 1 : -1;
        }
        return numbers;
    }

    public int add(Keys keys, int row) {
        int place = placeOf(keys, row);
        if (entries[place] != 0) {
            return (int) entries[place] - 1;
        }
        int number = append(keys, row);
        entries[place] = (long) keys.hashes[row] << Integer.SIZE | (number + 1);
        // A small table is kept sparse, since a second probe is a branch that cannot be predicted.
        if (size
                > entries.length
                        / (entries.length < SPARSE_BELOW && size > FEW_KEYS
                                ? SPARSENESS
                                : entries.length < HALF_FULL_FROM && size > FEW_KEYS ? 4 : 2)) {
            grow();
        }
        return number;
    }

    /** The number of a row's key, or -1. */
    public int find(Keys keys, int row) {
        return (int) entries[placeOf(keys, row)] - 1;
    }

    /** Gives a row's key a number of its own, under which it is never found. */
    public int append(Keys keys, int row) {
        if (size == most) {
            throw Limits.exceeded("The number of groups", "maxGroups", size);
        }
        int length = keys.starts[row + 1] - keys.starts[row];
        reserve(length);
        long[] page = pages[lastPage];
        for (int word = 0, start = keys.starts[row]; word < length; word++) {
            page[usedOfPage + word] = keys.words[start + word];
        }
        if (size == addresses.length) {
            addresses = Arrays.copyOf(addresses, size * 2);
        }
        addresses[size] = lastPage << PAGE_BITS | usedOfPage;
        usedOfPage += length;
        for (int part = 0; !keys.isPlain && part < keys.width(); part++) {
            if (keys.respelled || !keys.part(part).keyIsValue(row)) {
                List<@Nullable Object> spelled = spellings.get(part);
                while (spelled.size() < size) {
                    spelled.add(null);
                }
                Object value = keys.part(part).get(row);
                spelled.add(value);
                spelledBytes += 2 * Sizes.REFERENCE + Sizes.of(value);
            }
        }
        return size++;
    }

    private int placeOf(Keys keys, int row) {
        int hash = keys.hashes[row];
        int mask = entries.length - 1;
        int place = hash >>> Integer.numberOfLeadingZeros(mask);
        while (true) {
            long entry = entries[place];
            if (entry == 0 || ((int) (entry >>> Integer.SIZE) == hash && matches((int) entry - 1, keys, row))) {
                return place;
            }
            place = (place + 1) & mask;
        }
    }

    /** No key is the start of another, so a difference shows before the shorter one ends. */
    private boolean matches(int number, Keys keys, int row) {
        long[] page = pages[addresses[number] >>> PAGE_BITS];
        int at = addresses[number] & (PAGE_WORDS - 1);
        int start = keys.starts[row];
        int length = keys.starts[row + 1] - start;
        if (length <= 2) {
            return length == 0
                    || (page[at] == keys.words[start] && (length == 1 || page[at + 1] == keys.words[start + 1]));
        }
        for (int i = 0; i < length; i++) {
            if (page[at + i] != keys.words[start + i]) {
                return false;
            }
        }
        return true;
    }

    private void reserve(int length) {
        int needed = usedOfPage + length;
        if (needed >= PAGE_WORDS) {
            if (++lastPage == pages.length) {
                pages = Arrays.copyOf(pages, lastPage * 2);
            }
            if (lastPage >>> (Integer.SIZE - PAGE_BITS) != 0) {
                throw new AggkitException("The keys of the groups take more than 32 GB");
            }
            pages[lastPage] = new long[Math.max(PAGE_WORDS, length)];
            usedOfPage = 0;
        } else if (needed > pages[lastPage].length) {
            pages[lastPage] = Arrays.copyOf(pages[lastPage], Math.min(PAGE_WORDS, needed * 2));
        }
    }

    /** Places come from a hash's high bits, so the entries move in order. */
    private void grow() {
        long[] old = entries;
        entries = new long[old.length * 2];
        int mask = entries.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int place = (int) (entry >>> Integer.SIZE) >>> Integer.numberOfLeadingZeros(mask);
                while (entries[place] != 0) {
                    place = (place + 1) & mask;
                }
                entries[place] = entry;
            }
        }
    }

    /** One part of every key so far, by number. It holds the keys but not the hash table, which a result has no use for. */
    public Column column(int part) {
        List<@Nullable Object> spelled = spellings.get(part);
        long[][] words = pages;
        int[] starts = addresses;
        Column texts = new KeyTexts(size, part) {
            @Override
            long[] wordsOf(int number) {
                return words[starts[number] >>> PAGE_BITS];
            }

            @Override
            int startOf(int number) {
                return starts[number] & (PAGE_WORDS - 1);
            }
        };
        return spelled.isEmpty()
                ? texts
                : Column.view(size, number -> {
                    Object value = number < spelled.size() ? spelled.get(number) : null;
                    return value != null ? value : texts.get(number);
                });
    }

    /** About how much of the heap it takes. */
    public long bytes() {
        return (entries.length + (long) lastPage * PAGE_WORDS + pages[lastPage].length) * Long.BYTES
                + (long) addresses.length * Integer.BYTES
                + spelledBytes;
    }

    /** All its keys, by their numbers. */
    public Keys keys() {
        return new Keys(
                size,
                conventions,
                IntStream.range(0, spellings.size())
                        .mapToObj(part -> column(part).slice(0, size))
                        .toArray(Column[]::new));
    }

    /** Has it take any number of keys. */
    public KeyTable unlimited() {
        most = Integer.MAX_VALUE;
        return this;
    }

    public List<@Nullable Object> tuple(int number) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int part = 0; part < spellings.size(); part++) {
            values.add(column(part).get(number));
        }
        return values;
    }
}
