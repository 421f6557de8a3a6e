package io.aggkit.value;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes state as bytes, without Java serialization. A {@link Decoder} reads it. */
public final class Encoder {
    static final int MAX_DEPTH = 1000;

    private final @Nullable List<Object> references;
    private byte[] bytes = new byte[64];
    private int size;
    private int depth;

    public Encoder() {
        this.references = null;
    }

    /** For state that stays in memory: rows and other objects go into the list as they are. */
    public Encoder(List<Object> references) {
        this.references = references;
    }

    public int size() {
        return size;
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

    public void writeDouble(double value) {
        writeLong(Long.reverseBytes(Double.doubleToRawLongBits(value)));
    }

    public void writeBytes(byte[] value) {
        writeLong(value.length);
        reserve(value.length);
        System.arraycopy(value, 0, bytes, size, value.length);
        size += value.length;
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
        } else {
            if (++depth > MAX_DEPTH) {
                throw new AggkitException("A value is nested too deeply to be stored, or holds itself");
            }
            writeObject(value);
            depth--;
        }
    }

    private void writeObject(Object value) {
        if (value instanceof byte[] raw) {
            tag(Tag.BYTES);
            writeBytes(raw);
        } else if (value instanceof Collection<?> items) {
            tag(items instanceof Set ? Tag.SET : Tag.LIST);
            writeValues(items);
        } else if (value instanceof Map<?, ?> map) {
            tag(Tag.MAP);
            writeAll(map.entrySet(), entry -> {
                writeValue(entry.getKey());
                writeValue(entry.getValue());
            });
        } else if (value instanceof Rank rank) {
            tag(Tag.RANK);
            writeLong(rank.kind().ordinal());
            writeValue(rank.meaning());
            writeValue(rank.value());
        } else if (value instanceof JsonNode) {
            tag(Tag.TREE);
            writeText(Json.write(value));
        } else if (value instanceof java.util.Date && Dates.temporal(value) != null) {
            tag(Tag.LEGACY_TIME);
            writeValue(Dates.temporal(value));
        } else if (value instanceof Envelope) {
            throw new AggkitException("A message cannot be stored. Use header('name') in place of a Camel expression");
        } else {
            tag(Tag.TYPED);
            writeText((value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass()).getName());
            writeText(Json.write(value));
        }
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
