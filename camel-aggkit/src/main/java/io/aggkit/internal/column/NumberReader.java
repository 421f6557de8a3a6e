package io.aggkit.internal.column;

import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.SpelledNumber;
import io.aggkit.internal.value.UnusableValue;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Fills a {@link NumberColumn}. The common spellings take no object; {@link Numbers} reads the rest. */
final class NumberReader {

    private static final int QUICK_DOUBLE_SCALE = 6;
    private static final double QUICK_DOUBLE_FACTOR = 1e6;
    private static final double QUICK_DOUBLE_BOUND = 1e15;

    final NumberColumn column;
    final Conventions conventions;
    private final char declaredMark;
    private @Nullable Boolean readsPointsPlainly;

    NumberReader(int size, Conventions conventions) {
        this.column = new NumberColumn(size);
        this.conventions = conventions;
        this.declaredMark = conventions.decimalMark();
    }

    void read(int row, @Nullable Object value) {
        if (value == null) {
            column.setMissing(row);
        } else if (value instanceof Integer integer) {
            column.set(row, integer, 0);
        } else if (value instanceof Long integer) {
            column.set(row, integer, 0);
        } else if (value instanceof String text) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            read(row, bytes, 0, bytes.length);
        } else if (value instanceof BigDecimal decimal
                && decimal.scale() > 0
                && decimal.scale() <= Numbers.MAX_SCALE
                && decimal.precision()
                        <= Math.min(Numbers.MAX_SCALE, conventions.limits().maxDigits())) {
            column.set(row, decimal);
        } else if (!(value instanceof Double real && readShortDouble(row, real))) {
            readAny(row, value);
        }
    }

    void read(int row, byte[] utf8, int start, int end) {
        if (start + 2 * Long.BYTES > utf8.length || !readShort(row, utf8, start, end - start)) {
            readLong(row, utf8, start, end);
        }
    }

    /** Up to eight digits, and perhaps a mark and up to eight more. */
    private boolean readShort(int row, byte[] utf8, int start, int length) {
        long whole = Digits.at(utf8, start);
        int wholeDigits = Digits.count(whole);
        if (wholeDigits >= length && length > 0) {
            column.set(row, Digits.value(whole, length), 0);
            return true;
        }
        int decimals = length - wholeDigits - 1;
        if (wholeDigits == 0
                || wholeDigits == Long.BYTES
                || !isDecimalMark(utf8[start + wholeDigits], wholeDigits, decimals)) {
            return false;
        }
        long fraction = Digits.at(utf8, start + wholeDigits + 1);
        if (Digits.count(fraction) < decimals) {
            return false;
        }
        column.set(
                row,
                Digits.value(whole, wholeDigits) * Numbers.powerOfTen(decimals) + Digits.value(fraction, decimals),
                decimals);
        noteMark(row, utf8[start + wholeDigits] == ',');
        return true;
    }

    private void readLong(int row, byte[] utf8, int start, int end) {
        boolean negative = start < end && utf8[start] == '-';
        int first = negative ? start + 1 : start;
        long digits = 0;
        int mark = -1;
        int at = first;
        for (; at < end; at++) {
            int digit = utf8[at] - '0';
            if (digit >= 0 && digit <= 9) {
                digits = digits * 10 + digit;
            } else if (mark < 0 && isDecimalMark(utf8[at], at - first, end - at - 1)) {
                mark = at;
            } else {
                break;
            }
        }
        if (at < end || end == first || end - first > Numbers.MAX_SCALE) {
            readAny(row, new String(utf8, start, end - start, StandardCharsets.UTF_8));
            return;
        }
        column.set(row, negative ? -digits : digits, mark < 0 ? 0 : end - mark - 1);
        if (mark >= 0) {
            noteMark(row, utf8[mark] == ',');
        }
    }

    void copy(int start, NumberColumn part) {
        column.copyAll(start, part, 0, part.size());
        part.currencies.forEach((unit, row) -> noteCurrency(start + row, unit));
        if (part.hasWords()) {
            word(start + part.firstWord);
        }
        if (part.firstWithPoint >= 0) {
            noteMark(start + part.firstWithPoint, false);
        }
        if (part.firstWithComma >= 0) {
            noteMark(start + part.firstWithComma, true);
        }
    }

    private boolean isDecimalMark(byte c, int wholeDigits, int decimals) {
        if (decimals == 0 || declaredMark != Conventions.UNDECLARED) {
            return decimals > 0 && c == declaredMark;
        }
        boolean mayBeThousands = decimals == SpelledNumber.GROUP_DIGITS && wholeDigits <= SpelledNumber.GROUP_DIGITS;
        return mayBeThousands ? (c == '.' && readsPointsPlainly()) : (c == '.' || c == ',');
    }

    private boolean readsPointsPlainly() {
        if (readsPointsPlainly == null) {
            readsPointsPlainly = conventions.opening().readsPointsPlainly(conventions.column());
        }
        return readsPointsPlainly;
    }

    /** A decimal of at most 15 digits that rounds to this double is its shortest spelling. */
    private boolean readShortDouble(int row, double value) {
        double scaled = Math.rint(value * QUICK_DOUBLE_FACTOR);
        if (!(Math.abs(scaled) < QUICK_DOUBLE_BOUND) || scaled / QUICK_DOUBLE_FACTOR != value) {
            return false;
        }
        long digits = (long) scaled;
        int scale = QUICK_DOUBLE_SCALE;
        while (scale > 1 && digits % 10 == 0) {
            digits /= 10;
            scale--;
        }
        column.set(row, digits, scale);
        return true;
    }

    private void readAny(int row, Object value) {
        if (value instanceof String text && Conventions.isBlank(text)) {
            column.setMissing(row);
            return;
        }
        BigDecimal number;
        try {
            if (value instanceof CharSequence text) {
                readSpelled(row, SpelledNumber.parse(text.toString(), conventions));
                return;
            }
            number = Numbers.of(value, conventions);
        } catch (UnusableValue e) {
            // The row may never be used; whoever uses it asks Numbers.of for the reason.
            number = null;
        }
        if (number == null) {
            word(row);
        } else if (value instanceof BigDecimal && number.scale() <= 0) {
            column.setBig(row, number.setScale(0));
        } else {
            column.set(row, number);
        }
    }

    private void readSpelled(int row, @Nullable SpelledNumber number) {
        if (number == null || number.isPercentage()) {
            word(row);
            return;
        }
        column.set(row, number.value());
        if (number.mark() != Conventions.UNDECLARED) {
            noteMark(row, number.mark() == ',');
        }
        if (!number.unit().isEmpty()) {
            noteCurrency(row, number.unit());
        }
    }

    private void noteCurrency(int row, String unit) {
        column.currencies = column.currencies.isEmpty() ? new LinkedHashMap<>() : column.currencies;
        column.currencies.putIfAbsent(unit, row);
    }

    private void word(int row) {
        column.scales[row] = NumberColumn.WORD;
        if (column.firstWord < 0) {
            column.firstWord = row;
        }
    }

    private void noteMark(int row, boolean comma) {
        if (comma && column.firstWithComma < 0) {
            column.firstWithComma = row;
        } else if (!comma && column.firstWithPoint < 0) {
            column.firstWithPoint = row;
        }
    }
}
