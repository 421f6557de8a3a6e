package io.aggkit.internal.format.xml;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Gathers elements into batches. One with nothing but text is that text, and any other a map. */
final class XmlRows {
    private static final String XSI = XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI;

    private final XmlCursor cursor;
    private final XMLStreamReader event;
    private final Projection projection;
    private final Conventions conventions;
    private final Limits limits;
    private XmlName root;
    private final List<@Nullable Object> rows = new ArrayList<>();

    /** The text of the elements that have attributes beside it, by their maps. */
    private final IdentityHashMap<Object, @Nullable Object> texts = new IdentityHashMap<>();

    XmlRows(XmlCursor cursor, Projection projection) {
        this.cursor = cursor;
        this.event = cursor.event;
        this.projection = projection;
        this.conventions = projection.conventions();
        this.limits = conventions.limits();
        this.root = XmlName.ofRow(projection.names());
    }

    int size() {
        return rows.size();
    }

    /** Adds the element that starts at the cursor. */
    void read() {
        rows.add(element(root, true));
    }

    private @Nullable Object element(XmlName name, boolean isRow) {
        XmlMembers members = attributes(name);
        boolean isNil = event.getAttributeCount() > 0 && isNil();
        boolean hasChildren = false;
        XmlText text = null;
        for (int type = cursor.next(); type != XMLStreamConstants.END_ELEMENT; type = cursor.next()) {
            if (type == XMLStreamConstants.START_ELEMENT) {
                hasChildren = true;
                XmlName child = name.child(event.getPrefix(), event.getLocalName(), event.getNamespaceURI());
                members = orNew(members);
                members.add(child, element(child, false));
            } else if (type == XMLStreamConstants.CDATA
                    || (type == XMLStreamConstants.CHARACTERS && (text != null || !event.isWhiteSpace()))) {
                text = text != null ? text : new XmlText();
                requireSize(text.add(event.getText(), type == XMLStreamConstants.CDATA));
            }
        }
        Object value = isNil ? null : conventions.clean(text == null ? "" : text.trimmed());
        if (members == null && !isRow) {
            return value;
        }
        members = orNew(members);
        if (text != null || isNil) {
            members.add(name.text(), value);
        }
        Object map = members.toMap();
        if (name.isRead && !hasChildren && (text != null || isNil)) {
            texts.put(map, value);
        }
        return map;
    }

    /** Null if it has none. */
    private @Nullable XmlMembers attributes(XmlName element) {
        XmlMembers members = null;
        for (int place = 0; place < event.getAttributeCount(); place++) {
            String local = event.getAttributeLocalName(place);
            String namespace = event.getAttributeNamespace(place);
            if (!XSI.equals(namespace) || local.equals("type")) {
                String value = event.getAttributeValue(place);
                requireSize(value.length());
                members = orNew(members);
                members.add(
                        element.attribute(event.getAttributePrefix(place), local, namespace), conventions.clean(value));
            }
        }
        return members;
    }

    private boolean isNil() {
        String nil = event.getAttributeValue(XSI, "nil");
        return "true".equals(nil) || "1".equals(nil);
    }

    private XmlMembers orNew(@Nullable XmlMembers members) {
        return members != null ? members : new XmlMembers(cursor, limits.maxColumns());
    }

    private void requireSize(int characters) {
        if (characters > limits.maxCellSize()) {
            throw cursor.overLimit("has a text longer than", "maxCellSize", limits.maxCellSize());
        }
    }

    /** Gives the rows so far, and begins the next batch. */
    Batch take(Envelope envelope, Origin origin) {
        Batch batch = projection.project(ObjectColumn.of(rows.toArray()), envelope, origin);
        // A column that names an element with text beside its attributes means the text. Whole rows keep both.
        for (int slot = 0; slot < batch.width() && !texts.isEmpty(); slot++) {
            if (projection.inputs().get(slot) instanceof Input.Field) {
                Column read = batch.column(slot);
                batch = batch.withColumn(slot, ObjectColumn.of(read.size(), row -> textOf(read.get(row))));
            }
        }
        rows.clear();
        texts.clear();
        // Names that differ from row to row must not pile up.
        root = XmlName.ofRow(projection.names());
        return batch;
    }

    private @Nullable Object textOf(@Nullable Object value) {
        return value instanceof HashMap<?, ?> && texts.containsKey(value) ? texts.get(value) : value;
    }
}
