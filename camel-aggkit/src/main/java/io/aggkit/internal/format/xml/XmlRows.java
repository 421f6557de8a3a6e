package io.aggkit.internal.format.xml;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.object.TextWithAttributes;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Limits;
import java.util.ArrayList;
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

    XmlRows(XmlCursor cursor, XmlUse use, Projection projection) {
        this.cursor = cursor;
        this.event = cursor.event;
        this.projection = projection;
        this.conventions = projection.conventions();
        this.limits = conventions.limits();
        this.root = XmlName.ofRow(use);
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
        if (text == null && !isNil) {
            return members.toMap();
        }
        members.add(name.text(), value);
        return isRow || hasChildren ? members.toMap() : new TextWithAttributes(value, members.toMap());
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
        batch.findings().hidesLists = true;
        rows.clear();
        // Names that differ from row to row must not pile up.
        root = XmlName.ofRow(root.use);
        return batch;
    }
}
