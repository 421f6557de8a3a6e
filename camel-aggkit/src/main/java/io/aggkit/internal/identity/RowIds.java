package io.aggkit.internal.identity;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.identity.RowId.Sibling;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The stored form of row ids. */
public final class RowIds {
    private RowIds() {}

    /** Writes ids one after another. The rows of one file name it once. */
    public static final class Writer {
        private final Encoder out;
        private @Nullable FileVersion lastFile;

        public Writer(Encoder out) {
            this.out = out;
        }

        public void write(RowId id) {
            Sibling sibling = id.sibling();
            FilePart file = id.file();
            boolean namesFile = file != null && !file.version().equals(lastFile);
            out.writeLong(flags(
                    sibling != null,
                    file != null,
                    id.formatOne() != null,
                    namesFile,
                    sibling != null ? sibling.isFirstTwin() : file != null && file.isOpen(),
                    file != null && file.mayBeSkipped()));
            id.identity().write(out);
            out.writeHash(id.values());
            if (sibling != null) {
                out.writeLong(sibling.input() ^ id.values());
                out.writeLong(sibling.place());
                out.writeLong(sibling.twin());
                out.writeLong(sibling.earlier());
            }
            if (file != null) {
                if (namesFile) {
                    file.version().write(out);
                    lastFile = file.version();
                }
                out.writeHash(file.content());
                out.writeLong(file.endedWith());
            }
            if (id.formatOne() != null) {
                id.formatOne().write(out);
            }
        }

        private static long flags(boolean... bits) {
            long flags = 0;
            for (int bit = 0; bit < bits.length; bit++) {
                flags |= bits[bit] ? 1L << bit : 0;
            }
            return flags;
        }
    }

    public static final class Reader {
        private static final int HAS_SIBLING = 1;
        private static final int HAS_FILE = 2;
        private static final int HAS_FORMAT_ONE = 4;
        private static final int NAMES_FILE = 8;
        private static final int FIRST_OR_OPEN = 16;
        private static final int MAY_BE_SKIPPED = 32;

        private final Decoder in;
        private @Nullable FileVersion lastFile;

        public Reader(Decoder in) {
            this.in = in;
        }

        public RowId read() {
            int flags = in.readBelow(2 * MAY_BE_SKIPPED);
            boolean firstOrOpen = (flags & FIRST_OR_OPEN) != 0;
            Identity identity = Identity.read(in);
            long values = in.readHash();
            Sibling sibling = (flags & HAS_SIBLING) == 0
                    ? null
                    : new Sibling(
                            in.readLong() ^ values,
                            in.readLong(),
                            in.readLong(),
                            firstOrOpen,
                            in.readBelow(Integer.MAX_VALUE));
            lastFile = (flags & NAMES_FILE) == 0 ? lastFile : FileVersion.read(in);
            FilePart file = (flags & HAS_FILE) == 0
                    ? null
                    : new FilePart(
                            Objects.requireNonNull(lastFile),
                            in.readHash(),
                            (flags & MAY_BE_SKIPPED) != 0,
                            firstOrOpen,
                            in.readLong());
            return new RowId(identity, values, sibling, file, (flags & HAS_FORMAT_ONE) == 0 ? null : Identity.read(in));
        }
    }
}
