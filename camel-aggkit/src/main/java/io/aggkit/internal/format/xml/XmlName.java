package io.aggkit.internal.format.xml;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An attribute, an element or its text, at one place within the rows; and what the definition reads of it. */
final class XmlName {
    /** Its column: the local name, unless the definition spells it in full. */
    final String key;

    /** Its column beside another of the same local name: {@code @id}, {@code g:id} or {@code #text}. */
    final String keyInClash;

    /** What means this one alone: {@code @id}, {@code <g:id>} or {@code #text}. */
    final String full;

    final XmlUse use;

    private final Map<String, XmlName> children = new HashMap<>();
    private final Map<String, XmlName> attributes = new HashMap<>();
    private @Nullable XmlName text;
    private String namespace = "";

    /** The one of the same local name in another namespace. */
    private @Nullable XmlName namesake;

    /** The element that had it last, and at which place. */
    @Nullable
    XmlMembers owner;

    int place;

    private XmlName(String key, String keyInClash, String full, XmlUse use) {
        this.key = key;
        this.keyInClash = keyInClash;
        this.full = full;
        this.use = use;
    }

    static XmlName ofRow(XmlUse use) {
        return new XmlName("", "", "", use);
    }

    private XmlName member(String local, String inClash, String inFull) {
        String column = use.within(inFull).isUsed() ? inFull : local;
        return new XmlName(column, inClash, inFull, use.within(column));
    }

    XmlName child(@Nullable String prefix, String local, @Nullable String uri) {
        return find(children, prefix, local, uri, name -> member(local, name, "<" + name + ">"));
    }

    XmlName attribute(@Nullable String prefix, String local, @Nullable String uri) {
        return find(attributes, prefix, local, uri, name -> member(local, "@" + name, "@" + name));
    }

    XmlName text() {
        text = text != null ? text : member("value", "#text", "#text");
        return text;
    }

    private static XmlName find(
            Map<String, XmlName> known,
            @Nullable String prefix,
            String local,
            @Nullable String uri,
            Function<String, XmlName> ofQualifiedName) {
        String wanted = Objects.requireNonNullElse(uri, "");
        XmlName first = known.get(local);
        for (XmlName name = first; name != null; name = name.namesake) {
            if (name.namespace.equals(wanted)) {
                return name;
            }
        }
        XmlName added = ofQualifiedName.apply(prefix == null || prefix.isEmpty() ? local : prefix + ":" + local);
        added.namespace = wanted;
        added.namesake = first;
        known.put(local, added);
        return added;
    }
}
