package io.aggkit.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Markers;
import io.aggkit.internal.value.Numbers;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a batch's fields, one after another. Plain texts and numbers take no object. */
final class JsonCells {
    private static final byte TEXT = -2;
    private static final byte OBJECT = -3;

    private final Conventions conventions;
    private final NestedValues nested;
    private final @Nullable Markers markers;
    private final List<Object> objects = new ArrayList<>();
    /** A number's scale, or what else the cell is. */
    private byte[] kinds = new byte[16];
    /** A number's digits, a text's place in {@link #utf8}, or an object's in {@link #objects}. */
    private long[] contents = new long[16];

    private byte[] utf8 = new byte[64];
    private int usedBytes;
    private int size;

    JsonCells(Conventions conventions) {
        this.conventions = conventions;
        this.markers = conventions.missing().isEmpty() ? null : new Markers(conventions);
        this.nested = new NestedValues(conventions.limits());
    }

    int size() {
        return size;
    }

    void truncate(int cells) {
        size = cells;
    }

    /** Adds the value that starts at the parser's current token. */
    void read(JsonParser parser, JsonToken token, String name) throws IOException {
        boolean plain = token == JsonToken.VALUE_STRING
                ? addText(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength())
                : token.isNumeric()
                        && addNumber(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
        if (!plain) {
            Object value = conventions.clean(nested.read(parser, name));
            add(value == null ? NumberColumn.MISSING : OBJECT, objects.size());
            if (value != null) {
                objects.add(value);
            }
        }
    }

    private boolean addText(char[] chars, int offset, int length) {
        if (length == 0
                || chars[offset] <= ' '
                || length > conventions.limits().maxCellSize()
                || (markers != null && markers.mayBe(chars[offset], chars[offset + length - 1], length))) {
            return false;
        }
        if (usedBytes + length + 2 * TextColumn.PADDING > utf8.length) {
            utf8 = Arrays.copyOf(utf8, 2 * (usedBytes + length + TextColumn.PADDING));
        }
        int all = 0;
        for (int i = 0; i < length; i++) {
            all |= chars[offset + i];
            utf8[usedBytes + i] = (byte) chars[offset + i];
        }
        if (all >= 0x80) {
            return false;
        }
        add(TEXT, TextColumn.cell(usedBytes, length));
        usedBytes += length;
        return true;
    }

    /** The parser has checked the spelling already. */
    private boolean addNumber(char[] chars, int offset, int length) {
        boolean negative = chars[offset] == '-';
        long digits = 0;
        int scale = 0;
        for (int i = negative ? 1 : 0; i < length; i++) {
            char c = chars[offset + i];
            if (c > '9' || i >= Numbers.MAX_SCALE) {
                return false;
            }
            if (c == '.') {
                scale = length - i - 1;
            } else {
                digits = digits * 10 + (c - '0');
            }
        }
        add((byte) scale, negative ? -digits : digits);
        return true;
    }

    private void add(byte kind, long content) {
        if (size == kinds.length) {
            kinds = Arrays.copyOf(kinds, size * 4);
            contents = Arrays.copyOf(contents, size * 4);
        }
        kinds[size] = kind;
        contents[size++] = content;
    }

    @Nullable
    Object get(int cell) {
        return switch (kinds[cell]) {
            case NumberColumn.MISSING -> null;
            case OBJECT -> objects.get((int) contents[cell]);
            case TEXT -> new TextColumn(utf8, contents, cell, 1, 1).get(0);
            case 0 -> contents[cell];
            default -> BigDecimal.valueOf(contents[cell], kinds[cell]);
        };
    }

    /** @param cells for each row its cell, or -1 */
    Column column(int[] cells) {
        boolean texts = true;
        boolean numbers = true;
        for (int cell : cells) {
            byte kind = cell < 0 ? NumberColumn.MISSING : kinds[cell];
            texts &= kind == TEXT || kind == NumberColumn.MISSING;
            numbers &= kind >= NumberColumn.MISSING;
        }
        if (texts) {
            long[] places = new long[cells.length];
            for (int row = 0; row < cells.length; row++) {
                places[row] = cells[row] >= 0 && kinds[cells[row]] == TEXT ? contents[cells[row]] : TextColumn.MISSING;
            }
            return new TextColumn(utf8, places, 0, 1, cells.length);
        }
        if (numbers) {
            NumberColumn column = new NumberColumn(cells.length);
            for (int row = 0; row < cells.length; row++) {
                int cell = cells[row];
                column.set(row, cell < 0 ? 0 : contents[cell], cell < 0 ? NumberColumn.MISSING : kinds[cell]);
            }
            return column;
        }
        return ObjectColumn.of(cells.length, row -> cells[row] < 0 ? null : get(cells[row]));
    }
}
