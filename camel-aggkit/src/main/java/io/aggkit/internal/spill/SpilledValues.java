package io.aggkit.internal.spill;

import com.fasterxml.jackson.databind.JsonNode;
import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.column.Row;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.column.Sizes;
import io.aggkit.internal.column.WatchedList;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.value.Numbers;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The form of single values in a temporary file. What would not come back equal stays in the heap, and is referred to. */
final class SpilledValues {
    private enum Form {
        PLAIN,
        DECIMAL,
        DATE,
        TIMESTAMP,
        MOMENT,
        RANK,
        ROW,
        LIST,
        COPY,
        REFERENCE
    }

    private static final Form[] FORMS = Form.values();
    private static final int DEEPEST = 100;

    /** A list of more blocks than this is written apart, and read as it is looked at. */
    private static final int BLOCKS_OF_LARGE_LIST = 16;

    private SpilledValues() {}

    static final class Writer {
        final Encoder out = new Encoder();
        final List<Object> references = new ArrayList<>(2);

        private final Workspace space;
        private final Map<Object, Integer> shared = new HashMap<>();
        private @Nullable Schema lastSchema;
        private int depth;

        Writer(Workspace space) {
            this.space = space;
        }

        /** For what many values share. */
        void refer(Object value) {
            int place = shared.computeIfAbsent(value, first -> references.size());
            if (place == references.size()) {
                references.add(value);
            }
            out.writeLong(place);
        }

        private void begin(Form form) {
            out.writeLong(form.ordinal());
        }

        void write(@Nullable Object value) {
            if (value instanceof BigDecimal decimal && decimal.precision() <= Numbers.MAX_SCALE) {
                begin(Form.DECIMAL);
                out.writeLong(decimal.scaleByPowerOfTen(decimal.scale()).longValue());
                out.writeLong(decimal.scale());
            } else if (value == null
                    || value instanceof String
                    || value instanceof Long
                    || value instanceof Integer
                    || value instanceof Double
                    || value instanceof Boolean
                    || value instanceof BigDecimal) {
                begin(Form.PLAIN);
                out.writeValue(value);
            } else if (value instanceof LocalDate day) {
                begin(Form.DATE);
                out.writeLong(day.toEpochDay());
            } else if (value instanceof LocalDateTime time) {
                writeMoment(Form.TIMESTAMP, time.toInstant(ZoneOffset.UTC));
            } else if (value instanceof Instant moment) {
                writeMoment(Form.MOMENT, moment);
            } else {
                depth++;
                if (depth > DEEPEST || !(writeNested(value) || writeCopy(value))) {
                    writeReference(value);
                }
                depth--;
            }
        }

        @SuppressWarnings("JavaInstantGetSecondsGetNano")
        private void writeMoment(Form form, Instant moment) {
            begin(form);
            out.writeLong(moment.getEpochSecond());
            out.writeLong(moment.getNano());
        }

        private void writeReference(Object value) {
            begin(Form.REFERENCE);
            out.writeLong(references.size());
            references.add(value);
        }

        private boolean writeNested(Object value) {
            if (value instanceof Rank rank) {
                begin(Form.RANK);
                refer(rank.kind());
                write(rank.meaning());
                write(rank.value());
                return true;
            }
            if (value.getClass() == ArrayList.class || value instanceof WatchedList) {
                writeList((List<?>) value);
                return true;
            }
            Schema schema = value instanceof Map<?, ?> row ? schemaOf(row) : null;
            if (schema != null) {
                begin(Form.ROW);
                refer(schema);
                ((Map<?, ?>) value).values().forEach(this::write);
            }
            return schema != null;
        }

        private void writeList(List<?> items) {
            if (items.size() > space.grain() / BLOCKS_OF_LARGE_LIST
                    && Sizes.of(items) > (long) BLOCKS_OF_LARGE_LIST * space.blockBytes()) {
                writeReference(StoredColumn.listOf(
                        List.<Column>of(ObjectColumn.of(items.toArray())).iterator(), space));
            } else {
                begin(Form.LIST);
                out.writeAll(items, this::write);
            }
        }

        /** Null for a map that is more than named values, or that its user still has. */
        private @Nullable Schema schemaOf(Map<?, ?> row) {
            if (row instanceof Row own && own.schema() != null) {
                return own.schema();
            }
            boolean isPlain = row instanceof Row
                    || (row.getClass().getModule() == Map.class.getModule() && !(row instanceof SortedMap));
            if (!isPlain || space.rowsAreInHeap() || !row.keySet().stream().allMatch(String.class::isInstance)) {
                return null;
            }
            List<String> names = row.keySet().stream().map(String.class::cast).toList();
            lastSchema = lastSchema != null && lastSchema.names().equals(names) ? lastSchema : new Schema(names);
            return lastSchema;
        }

        private boolean writeCopy(Object value) {
            boolean isValue = value instanceof Temporal
                    || value instanceof java.util.Date
                    || value instanceof Number
                    || value instanceof UUID
                    || value instanceof byte[]
                    || value instanceof JsonNode
                    || (value instanceof Record && !(value instanceof Envelope));
            if (!isValue || space.rowsAreInHeap()) {
                return false;
            }
            Encoder copy = new Encoder();
            try {
                copy.writeValue(value);
                if (!Objects.deepEquals(value, copy.decoderFrom(0).readValue())) {
                    return false;
                }
            } catch (AggkitException e) {
                return false;
            }
            begin(Form.COPY);
            out.writeBytes(copy.toBytes());
            return true;
        }
    }

    static final class Reader {
        final Decoder in;
        private final List<Object> references;

        Reader(byte[] bytes, List<Object> references) {
            this.in = new Decoder(bytes);
            this.references = references;
        }

        <T> T referred(Class<T> type) {
            return type.cast(references.get((int) in.readLong()));
        }

        @Nullable
        Object read() {
            return switch (FORMS[in.readBelow(FORMS.length)]) {
                case PLAIN -> in.readValue();
                case DECIMAL -> BigDecimal.valueOf(in.readLong(), (int) in.readLong());
                case DATE -> LocalDate.ofEpochDay(in.readLong());
                case TIMESTAMP -> LocalDateTime.ofEpochSecond(in.readLong(), (int) in.readLong(), ZoneOffset.UTC);
                case MOMENT -> Instant.ofEpochSecond(in.readLong(), in.readLong());
                case RANK ->
                    new Rank(referred(Rank.Kind.class), Objects.requireNonNull(read()), Objects.requireNonNull(read()));
                case ROW -> {
                    Schema schema = referred(Schema.class);
                    @Nullable Object[] cells = new Object[schema.names().size()];
                    for (int place = 0; place < cells.length; place++) {
                        cells[place] = read();
                    }
                    yield new Row(schema, cells);
                }
                case LIST -> {
                    List<@Nullable Object> items = new ArrayList<>();
                    in.repeat(() -> items.add(read()));
                    yield items;
                }
                case COPY -> new Decoder(in.readBytes()).readValue();
                case REFERENCE -> referred(Object.class);
            };
        }
    }
}
