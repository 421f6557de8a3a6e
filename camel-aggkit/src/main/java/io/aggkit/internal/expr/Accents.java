package io.aggkit.internal.expr;

import java.text.Normalizer;
import java.util.regex.Pattern;

/** Takes the combining marks off letters. Those without one, such as ø and ß, stay. */
final class Accents {
    private static final Pattern MARKS = Pattern.compile("\\p{M}+");
    /** Each letter before the first mark, without its accents. Looking one up is much quicker than normalizing. */
    private static final char[] LATIN = new char[0x300];

    static {
        for (char letter = 0; letter < LATIN.length; letter++) {
            LATIN[letter] = normalized(String.valueOf(letter)).charAt(0);
        }
    }

    private Accents() {}

    static String strip(String text) {
        char[] changed = null;
        for (int at = 0; at < text.length(); at++) {
            char letter = text.charAt(at);
            if (letter >= LATIN.length) {
                return normalized(text);
            }
            if (LATIN[letter] != letter) {
                changed = changed == null ? text.toCharArray() : changed;
                changed[at] = LATIN[letter];
            }
        }
        return changed == null ? text : new String(changed);
    }

    private static String normalized(String text) {
        String bare =
                MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).replaceAll("");
        return Normalizer.normalize(bare, Normalizer.Form.NFC);
    }
}
