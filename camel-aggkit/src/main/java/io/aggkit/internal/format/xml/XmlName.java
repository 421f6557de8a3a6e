package io.aggkit.internal.format.xml;

import io.aggkit.internal.value.Names;
import java.util.HashMap;
import java.util.List;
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

    /** Whether a column in use is this one. */
    final boolean isRead;

    /** What the columns in use name within it. */
    private final List<String> within;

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

    /** @param used the loose names of the columns in use, from its parent on */
    private XmlName(String local, String keyInClash, String full, List<String> used) {
        this.key = used.stream().anyMatch(name -> (name + ".").startsWith(Names.loose(full) + ".")) ? full : local;
        this.keyInClash = keyInClash;
        this.full = full;
        String own = Names.loose(key);
        this.isRead = used.contains(own);
        this.within = local.isEmpty()
                ? used
                : used.stream()
                        .filter(name -> name.startsWith(own + "."))
                        .map(name -> name.substring(own.length() + 1))
                        .toList();
    }

    static XmlName ofRow(List<String> columnsInUse) {
        return new XmlName("", "", "", columnsInUse.stream().map(Names::loose).toList());
    }

    boolean isUsed() {
        return isRead || !within.isEmpty();
    }

    /** Whether a column in use takes it for one element, and would find nothing in a list of them. */
    boolean isReadAsOne() {
        return !isRead && within.stream().anyMatch(name -> !name.matches("c[1-9][0-9]*(?:\\..*)?"));
    }

    XmlName child(@Nullable String prefix, String local, @Nullable String uri) {
        return find(children, prefix, local, uri, name -> new XmlName(local, name, "<" + name + ">", within));
    }

    XmlName attribute(@Nullable String prefix, String local, @Nullable String uri) {
        return find(attributes, prefix, local, uri, name -> new XmlName(local, "@" + name, "@" + name, within));
    }

    XmlName text() {
        text = text != null ? text : new XmlName("value", "#text", "#text", within);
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
