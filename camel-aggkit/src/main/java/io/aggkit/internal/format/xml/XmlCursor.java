package io.aggkit.internal.format.xml;

import io.aggkit.AggkitException;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.value.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.ProxyInputStream;

/** Steps through a document within the limits. No DTD is read, so no entity can be declared. */
final class XmlCursor {
    /** The parser reads ahead by its buffers, which must not count against a record. */
    private static final int READ_AHEAD = 32 << 10;

    /** Their defaults differ among JDKs, and count each escaped ampersand. Our own limits stand in for them. */
    private static final List<String> JDK_LIMITS =
            List.of("jdk.xml.totalEntitySizeLimit", "jdk.xml.maxGeneralEntitySizeLimit", "jdk.xml.maxElementDepth");

    private static final String TOO_MANY_ATTRIBUTES = "JAXP00010002";

    /** For what the current event holds. */
    final XMLStreamReader event;

    private final Limits limits;
    private int depth;
    private long bytes;
    private long recordStart;
    private long recordLine = 1;

    /** @param utf8 whatever its declaration says */
    XmlCursor(InputStream utf8, Limits limits) {
        this.limits = limits;
        // The JDK's own, whichever parser the classpath offers.
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        factory.setProperty("http://java.sun.com/xml/stream/properties/report-cdata-event", true);
        JDK_LIMITS.forEach(limit -> factory.setProperty(limit, 0));
        factory.setProperty("jdk.xml.elementAttributeLimit", limits.maxColumns());
        InputStream counted = new ProxyInputStream(utf8) {
            @Override
            protected void afterRead(int count) {
                bytes += Math.max(0, count);
                if (bytes - recordStart > (long) limits.maxRecordSize() + READ_AHEAD) {
                    throw overLimit("is longer than", "maxRecordSize", limits.maxRecordSize());
                }
            }
        };
        try {
            this.event =
                    factory.createXMLStreamReader(new InputStreamReader(counted, StandardCharsets.UTF_8.newDecoder()));
        } catch (XMLStreamException e) {
            throw fault(e);
        }
    }

    /** Gives the type of the next event. */
    int next() {
        try {
            int type = event.next();
            if (type == XMLStreamConstants.END_ELEMENT) {
                depth--;
            } else if (type == XMLStreamConstants.START_ELEMENT && ++depth > limits.maxNesting()) {
                throw overLimit("is nested deeper than", "maxNesting", limits.maxNesting());
            } else if (type == XMLStreamConstants.DTD) {
                throw XmlDoctype.tooLong();
            }
            return type;
        } catch (XMLStreamException e) {
            throw fault(e);
        }
    }

    /** What is read from here on counts as one record. */
    void beginRecord() {
        recordStart = bytes;
        recordLine = event.getLocation().getLineNumber();
    }

    long recordLine() {
        return recordLine;
    }

    long bytesRead() {
        return bytes;
    }

    BadLine overLimit(String what, String option, int limit) {
        return BadLine.overLimit(recordLine, what, option, limit);
    }

    private AggkitException fault(XMLStreamException e) {
        if (e.getNestedException() instanceof IOException unreadable) {
            return Utf8.unreadable(unreadable);
        }
        if (String.valueOf(e.getMessage()).contains(TOO_MANY_ATTRIBUTES)) {
            return overLimit("has more columns than", "maxColumns", limits.maxColumns());
        }
        String problem = String.valueOf(e.getMessage())
                .replaceFirst("(?s).*?Message: ", "")
                .replaceFirst(
                        ".*#ElementPrefixUnbound\\?([^&]*).*|.*#AttributePrefixUnbound\\?.*&(.*)",
                        "The prefix $1$2 has no namespace.");
        return new AggkitException(
                "The XML is broken at line "
                        + (e.getLocation() == null
                                ? recordLine
                                : Math.max(recordLine, e.getLocation().getLineNumber()))
                        + ": " + problem
                        + (problem.contains("not declared") ? " No DTD is read, so write the entity out" : ""),
                e);
    }
}
