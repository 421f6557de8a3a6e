package io.aggkit.internal.key;

import com.fasterxml.jackson.databind.JsonNode;
import io.aggkit.internal.column.CellSink;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Spells values so that those which are one key are spelled alike. A subclass lays the spelling out. */
public abstract class KeySpelling implements CellSink {
    /** Set when a text was written in another spelling than it came in. */
    boolean respelled;

    boolean hasLocalTime;
    private final Conventions conventions;
    private final boolean byInstant;
    private int depth;

    protected enum Mark {
        MISSING,
        LIST,
        MAP,
        END
    }

    /** @param byInstant whether a timestamp without an offset is its instant. In format 1 it was its plain spelling. */
    protected KeySpelling(Conventions conventions, boolean byInstant) {
        this.byInstant = byInstant;
        this.conventions = conventions;
    }

    protected abstract void mark(Mark mark);

    protected abstract void utf8(byte[] text);

    @Override
    public void integer(long value) {
        text(Long.toString(value));
    }

    protected void text(String text) {
        String composed = Values.hasLoneSurrogate(text) ? spellSurrogates(text) : Values.composed(text);
        respelled |= !composed.equals(text);
        utf8(composed.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public final void value(@Nullable Object value) {
        if (value == null) {
            mark(Mark.MISSING);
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

    private static String spellSurrogates(String text) {
        return text.codePoints()
                .mapToObj(letter -> Values.isSurrogate(letter) ? "\uffff" + letter : Character.toString(letter))
                .collect(Collectors.joining());
    }

    /** Rows are equal whatever their type, the order of their columns, and how they lack a value. */
    private void nested(Object value) {
        if (++depth > conventions.limits().maxNesting()) {
            throw Limits.exceeded(
                    "The nesting of a key", "maxNesting", conventions.limits().maxNesting());
        }
        Shape shape = Shape.of(value);
        if (shape.isList()) {
            mark(Mark.LIST);
            shape.forEach(value, (name, item) -> value(conventions.clean(item)));
        } else {
            mark(Mark.MAP);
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
        mark(Mark.END);
        depth--;
    }
}
