package io.aggkit.internal.column;

import io.aggkit.AggkitException;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Remembers where the batches of an input came from, so that a row that is held, reordered or written out need keep only its number.
 * One thread adds to it; any may read it meanwhile.
 */
public final class InputLedger {
    private static final Origin UNKNOWN = Origin.after(0);

    /** By the number of its first row. */
    private final ConcurrentSkipListMap<Long, Origin> origins = new ConcurrentSkipListMap<>();

    private final Map<Long, AggkitException> footer = new ConcurrentHashMap<>();
    private volatile boolean hidesLists;
    private boolean lastWasTelling;
    private boolean keepsOriginals;

    /** Has it hold all rows as they came, so that any of them can still be set aside. */
    public void keepOriginals() {
        keepsOriginals = true;
    }

    /** Takes each batch as it was read, in its turn. */
    public void add(Batch input) {
        if (input.size() > 0) {
            Origin origin = input.origin();
            if (!keepsOriginals && origin.original(0) != null) {
                // It holds the text of its rows.
                SourceFile file = origin.file(0);
                origin = file == null
                        ? Origin.after(origin.row(0) - 1)
                        : Origin.after(origin.row(0) - 1).in(file);
            }
            // The line of a message that is one row tells nothing, and there may be millions of those.
            boolean isTelling = (origin.line(0) > 0 && (input.size() > 1 || origin.line(0) > 2))
                    || origin.file(0) != null
                    || keepsOriginals;
            if (isTelling || lastWasTelling) {
                origins.put(origin.row(0), isTelling ? origin : UNKNOWN);
            }
            lastWasTelling = isTelling;
            footer.putAll(input.findings().footer);
            hidesLists = hidesLists || input.findings().hidesLists;
        }
    }

    /** The numbers of a batch's rows, which nobody changes; null for result rows. */
    public static long @Nullable [] numbersOf(Batch batch) {
        Origin origin = batch.origin();
        if (origin instanceof Numbered numbered) {
            return numbered.rows;
        }
        long[] rows = origin.equals(Origin.RESULT) ? null : new long[batch.size()];
        for (int index = 0; rows != null && index < rows.length; index++) {
            rows[index] = origin.row(index);
        }
        return rows;
    }

    /** @param rows see {@link #numbersOf} */
    public Batch batchOf(int size, long @Nullable [] rows, Conventions conventions, Column... columns) {
        BatchFindings findings = new BatchFindings(0);
        findings.footer = footer;
        findings.hidesLists = hidesLists;
        return new Batch(size, columns, rows == null ? Origin.RESULT : new Numbered(rows), conventions, findings);
    }

    /** Some rows of a joined batch, with findings of their own. */
    public Batch apart(Batch some) {
        Column[] columns = new Column[some.width()];
        Arrays.setAll(columns, some::column);
        return batchOf(some.size(), numbersOf(some), some.conventions(), columns);
    }

    /** The rows of one or more batches of one width, as one batch. They have had their turn. */
    public Batch join(List<Batch> batches, Conventions conventions) {
        Column[] columns = new Column[batches.get(0).width()];
        List<Column> parts = new ArrayList<>(batches.size());
        for (int slot = 0; slot < columns.length; slot++) {
            parts.clear();
            for (Batch batch : batches) {
                parts.add(batch.column(slot));
            }
            columns[slot] = Column.join(parts);
        }
        int size = batches.stream().mapToInt(Batch::size).reduce(0, Math::addExact);
        long[] rows = batches.get(0).origin().equals(Origin.RESULT) ? null : new long[size];
        for (int part = 0, at = 0;
                rows != null && part < batches.size();
                at += batches.get(part++).size()) {
            System.arraycopy(
                    Objects.requireNonNull(numbersOf(batches.get(part))),
                    0,
                    rows,
                    at,
                    batches.get(part).size());
        }
        return batchOf(size, rows, conventions, columns);
    }

    private final class Numbered extends BorrowedOrigin {
        private final long[] rows;

        Numbered(long[] rows) {
            super(index -> entryOf(origins, rows[index]).getValue(), index ->
                    (int) (rows[index] - entryOf(origins, rows[index]).getKey()));
            this.rows = rows;
        }

        private static Map.Entry<Long, Origin> entryOf(NavigableMap<Long, Origin> origins, long row) {
            return Objects.requireNonNullElse(origins.floorEntry(row), Map.entry(row, UNKNOWN));
        }

        @Override
        public long row(int index) {
            return rows[index];
        }

        @Override
        public Origin select(int[] places) {
            long[] selected = new long[places.length];
            for (int i = 0; i < places.length; i++) {
                selected[i] = rows[places[i]];
            }
            return new Numbered(selected);
        }

        @Override
        public Origin slice(int from, int to) {
            return new Numbered(Arrays.copyOfRange(rows, from, to));
        }
    }
}
