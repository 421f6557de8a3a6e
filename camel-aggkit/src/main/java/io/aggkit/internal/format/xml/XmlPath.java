package io.aggkit.internal.format.xml;

import io.aggkit.internal.value.Names;

/** Names the elements that are the rows: from the root on, with dots or slashes between them. Prefixes do not count. */
final class XmlPath {
    final String text;
    private final String wanted;

    XmlPath(String text) {
        this.text = text;
        this.wanted = Names.loose(text).replaceFirst("^/", "").replace('/', '.').replaceAll("[^.:]*:", "");
    }

    /** @param path local names, with dots between them */
    boolean is(String path) {
        return path.equals(text) || Names.loose(path).equals(wanted);
    }

    boolean leadsThrough(String path) {
        return wanted.startsWith(Names.loose(path) + ".");
    }
}
