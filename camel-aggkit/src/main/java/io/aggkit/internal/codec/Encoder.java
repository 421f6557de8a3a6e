package io.aggkit.internal.codec;

import com.fasterxml.jackson.databind.JsonNode;
import io.aggkit.AggkitException;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.value.Values;
import java.io.File;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes state as bytes, without Java serialization. A {@link Decoder} reads it. */
public final class Encoder {
    static final int MAX_DEPTH = 1000;

    private static final int MOST_NESTED_OBJECTS = 200;

    private final @Nullable List<Object> references;
    private byte[] bytes = new byte[64];
    private int size;
    private int depth;
    private int objectsOpen;
    private boolean hasObjects;

    /** Where the objects within the outermost record or bean begin, so that two fields with one list keep it so. */
    private Map<Object, Integer> starts = Map.of();

    public Encoder() {
        this.references = null;
    }

    /** For state that stays in memory: rows and other objects go into the list as they are. */
    public Encoder(List<Object> references) {
        this.references = references;
    }

    /** Makes room for about this many bytes. */
    public Encoder expecting(int more) {
        reserve(more);
        return this;
    }

    public int size() {
        return size;
    }

    /** Whether it holds records or beans, of which only reading shows that they can be built again. */
    public boolean hasObjects() {
        return hasObjects;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    /** Reads back what was written from this size on. */
    public Decoder decoderFrom(int start) {
        return new Decoder(Arrays.copyOfRange(bytes, start, size), references == null ? List.of() : references);
    }

    public void writeBoolean(boolean value) {
        writeLong(value ? 1 : 0);
    }

    public void writeLong(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63);
        while ((rest & ~0x7FL) != 0) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[size++] = (byte) rest;
    }

    /** For a hash, which {@link #writeLong} would make longer. */
    public void writeHash(long value) {
        reserve(Long.BYTES);
        TextColumn.WORDS.set(bytes, size, value);
        size += Long.BYTES;
    }

    public void writeDouble(double value) {
        writeLong(Long.reverseBytes(Double.doubleToRawLongBits(value)));
    }

    public void writeBytes(byte[] value) {
        writeLong(value.length);
        writeRaw(value, 0, value.length);
    }

    /** Writes bytes without their length. */
    public void writeRaw(byte[] value, int from, int length) {
        reserve(length);
        System.arraycopy(value, from, bytes, size, length);
        size += length;
    }

    /** Writes numbers in as few bytes each as their range needs, for temporary files. */
    public void writePacked(long[] values, int count) {
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        for (int place = 0; place < count; place++) {
            least = Math.min(least, values[place]);
            most = Math.max(most, values[place]);
        }
        int width = Long.BYTES - Long.numberOfLeadingZeros(most - least) / Byte.SIZE;
        writeLong(least);
        writeLong(width);
        reserve(count * width + Long.BYTES);
        for (int place = 0; width > 0 && place < count; place++, size += width) {
            TextColumn.WORDS.set(bytes, size, values[place] - least);
        }
    }

    /** For temporary files. */
    public void writeTexts(TextColumn texts) {
        long[] lengths = new long[texts.size()];
        Arrays.setAll(lengths, texts::lengthAt);
        writePacked(lengths, lengths.length);
        reserve(texts.textLength() + TextColumn.PADDING);
        size = texts.copyTo(bytes, size, lengths, 0);
    }

    /** What it has written, until it writes more. */
    public ByteBuffer view() {
        return ByteBuffer.wrap(bytes, 0, size);
    }

    /** Writes the content after its length, so that a reader can skip it. */
    public void writeSkippable(Runnable content) {
        int start = size;
        content.run();
        int length = size - start;
        writeLong(length);
        byte[] head = Arrays.copyOfRange(bytes, start + length, size);
        System.arraycopy(bytes, start, bytes, start + head.length, length);
        System.arraycopy(head, 0, bytes, start, head.length);
    }

    public void writeText(String value) {
        writeBytes(value.getBytes(StandardCharsets.UTF_8));
    }

    /** Writes a count, then each item. {@link Decoder#repeat} reads that. */
    public <T> void writeAll(Collection<T> items, Consumer<T> writeItem) {
        writeLong(items.size());
        items.forEach(writeItem);
    }

    public void writeValues(Collection<?> values) {
        writeLong(values.size());
        for (Object value : values) {
            writeValue(value);
        }
    }

