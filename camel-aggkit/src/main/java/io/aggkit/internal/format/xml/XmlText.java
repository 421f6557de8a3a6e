package io.aggkit.internal.format.xml;

import io.aggkit.internal.value.Conventions;

/** The text of an element, which the parser gives in pieces. The spaces around it count only within CDATA. */
final class XmlText {
    private final StringBuilder all = new StringBuilder();
    private int cdataStart = -1;
    private int cdataEnd;

    /** Gives the length so far. */
    int add(String piece, boolean isCdata) {
        cdataStart = isCdata && cdataStart < 0 ? all.length() : cdataStart;
        all.append(piece);
        cdataEnd = isCdata ? all.length() : cdataEnd;
        return all.length();
    }

    String trimmed() {
        return cdataStart < 0
                ? Conventions.trim(all.toString())
                : all.substring(0, cdataStart).stripLeading()
                        + all.substring(cdataStart, cdataEnd)
                        + all.substring(cdataEnd).stripTrailing();
    }
}
