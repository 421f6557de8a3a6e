package io.aggkit.internal.expr;

import io.aggkit.internal.value.UnusableValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A format of {@code strftime} and {@code strptime}, cut into its parts.
 *
 * @param end the text behind the last part
 */
record TimeFormat(List<Part> parts, String end) {
    private static final Map<Character, String> SHORT_FORMS =
            Map.of('c', "%Y-%m-%d %H:%M:%S", 'x', "%Y-%m-%d", 'X', "%H:%M:%S", 'T', "%H:%M:%S", 'h', "%b");
    private static final String MAY_BE_UNPADDED = "dmyHIMSj";

    /** @param before the text between it and the part before */
    record Part(String before, Specifier specifier, boolean padded) {}

    /** @throws UnusableValue if it is no format */
    static TimeFormat of(String written) {
        if (written.isEmpty()) {
            throw new UnusableValue("is an empty format. Write one like '%d.%m.%Y'");
        }
        List<Part> parts = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        read(written, parts, text);
        return new TimeFormat(parts, text.toString());
    }

    private static void read(String written, List<Part> parts, StringBuilder text) {
        int at = 0;
        for (int sign = written.indexOf('%'); sign >= 0; sign = written.indexOf('%', at)) {
            text.append(written, at, sign);
            boolean padded = !written.startsWith("-", sign + 1);
            at = Math.min(written.length(), sign + (padded ? 2 : 3));
            char letter = at > sign + 1 ? written.charAt(at - 1) : ' ';
            Specifier specifier = padded || MAY_BE_UNPADDED.indexOf(letter) >= 0 ? Specifier.of(letter) : null;
            String meant = padded ? SHORT_FORMS.get(letter) : null;
            if (specifier != null) {
                parts.add(new Part(text.toString(), specifier, padded));
                text.setLength(0);
            } else if (padded && letter == '%') {
                text.append(letter);
            } else if (meant != null) {
                read(meant, parts, text);
            } else {
                throw new UnusableValue("is not a format: there is no specifier " + written.substring(sign, at)
                        + ". Write it like '%d.%m.%Y %H:%M:%S', with %% for a percent sign");
            }
        }
        text.append(written, at, written.length());
    }

    boolean has(Specifier specifier) {
        return parts.stream().anyMatch(part -> part.specifier == specifier);
    }
}
