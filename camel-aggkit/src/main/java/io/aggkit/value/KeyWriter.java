package io.aggkit.value;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes values as key words, in which equal keys are equal words. A single value is its plain spelling in UTF-8:
 * a length byte, then the bytes, padded to whole words. Parts carry their length, so a tuple is never ambiguous.
 */
final class KeyWriter {
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** What the methods for short keys give for a value that needs more than a word. */
    static final long NOT_SHORT = -1;

    private static final long[] NO_WORDS = {};
    private static final int MISSING = 0;
    private static final int LONGEST_SHORT_TEXT = 250;
    private static final int LIST = 252;
    private static final int MAP = 253;
    private static final int END = 254;
    private static final int LONG_TEXT = 255;
    private static final int BYTES_IN_HEAD = 7;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final int SEVEN_DIGITS = 10_000_000;

    long[] words = NO_WORDS;
    int size;
    /** Set when a text was written in another spelling than it came in. */
    boolean respelled;

    boolean hasLocalTime;

    private final Conventions conventions;
    private int depth;

    /** Whether a timestamp without an offset is written as its instant. Format 1 wrote its plain spelling. */
    private final boolean byInstant;

    KeyWriter(Conventions conventions, boolean byInstant) {
        this.byInstant = byInstant;
        this.conventions = conventions;
    }