    public void writeValue(@Nullable Object value) {
        if (value == null) {
            tag(Tag.NULL);
        } else if (value instanceof String text && Values.hasLoneSurrogate(text)) {
            tag(Tag.CHARS);
            writeAll(text.chars().asLongStream().boxed().toList(), this::writeLong);
        } else if (value instanceof String text) {
            tag(Tag.TEXT);
            writeText(text);
        } else if (value instanceof Long || value instanceof Integer) {
            tag(value instanceof Long ? Tag.LONG : Tag.INTEGER);
            writeLong(((Number) value).longValue());
        } else if (value instanceof BigDecimal decimal) {
            tag(Tag.DECIMAL);
            writeLong(decimal.scale());
            writeBytes(decimal.unscaledValue().toByteArray());
        } else if (value instanceof Double real) {
            tag(Tag.DOUBLE);
            writeDouble(real);
        } else if (value instanceof Boolean truth) {
            tag(truth ? Tag.TRUE : Tag.FALSE);
        } else if (references != null) {
            tag(Tag.REFERENCE);
            writeLong(references.size());
            references.add(value);
        } else if (objectsOpen > 0 && starts.containsKey(value)) {
            int back = size - starts.getOrDefault(value, 0);
            tag(Tag.SAME);
            writeLong(back);
        } else {
            if (++depth > MAX_DEPTH || objectsOpen > MOST_NESTED_OBJECTS) {
                throw new AggkitException(
                        "A " + value.getClass().getName() + " is nested too deeply to be stored, or holds itself");
            }
            int start = size;
            writeObject(value);
            depth--;
            if (objectsOpen > 0) {
                starts = starts.isEmpty() ? new IdentityHashMap<>() : starts;
                starts.put(value, start);
            } else {
                starts = Map.of();
            }
        }
    }

    private void writeObject(Object value) {
        if (value instanceof byte[] raw) {
            tag(Tag.BYTES);
            writeBytes(raw);
        } else if (value instanceof Map || value instanceof Collection) {
            writeContainer(value);
        } else if (value instanceof Rank rank) {
            tag(Tag.RANK);
            writeLong(rank.kind().ordinal());
            writeValue(rank.meaning());
            writeValue(rank.value());
        } else if (value instanceof JsonNode tree) {
            tag(Tag.TREE_OF_VALUES);
            writeValue(Json.valuesOf(tree));
        } else if (OldDates.isOne(value)) {
            tag(Tag.OLD_DATE);
            OldDates.write(value, this);
        } else if (value instanceof Envelope) {
            throw new AggkitException("A message cannot be stored. Use header('name') in place of a Camel expression");
        } else if (value instanceof Object[] items) {
            tag(Tag.ARRAY);
            writeText(items.getClass().getName());
            writeValues(Arrays.asList(items));
        } else if (value instanceof Enum || StorableTypes.isOfJdk(value.getClass())) {
            writeAsJson(value);
        } else {
            tag(Tag.FIELDS);
            writeText(value.getClass().getName());
            objectsOpen++;
            hasObjects = true;
            ObjectFields.of(value.getClass()).write(value, this);
            objectsOpen--;
        }
    }

    private void writeContainer(Object value) {
        if (value.getClass() != LinkedHashMap.class && value.getClass() != ArrayList.class) {
            Containers.requireOnlyItems(value, objectsOpen > 0);
            int kind = Containers.kindOf(value);
            if (kind >= 0) {
                tag(Tag.CONTAINER);
                writeLong(kind);
            }
        }
        if (value instanceof Map<?, ?> map) {
            tag(Tag.MAP);
            writeAll(map.entrySet(), entry -> {
                writeValue(entry.getKey());
                writeValue(entry.getValue());
            });
        } else {
            tag(value instanceof Set ? Tag.SET : Tag.LIST);
            writeValues((Collection<?>) value);
        }
    }

    /** JSON holds all of such a value, unless it holds another object. */
    private void writeAsJson(Object value) {
        Class<?> type = value instanceof Enum<?> constant
                ? constant.getDeclaringClass()
                : value instanceof TimeZone
                        ? TimeZone.class
                        : value instanceof ZoneId ? ZoneId.class : value.getClass();
        StorableTypes.require(type);
        if (value instanceof AtomicReference<?> holder && holder.get() != null && !(holder.get() instanceof String)) {
            throw StorableTypes.refusal(type, "the class of what it holds would be lost");
        }
        if (value instanceof TimeZone zone && !zone.equals(TimeZone.getTimeZone(zone.getID()))) {
            throw StorableTypes.refusal(value.getClass(), "only a zone that its id stands for can be built again");
        }
        tag(Tag.TYPED);
        writeText(type.getName());
        // Jackson would make the path absolute.
        writeText(Json.write(value instanceof File file ? file.getPath() : value));
    }

    private void tag(Tag tag) {
        writeLong(tag.ordinal());
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length * 2));
        }
    }
}
