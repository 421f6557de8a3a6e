package io.aggkit.internal.codec;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.aggkit.AggkitException;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link Encoder} wrote. Other bytes give an {@link AggkitException}. */
public final class Decoder {
    private static final Tag[] TAGS = Tag.values();
    private static final int MOST_DECIMALS = 1 << 20;

    private final byte[] bytes;
    private final List<Object> references;
    private int at;
    private int depth;
    private int objectsOpen;
    private Map<Long, Object> byStart = Map.of();

    public Decoder(byte[] bytes) {
        this(bytes, List.of());
    }

    public Decoder(byte[] bytes, List<Object> references) {
        this.bytes = bytes;
        this.references = references;
    }

    /** Another that reads on from here. */
    public Decoder copy() {
        Decoder copy = new Decoder(bytes, references);
        copy.at = at;
        return copy;
    }

    public boolean hasMore() {
        return at < bytes.length;
    }

    public void require(boolean condition) {
        if (!condition) {
            throw damaged();
        }
    }

    private AggkitException damaged() {
        return new AggkitException("The stored state is damaged at byte " + at);
    }

    public boolean readBoolean() {
        return readBelow(2) == 1;
    }

    public long readLong() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && at < bytes.length; shift += 7) {
            byte next = bytes[at++];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (value >>> 1) ^ -(value & 1);
            }
        }
        throw damaged();
    }

    /** A number from 0 up to, but without, the bound. */
    public int readBelow(int bound) {
        long value = readLong();
        require(value >= 0 && value < bound);
        return (int) value;
    }

    /** The number of items that follow, each of at least one byte. */
    public int readCount() {
        int count = readBelow(Integer.MAX_VALUE);
        require(count <= bytes.length - at);
        return count;
    }

    public void repeat(Runnable readItem) {
        for (int left = readCount(); left > 0; left--) {
            readItem.run();
        }
    }

    public long readHash() {
        require(bytes.length - at >= Long.BYTES);
        at += Long.BYTES;
        return (long) TextColumn.WORDS.get(bytes, at - Long.BYTES);
    }

    public double readDouble() {
        return Double.longBitsToDouble(Long.reverseBytes(readLong()));
    }

    public byte[] readBytes() {
        int length = readCount();
        at += length;
        return Arrays.copyOfRange(bytes, at - length, at);
    }

    /** Reads bytes that have to fill this array. */
    public void readBytes(byte[] target) {
        byte[] read = readBytes();
        require(read.length == target.length);
        System.arraycopy(read, 0, target, 0, read.length);
    }

    /** Reads what {@link Encoder#writeRaw} wrote. */
    public void readRaw(byte[] target, int offset, int length) {
        skip(length);
        System.arraycopy(bytes, at - length, target, offset, length);
    }

    /** Reads what {@link Encoder#writePacked} wrote. The bytes need {@link TextColumn#PADDING}. */
    public long[] readPacked(int count) {
        long least = readLong();
        int width = readBelow(Long.BYTES + 1);
        long mask = width == 0 ? 0 : -1L >>> (Long.SIZE - width * Byte.SIZE);
        long[] values = new long[count];
        for (int place = 0; place < count; place++) {
            values[place] = least + ((long) TextColumn.WORDS.get(bytes, at + place * width) & mask);
        }
        at += count * width;
        return values;
    }

    /** Reads what {@link Encoder#writeTexts} wrote. The column lies in these bytes. */
    public TextColumn readTexts(int count) {
        long[] cells = readPacked(count);
        for (int row = 0; row < count; row++) {
            int length = (int) cells[row];
            cells[row] = length < 0 ? TextColumn.MISSING : TextColumn.cell(at, length);
            at += Math.max(0, length);
        }
        return new TextColumn(bytes, cells, 0, 1, count);
    }

    public void skip(int length) {
        require(length >= 0 && length <= bytes.length - at);
        at += length;
    }

    public List<String> readTexts() {
        List<String> texts = new ArrayList<>();
        repeat(() -> texts.add(readText()));
        return texts;
    }

    public String readText() {
        int length = readCount();
        at += length;
        return new String(bytes, at - length, length, StandardCharsets.UTF_8);
    }

    /** A value that has to be of this type. */
    public <T> T read(Class<T> type) {
        Object value = readValue();
        if (!type.isInstance(value)) {
            throw damaged();
        }
        return type.cast(value);
    }

    public List<@Nullable Object> readValues() {
        List<@Nullable Object> values = new ArrayList<>();
        repeat(() -> values.add(readValue()));
        return values;
    }

    public List<@Nullable Object> readValues(int expected) {
        List<@Nullable Object> values = readValues();
        require(values.size() == expected);
        return values;
    }

    public @Nullable Object readValue() {
        require(++depth <= 2 * Encoder.MAX_DEPTH);
        long start = at;
        Object value = switch (TAGS[readBelow(TAGS.length)]) {
            case NULL -> null;
            case FALSE -> false;
            case TRUE -> true;
            case INTEGER -> (int) readLong();
            case LONG -> readLong();
            case DOUBLE -> readDouble();
            case DECIMAL -> readDecimal();
            case TEXT -> readText();
            case BYTES -> readBytes();
            case LIST -> readValues();
            case SET -> new LinkedHashSet<>(readValues());
            case MAP -> readMap();
            case TREE -> parse(readText(), JsonNode.class, Json.MAPPER);
            case TYPED -> readJson(readClass());
            case RANK -> readRank();
            case REFERENCE -> references.get(readBelow(references.size()));
            case LEGACY_TIME -> read(Temporal.class);
            case FIELDS -> readFields(readClass());
            case ARRAY -> readArray(readClass());
            case CONTAINER -> Containers.read(this);
            case OLD_DATE -> OldDates.read(this);
            case TREE_OF_VALUES -> Json.treeOf(readValue());
            case CHARS -> readChars();
            case SAME -> readSame(start);
        };
        depth--;
        if (objectsOpen > 0 && value != null) {
            byStart = byStart.isEmpty() ? new HashMap<>() : byStart;
            byStart.put(start, value);
        } else if (objectsOpen == 0) {
            byStart = Map.of();
        }
        return value;
    }

    private Object readFields(Class<?> type) {
        require(!StorableTypes.isOfJdk(type) && !type.isEnum());
        objectsOpen++;
        Object value = ObjectFields.of(type).read(this);
        objectsOpen--;
        return value;
    }

    private Object readSame(long start) {
        Object same = byStart.get(start - readLong());
        if (same == null) {
            throw damaged();
        }
        return same;
    }

    private String readChars() {
        StringBuilder text = new StringBuilder();
        repeat(() -> text.append((char) readLong()));
        return text.toString();
    }

    private Object readArray(Class<?> type) {
        List<@Nullable Object> items = readValues();
        require(type.isArray()
                && items.stream()
                        .allMatch(
                                item -> item == null || type.getComponentType().isInstance(item)));
        Object array = java.lang.reflect.Array.newInstance(type.getComponentType(), items.size());
        for (int place = 0; place < items.size(); place++) {
            java.lang.reflect.Array.set(array, place, items.get(place));
        }
        return array;
    }

    private BigDecimal readDecimal() {
        long scale = readLong();
        byte[] digits = readBytes();
        require(digits.length > 0 && scale > -MOST_DECIMALS && scale < MOST_DECIMALS);
        return new BigDecimal(new BigInteger(digits), (int) scale);
    }

    private Map<@Nullable Object, @Nullable Object> readMap() {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        repeat(() -> map.put(readValue(), readValue()));
        return map;
    }

    private Rank readRank() {
        Rank.Kind kind = Rank.Kind.values()[readBelow(Rank.Kind.values().length)];
        Class<?> meaning = switch (kind) {
            case NUMBER, PERCENTAGE -> BigDecimal.class;
            case DATE -> Instant.class;
            case TIME -> LocalTime.class;
            case TEXT -> String.class;
            case OTHER -> Comparable.class;
        };
        return new Rank(kind, read(meaning), read(Object.class));
    }

    private Class<?> readClass() {
        String name = readText();
        try {
            return StorableTypes.require(
                    Class.forName(name, false, Thread.currentThread().getContextClassLoader()));
        } catch (ClassNotFoundException | LinkageError e) {
            throw new AggkitException("The stored state holds a " + Values.quote(name) + ", which cannot be loaded", e);
        }
    }

    private Object readJson(Class<?> type) {
        return parse(readText(), type, StorableTypes.MAPPER);
    }

    /** A text of this input that holds JSON, as an object of this type. */
    public <T> T parse(String json, Class<T> type, ObjectMapper mapper) {
        try {
            T value = mapper.readValue(json, type);
            require(value != null);
            return value;
        } catch (JsonProcessingException e) {
            throw new AggkitException(
                    "The stored state holds a " + type.getName() + " that cannot be read: " + e.getOriginalMessage(),
                    e);
        }
    }
}