    void value(@Nullable Object value) {
        if (value == null) {
            word(MISSING);
        } else if (value instanceof String text) {
            text(text);
        } else if (value instanceof Integer || value instanceof Long) {
            integer(((Number) value).longValue());
        } else if (value instanceof Number number) {
            BigDecimal decimal = Numbers.decimal(number);
            text(decimal == null ? number.toString() : Numbers.plain(decimal.stripTrailingZeros()));
        } else if (value instanceof Rank rank) {
            value(rank.value());
        } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            text(Values.text(Instant.from((Temporal) value)));
        } else if (byInstant && Dates.temporal(value) instanceof LocalDateTime local) {
            hasLocalTime = true;
            text(Values.text(conventions.dates().instant(local)));
        } else if (value instanceof JsonNode node && node.isValueNode() && Json.plain(node) != node) {
            value(Json.plain(node));
        } else if (Shape.of(value).isSingleValue()) {
            text(Values.text(value));
        } else {
            nested(value);
        }
    }

    void integer(long value) {
        long word = shortInteger(value);
        if (word == NOT_SHORT) {
            text(Long.toString(value));
        } else {
            word(word);
        }
    }

    static long shortValue(@Nullable Object value) {
        if (value instanceof String text && text.length() <= BYTES_IN_HEAD) {
            long word = 0;
            int all = 0;
            for (int i = text.length() - 1; i >= 0; i--) {
                all |= text.charAt(i);
                word = (word | text.charAt(i)) << Byte.SIZE;
            }
            return all < 0x80 ? word | (text.length() + 1) : NOT_SHORT;
        }
        if (value instanceof Integer || value instanceof Long) {
            return shortInteger(((Number) value).longValue());
        }
        return value == null ? MISSING : NOT_SHORT;
    }

    static long shortText(byte[] utf8, int start, int length) {
        long bytes = (long) WORDS.get(utf8, start) & ((1L << (length * Byte.SIZE)) - 1);
        return length > BYTES_IN_HEAD || (bytes & HIGH_BITS) != 0 ? NOT_SHORT : bytes << Byte.SIZE | (length + 1);
    }

    static long shortInteger(long value) {
        if (value < 0 || value >= SEVEN_DIGITS) {
            return NOT_SHORT;
        }
        long digits = 0;
        int length = 0;
        int rest = (int) value;
        do {
            digits = digits << Byte.SIZE | ('0' + rest % 10);
            rest /= 10;
            length++;
        } while (rest > 0);
        return digits << Byte.SIZE | (length + 1);
    }

    private void text(String text) {
        if (text.length() > LONGEST_SHORT_TEXT || !ascii(text)) {
            String composed = Values.hasLoneSurrogate(text) ? spellSurrogates(text) : Values.composed(text);
            respelled |= !composed.equals(text);
            byte[] utf8 = composed.getBytes(StandardCharsets.UTF_8);
            bytes(Arrays.copyOf(utf8, utf8.length + TextColumn.PADDING), 0, utf8.length);
        }
    }

    private static String spellSurrogates(String text) {
        return text.codePoints()
                .mapToObj(letter -> Values.isSurrogate(letter) ? "\uffff" + letter : Character.toString(letter))
                .collect(Collectors.joining());
    }

    private boolean ascii(String text) {
        int length = text.length();
        reserve(length / Long.BYTES + 1);
        int end = size;
        long word = length + 1L;
        int all = 0;
        for (int i = 0; i < length; i++) {
            int shift = (i + 1) % Long.BYTES * Byte.SIZE;
            if (shift == 0) {
                words[end++] = word;
                word = 0;
            }
            char c = text.charAt(i);
            all |= c;
            word |= (long) c << shift;
        }
        words[end++] = word;
        size = all < 0x80 ? end : size;
        return all < 0x80;
    }

    /** Writes the bytes if they are ASCII, which has one spelling only. */
    boolean ascii(byte[] utf8, int start, int length) {
        int before = size;
        if ((bytes(utf8, start, length) & HIGH_BITS) != 0) {
            size = before;
            return false;
        }
        return true;
    }

    /** Gives the bytes' words ORed together. */
    private long bytes(byte[] utf8, int start, int length) {
        reserve(length / Long.BYTES + 2);
        long all = 0;
        int done = 0;
        if (length > LONGEST_SHORT_TEXT) {
            words[size++] = (long) length << Byte.SIZE | LONG_TEXT;
        } else {
            done = Math.min(length, BYTES_IN_HEAD);
            all = (long) WORDS.get(utf8, start) & ((1L << (done * Byte.SIZE)) - 1);
            words[size++] = all << Byte.SIZE | (length + 1);
        }
        for (; done < length; done += Long.BYTES) {
            long word = (long) WORDS.get(utf8, start + done);
            word &= -1L >>> ((Long.BYTES - Math.min(length - done, Long.BYTES)) * Byte.SIZE);
            all |= word;
            words[size++] = word;
        }
        return all;
    }

    /** Rows are equal whatever their type, the order of their columns, and how they lack a value. */
    private void nested(Object value) {
        if (++depth > conventions.limits().maxNesting()) {
            throw Limits.exceeded(
                    "The nesting of a key", "maxNesting", conventions.limits().maxNesting());
        }
        Shape shape = Shape.of(value);
        if (shape.isList()) {
            word(LIST);
            shape.forEach(value, (name, item) -> value(conventions.clean(item)));
        } else {
            word(MAP);
            Map<String, Object> cells = new TreeMap<>();
            shape.forEach(value, (name, cell) -> {
                if (conventions.clean(cell) != null) {
                    cells.put(name, cell);
                }
            });
            cells.forEach((name, cell) -> {
                text(name);
                value(cell);
            });
        }
        word(END);
        depth--;
    }

    void word(long word) {
        reserve(1);
        words[size++] = word;
    }

    void reserve(int more) {
        if (size + more > words.length) {
            words = Arrays.copyOf(words, Math.max(size + more, words.length * 2));
        }
    }

    /** Reads back the text that is part number {@code part} of the key at {@code start}; null if it is missing. */
    static @Nullable String textOfPart(long[] words, int start, int part) {
        int at = start;
        for (int skipped = 0, open = 0; skipped < part; skipped += open == 0 ? 1 : 0) {
            int code = (int) words[at] & 0xFF;
            open += code == LIST || code == MAP ? 1 : code == END ? -1 : 0;
            at += wordsOfPart(words[at]);
        }
        int code = (int) words[at] & 0xFF;
        if (code == MISSING) {
            return null;
        }
        byte[] bytes = new byte[wordsOfPart(words[at]) * Long.BYTES];
        for (int i = 0; i < bytes.length; i += Long.BYTES) {
            WORDS.set(bytes, i, words[at + i / Long.BYTES]);
        }
        return code == LONG_TEXT
                ? new String(bytes, Long.BYTES, (int) (words[at] >>> Byte.SIZE), StandardCharsets.UTF_8)
                : new String(bytes, 1, code - 1, StandardCharsets.UTF_8);
    }

    private static int wordsOfPart(long head) {
        int code = (int) head & 0xFF;
        if (code == LONG_TEXT) {
            return 1 + ((int) (head >>> Byte.SIZE) + BYTES_IN_HEAD) / Long.BYTES;
        }
        return code == MISSING || code >= LIST ? 1 : 1 + (code - 1) / Long.BYTES;
    }
}
