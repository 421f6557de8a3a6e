package io.aggkit.internal.format.xml;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Values;
import java.io.ByteArrayInputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.xml.stream.XMLStreamConstants;
import org.jspecify.annotations.Nullable;

/** The paths of the elements that were met, to tell which of them could be the rows. */
final class XmlOutline {
    private static final int MOST_PATHS = 1000;
    private static final int MOST_LISTED = 20;

    private final Map<String, Sightings> paths = new LinkedHashMap<>();
    private final Deque<Sightings> open = new ArrayDeque<>();

    private static final class Sightings {
        final String path;
        final int depth;
        long count;
        boolean hasAttributes;
        boolean hasChildren;
        boolean hasText;

        Sightings(String path, int depth) {
            this.path = path;
            this.depth = depth;
        }

        boolean hasColumns() {
            return hasAttributes || hasChildren;
        }
    }

    /**
     * The path of the rows, if the start of a document proves it: the children of the root are all alike.
     *
     * @param isAll whether that is the whole document
     */
    static String rowsIn(byte[] start, boolean isAll, Limits limits) {
        XmlOutline outline = new XmlOutline();
        try {
            XmlCursor cursor = new XmlCursor(new ByteArrayInputStream(start), limits);
            for (int type = cursor.next(); type != XMLStreamConstants.END_DOCUMENT; type = cursor.next()) {
                cursor.beginRecord();
                outline.follow(cursor);
            }
        } catch (AggkitException e) {
            // The start breaks off. If the fault is another one, the scan finds it again.
            if (isAll || outline.paths.isEmpty()) {
                throw e;
            }
        }
        return outline.rows();
    }

    private String rows() {
        Sightings root = paths.values().iterator().next();
        List<Sightings> children = at(2);
        if (!root.hasColumns() && !root.hasText) {
            return root.path + ".*";
        }
        if (children.size() != 1 || (children.get(0).count == 1 && !isLoneRow(children.get(0)))) {
            throw new AggkitException(
                    "The XML does not show which elements are the rows. Set path to one of " + listed());
        }
        return children.get(0).path;
    }

    /** An only child may instead be wrapped around the rows, or be a column of the root. */
    private boolean isLoneRow(Sightings child) {
        return paths.values().stream().allMatch(element -> element.count == 1)
                && (child.hasAttributes || at(3).stream().anyMatch(column -> !column.hasColumns()));
    }

    private List<Sightings> at(int depth) {
        return paths.values().stream().filter(element -> element.depth == depth).toList();
    }

    /** Takes the event at the cursor. Gives the path of the element that it starts, else null. */
    @Nullable
    String follow(XmlCursor cursor) {
        switch (cursor.event.getEventType()) {
            case XMLStreamConstants.START_ELEMENT -> {
                return enter(cursor);
            }
            case XMLStreamConstants.END_ELEMENT -> leave();
            case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA ->
                open.element().hasText |= !cursor.event.isWhiteSpace();
            default -> {}
        }
        return null;
    }

    private String enter(XmlCursor cursor) {
        Sightings parent = open.peek();
        String path = (parent == null ? "" : parent.path + ".") + cursor.event.getLocalName();
        Sightings element = paths.get(path);
        if (element == null) {
            element = new Sightings(path, open.size() + 1);
            if (paths.size() < MOST_PATHS) {
                paths.put(path, element);
            }
        }
        element.count++;
        element.hasAttributes |= cursor.event.getAttributeCount() > 0;
        if (parent != null) {
            parent.hasChildren = true;
        }
        open.push(element);
        return element.path;
    }

    void leave() {
        open.pop();
    }

    int depth() {
        return open.size();
    }

    /** Whether the way to a path ends at an element with nothing in it, as in an export without rows. */
    boolean endsEmpty(XmlPath wanted) {
        return paths.values().stream()
                .filter(element -> wanted.leadsThrough(element.path))
                .reduce((outer, inner) -> inner)
                .filter(element -> !element.hasChildren && !element.hasText)
                .isPresent();
    }

    /** Those that repeat, or have columns. */
    List<String> candidates() {
        return paths.values().stream()
                .filter(element -> element.depth == 1 || element.count > 1 || element.hasColumns())
                .map(element -> element.path)
                .toList();
    }

    String listed() {
        List<String> all = candidates();
        return all.stream().limit(MOST_LISTED).map(Values::quote).collect(Collectors.joining(", "))
                + (all.size() > MOST_LISTED ? ", ..." : "");
    }
}
