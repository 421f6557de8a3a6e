package io.aggkit.internal.format.csv;

import io.aggkit.internal.format.BadLine;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Knows the header when it stands again among the rows, as it does in files that were joined. */
final class RepeatedHeader {
    private static final int BOM_BYTES = 3;
    private static final int FIRST_OF_BOM = 0xEF;
    private static final int LOWER_CASE = 0x20;

    /** The first cell that has a name, or -1. */
    final int watched;

    private final CsvLayout layout;
    private final List<String> names;
    private final byte[] name;

    RepeatedHeader(CsvLayout layout) {
        this.layout = layout;
        this.names = layout.header().names();
        List<String> cells = layout.header().cells();
        this.watched = IntStream.range(0, cells.size())
                .filter(place -> !cells.get(place).isEmpty())
                .findFirst()
                .orElse(-1);
        this.name = (watched < 0 ? "?" : cells.get(watched)).getBytes(StandardCharsets.UTF_8);
    }

    /** By a cell's first byte, a bit for each length at which it may be the watched name. */
    long[] lengthsByFirstByte() {
        long[] lengths = new long[1 << Byte.SIZE];
        lengths[name[0] & 0xFF] |= 1L << name.length;
        lengths[(name[0] ^ LOWER_CASE) & 0xFF] |= 1L << name.length;
        lengths[FIRST_OF_BOM] |= (1L << (name.length + BOM_BYTES)) | (1L << (name.length + BOM_BYTES + 2));
        return lengths;
    }

    /** Whether the watched cell ends as its name does. */
    boolean mayBe(char[] buffer, int start, int end) {
        int last = end > start && buffer[end - 1] == '"' ? end - 1 : end;
        boolean same = last - start >= name.length && end - start <= name.length + BOM_BYTES + 2;
        for (int back = 1; same && back <= name.length; back++) {
            same = (buffer[last - back] | LOWER_CASE) == ((name[name.length - back] & 0xFF) | LOWER_CASE);
        }
        return same;
    }

    /** @throws BadLine if it has the header's names in another order */
    boolean is(CsvLine line) {
        List<String> own = line.names();
        if (own.size() == 1) {
            // A value may well be spelt like the name of its one column.
            return line.cell(0).replace("\ufeff", "").equals(layout.header().cell(0)) && names.size() == 1;
        }
        requireSameOrder(line, layout.header());
        return own.equals(names);
    }

    static void requireSameOrder(CsvLine line, CsvLine header) {
        if (line.extent() == header.extent()
                && !line.hasFigure()
                && !line.names().equals(header.names())
                && Set.copyOf(line.names()).equals(Set.copyOf(header.names()))) {
            throw new BadLine(line.number(), "is the header again, in another order. Read the two tables apart");
        }
    }
}
