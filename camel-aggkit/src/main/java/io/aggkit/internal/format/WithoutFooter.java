package io.aggkit.internal.format;

import io.aggkit.internal.value.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** A text without its last lines that are not empty. They need not be of its format, so no parser sees them. */
public final class WithoutFooter extends BlockStream {
    private static final int BLOCK = 64 << 10;

    private final InputStream in;
    private final int lines;
    private final String padding;
    private final int maxRecordSize;
    private byte[] bytes = new byte[0];

    /** Where the lines begin that may turn out to be the footer. */
    private int safe;

    /** @param padding the characters, besides spaces, of which an empty row consists */
    public WithoutFooter(InputStream in, int lines, String padding, int maxRecordSize) {
        this.in = in;
        this.lines = lines;
        this.padding = padding;
        this.maxRecordSize = maxRecordSize;
    }

    @Override
    public ByteArrayInputStream nextBlock() throws IOException {
        int held = bytes.length - safe;
        if (held > maxRecordSize) {
            throw Limits.exceeded(
                    "The size of the last " + lines + " lines, which footerLines drops,",
                    "maxRecordSize",
                    maxRecordSize);
        }
        int wanted = Math.max(BLOCK, held);
        bytes = Arrays.copyOfRange(bytes, safe, bytes.length + wanted);
        int read = in.readNBytes(bytes, held, wanted);
        ended = read < wanted;
        bytes = ended ? Arrays.copyOf(bytes, held + read) : bytes;
        safe = startOfLastLines();
        return new ByteArrayInputStream(bytes, 0, safe);
    }

    private int startOfLastLines() {
        int found = 0;
        boolean filled = false;
        for (int at = bytes.length - 1; at >= 0; at--) {
            if (bytes[at] != '\n' && bytes[at] != '\r') {
                filled |= bytes[at] < 0 || (bytes[at] > ' ' && padding.indexOf(bytes[at]) < 0);
            } else if (filled && ++found == lines) {
                return at + 1;
            } else {
                filled = false;
            }
        }
        return 0;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
