package io.aggkit.internal.value;

import io.aggkit.internal.object.Json;
import io.aggkit.internal.object.Shape;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What single values mean as text and as truth. */
public final class Values {
    private static final int MOST_QUOTED = 80;
    private static final char FIRST_COMBINING_MARK = '\u0300';

    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private Values() {}

    /** The plain spelling of a value: no exponents, ISO dates, JSON for what is nested. */
    public static String text(Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof Number number) {
            BigDecimal decimal = value instanceof Long || value instanceof Integer ? null : Numbers.decimal(number);
            return decimal == null ? value.toString() : Numbers.plain(decimal);
        }
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        Temporal time = Dates.temporal(value);
        if (time != null) {
            return Dates.text(time);
        }
        return Shape.of(value).isSingleValue() ? value.toString() : Json.write(value);
    }

    /** A value as messages show it: quoted, short, and on one line. */
    public static String quote(@Nullable Object value) {
        if (value == null) {
            return "null";
        }
        String text = text(value);
        String shown = text.length() > MOST_QUOTED ? text.substring(0, MOST_QUOTED) + "..." : text;
        return "'" + CONTROL.matcher(shown).replaceAll("?") + "'";
    }

    /** Reads a truth value as SQL casts do. */
    public static boolean truth(Object value) {
        if (value instanceof Boolean truth) {
            return truth;
        }
        if (value instanceof Number number) {
            return number.doubleValue() != 0;
        }
        return switch (text(value).strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw new UnusableValue("is neither true nor false. Compare it, or name it in missing");
        };
    }

    /** Text with its accents composed, so that both spellings of one letter are equal. */
    public static String composed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= FIRST_COMBINING_MARK) {
                return Normalizer.normalize(text, Normalizer.Form.NFC);
            }
        }
        return text;
    }

    /** The text that the bytes are in UTF-8, or the bytes if they are none. */
    public static Object textOrBytes(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(StandardCharsets.UTF_8), bytes) ? text : bytes;
    }

    /** Whether the text holds half a letter, as one that was cut may. UTF-8 cannot spell that. */
    public static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return text.codePoints().anyMatch(Values::isSurrogate);
            }
        }
        return false;
    }

    public static boolean isSurrogate(int codePoint) {
        return Character.getType(codePoint) == Character.SURROGATE;
    }
}
