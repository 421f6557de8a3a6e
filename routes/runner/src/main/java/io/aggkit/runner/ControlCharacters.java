package io.aggkit.runner;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes visible the characters that would steer a terminal or reorder its text. */
final class ControlCharacters {
    private static final Pattern CONTROL =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

    private ControlCharacters() {}

    static String escape(String text) {
        return CONTROL.matcher(text).replaceAll(match -> Matcher.quoteReplacement(spell(text.charAt(match.start()))));
    }

    static String escapeWithinLines(String text) {
        return text.lines().map(ControlCharacters::escape).collect(Collectors.joining("\n"));
    }

    private static String spell(char control) {
        return switch (control) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> String.format("\\u%04x", (int) control);
        };
    }
}
