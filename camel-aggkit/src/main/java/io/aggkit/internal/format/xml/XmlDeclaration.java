package io.aggkit.internal.format.xml;

import io.aggkit.internal.format.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The encoding that a document names for itself. */
public final class XmlDeclaration {
    private static final int LONGEST = 256;
    private static final Pattern ENCODING = Pattern.compile("<\\?xml\\s[^>]*?encoding\\s*=\\s*[\"']([^\"'>]+)[\"']");

    private XmlDeclaration() {}

    /** The document as UTF-8. */
    public static InputStream decoded(InputStream bytes) throws IOException {
        PushbackInputStream in = new PushbackInputStream(bytes, LONGEST);
        byte[] start = in.readNBytes(LONGEST);
        in.unread(start);
        return Utf8.decoded(in, charsetOf(new String(start, StandardCharsets.ISO_8859_1)));
    }

    private static Charset charsetOf(String start) {
        if (start.startsWith("<\0") || start.startsWith("\0<")) {
            return start.charAt(0) == '<' ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE;
        }
        Matcher declared = ENCODING.matcher(start);
        // A declaration that reads as ASCII is no UTF-16, as it claims in a string of .NET that was saved as UTF-8.
        return declared.lookingAt() && !declared.group(1).matches("(?i)utf-16.*")
                ? Utf8.charset(declared.group(1))
                : StandardCharsets.UTF_8;
    }
}
