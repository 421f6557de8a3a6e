package io.aggkit.internal.format.xlsx;

import io.aggkit.internal.value.Values;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A workbook spells a character that XML cannot hold as {@code _x001B_}. fastexcel drops the one and keeps the other. */
final class CellText {
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
    private static final Pattern ESCAPE_START = Pattern.compile("_x\\p{XDigit}{4}");
    private static final int FIRST_NON_CHARACTER = 0xFFFE;

    private CellText() {}

    static String unescaped(String stored) {
        return !stored.contains("_x")
                ? stored
                : ESCAPE.matcher(stored)
                        .replaceAll(escape ->
                                Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
    }

    static String escaped(String text) {
        if (isPlain(text)) {
            return text;
        }
        StringBuilder stored = new StringBuilder();
        ESCAPE_START.matcher(text).replaceAll("_x005F$0").codePoints().forEach(point -> {
            if (fitsXml(point)) {
                stored.appendCodePoint(point);
            } else {
                stored.append("_x")
                        .append(HexFormat.of().withUpperCase().toHexDigits((char) point))
                        .append('_');
            }
        });
        return stored.toString();
    }

    private static boolean isPlain(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < ' ' || text.charAt(at) >= Character.MIN_SURROGATE) {
                return false;
            }
        }
        return !text.contains("_x");
    }

    private static boolean fitsXml(int point) {
        return point < ' '
                ? point == '\t' || point == '\n' || point == '\r'
                : !Values.isSurrogate(point) && (point < FIRST_NON_CHARACTER || point > Character.MAX_VALUE);
    }
}
