package io.aggkit.internal.format.xml;

import io.aggkit.AggkitException;
import java.nio.charset.StandardCharsets;

/**
 * Keeps a DOCTYPE from the parser. Having seen one that it may not read, the JDK's drops unknown entities from attributes
 * in silence, and stumbles over a bracket in quotes.
 */
final class XmlDoctype {
    private XmlDoctype() {}

    /** Overwrites it with spaces, and keeps its lines. */
    static void blankOut(byte[] start) {
        String text = new String(start, StandardCharsets.ISO_8859_1);
        int from = text.indexOf('<');
        while (from >= 0 && (text.startsWith("<?", from) || text.startsWith("<!--", from))) {
            from = text.indexOf('<', after(text, from));
        }
        int end = text.startsWith("<!DOCTYPE", from) ? endOf(text, from) : from;
        for (int at = from; at < end; at++) {
            start[at] = start[at] == '\n' || start[at] == '\r' ? start[at] : (byte) ' ';
        }
    }

    private static int endOf(String text, int from) {
        int open = 0;
        for (int at = from; at < text.length(); at = after(text, at)) {
            if (text.charAt(at) == '<' && after(text, at) == at + 1) {
                open++;
            } else if (text.charAt(at) == '>' && --open == 0) {
                return at + 1;
            }
        }
        throw tooLong();
    }

    /** The place after the comment, the instruction, the quoted text or else the character at this one. */
    private static int after(String text, int at) {
        char first = text.charAt(at);
        String end = text.startsWith("<!--", at)
                ? "-->"
                : text.startsWith("<?", at) ? "?>" : first == '"' || first == '\'' ? String.valueOf(first) : "";
        int found = text.indexOf(end, at + 1);
        return found < 0 ? text.length() : found + end.length();
    }

    static AggkitException tooLong() {
        return new AggkitException(
                "The XML has a DOCTYPE that does not end near the start of the document. No DTD is read, so take it out");
    }
}
