package io.aggkit.internal.live;

import io.aggkit.internal.codec.CheckpointRule;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.plan.LayoutChange;
import io.aggkit.internal.plan.LiveOperator;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * An open group and its entries. A small one is a head that holds its state. A large one has pieces beside its head:
 * a copy of its state, then the rows since. So a row costs the same however large its group is.
 */
final class StoredGroup {
    /** In place of a time in an index that it is not in. */
    static final long NOT_LISTED = -1;

    private static final int MOST_BYTES_IN_HEAD = 512;
    private static final int PIECES_READ_AT_ONCE = 1024;
    private static final CheckpointRule NEW_COPY = new CheckpointRule(0, 1);

    /** About how much of the heap the objects of a group take, those of a byte of its state, and a row. */
    private static final int BYTES_OF_OBJECTS = 700;

    private static final int BYTES_PER_STORED_BYTE = 4;
    private static final int BYTES_OF_ROW = 500;

    final byte[] key;
    final OpenGroup group;

    /** Orders the groups by when they began, and names their pieces. */
    long serial;

    /** Its time in {@link Space#TOUCHED}. */
    long watchedAt = NOT_LISTED;

    /** Its time in {@link Space#CHANGED}. */
    long changedAt = NOT_LISTED;

    /** For a part of a timeline, the time of one of its rows, by which it is found there. */
    long rowTime;

    /** How many rows it has taken since it was last saved. */
    int unsavedRows;

    /** For the table that holds it. */
    boolean isInChange;

    long countedBytes;

    private final Context context;
    private final List<Taken> newRows = new ArrayList<>(0);
    private boolean isLoaded = true;
    private long firstPiece;
    private long nextPiece;
    private long copyBytes;
    private long rowBytes;

    /** What the groups of one table share. */
    record Context(ClosingRules rules, Entries entries, StoredLayouts layouts) {}

    private record Taken(Batch row, BitSet lacking) {}

    StoredGroup(Context context, byte[] key, OpenGroup group) {
        this.context = context;
        this.key = key;
        this.group = group;
    }

    /** Its pieces are not read until they are needed. */
    static StoredGroup read(Context context, byte[] key, StoredValue head) {
        Decoder in = head.decoder();
        StoredGroup stored = new StoredGroup(context, key, new OpenGroup(context.rules));
        stored.serial = in.readLong();
        long size = in.readLong();
        stored.group.size = Math.abs(size);
        if (size < 0) {
            stored.group.bytes = in.readLong();
            stored.changedAt = in.readLong();
            stored.rowTime = in.readLong();
        }
        stored.group.began = in.readLong();
        stored.group.touched = stored.group.began + in.readLong();
        stored.watchedAt = in.readLong();
        stored.nextPiece = in.readLong();
        stored.firstPiece = stored.nextPiece - in.readLong();
        if (stored.hasPieces()) {
            stored.copyBytes = in.readLong();
            stored.rowBytes = in.readLong();
            stored.isLoaded = false;
        } else if (in.hasMore()) {
            stored.copyBytes = head.bytes().length;
            stored.readState(in);
        }
        return stored;
    }

    private boolean hasPieces() {
        return firstPiece < nextPiece;
    }

    private LiveOperator readState(Decoder in) {
        LayoutChange from = context.layouts.read(in);
        LiveOperator operator = context.rules.plan().newOperator();
        operator.read(in, from);
        group.operator = operator;
        if (in.hasMore()) {
            group.placeOfHeaders = in.readLong();
            group.headers = in.readBytes();
        }
        return operator;
    }

    private byte[] pieceKey(long piece) {
        return Space.PIECE.key(serial, piece);
    }

    private void load() {
        if (isLoaded) {
            return;
        }
        LiveOperator operator =
                readState(context.entries.require(pieceKey(firstPiece)).decoder());
        Conventions conventions = context.rules.plan().plan().projection().conventions();
        for (long piece = firstPiece + 1; piece < nextPiece; piece++) {
            if ((piece - firstPiece) % PIECES_READ_AT_ONCE == 1) {
                LongStream ahead = LongStream.range(piece, Math.min(nextPiece, piece + PIECES_READ_AT_ONCE));
                context.entries.fetch(() -> ahead.mapToObj(this::pieceKey).toList());
            }
            Decoder in = context.entries.require(pieceKey(piece)).decoder();
            LayoutChange from = context.layouts.read(in);
            while (in.hasMore()) {
                BitSet lacking = from.lacking(BitSet.valueOf(in.readBytes()));
                addAgain(operator, new Taken(from.preparedRows(StoredBatches.read(in, conventions)), lacking));
            }
        }
        newRows.forEach(taken -> addAgain(operator, taken));
        isLoaded = true;
    }

    private void addAgain(LiveOperator operator, Taken taken) {
        operator.addAgain(taken.row, taken.lacking);
        group.keepHeaders(taken.row);
    }

    /** The group, whole. */
    OpenGroup loaded() {
        load();
        return group;
    }

    void add(Batch row, BitSet lacking, long now, Consumer<FinishedGroup> finished) {
        long bytes = group.bytes + context.rules.plan().extras().bytesOf(row);
        if (!isLoaded
                && bytes < context.rules.bytes()
                && group.size < Math.min(context.rules.plan().rowsAddedUnseen(), context.rules.size() - 1)) {
            group.bytes = bytes;
            group.size++;
            group.touched = now;
        } else {
            load();
            group.add(row, lacking, now, finished);
        }
        unsavedRows++;
        if (hasPieces()) {
            newRows.add(new Taken(row, lacking));
        }
    }

    /** See {@link LivePlan#addsRowsAtOnce}. */
    void addAll(Batch rows, BitSet lacking, long now, Consumer<FinishedGroup> finished) {
        if (hasPieces()) {
            // Pieces hold single rows.
            IntStream.range(0, rows.size()).forEach(row -> add(rows.row(row), lacking, now, finished));
        } else {
            group.add(rows, lacking, now, finished);
            unsavedRows += rows.size();
        }
    }

    /** Has the next {@link #save} write a copy of its state. */
    void removePieces() {
        for (; firstPiece < nextPiece; firstPiece++) {
            context.entries.remove(pieceKey(firstPiece));
        }
        newRows.clear();
        rowBytes = 0;
    }

    void save() {
        Entries entries = context.entries;
        if (!newRows.isEmpty() && !context.rules.plan().keepsEveryRow() && NEW_COPY.isDue(copyBytes, rowBytes)) {
            load();
            removePieces();
        }
        if (!newRows.isEmpty()) {
            rowBytes += append(entries.encode(this::writeNewRows));
            newRows.clear();
        }
        StoredValue head = entries.encode(this::writeHead);
        if (!hasPieces() && sizeOf(head) > MOST_BYTES_IN_HEAD) {
            copyBytes = append(entries.encode(this::writeState));
            head = entries.encode(this::writeHead);
        } else if (!hasPieces()) {
            copyBytes = sizeOf(head);
        }
        entries.put(key, head);
        unsavedRows = 0;
    }

    private long append(StoredValue piece) {
        context.entries.put(pieceKey(nextPiece++), piece);
        return sizeOf(piece);
    }

    private static long sizeOf(StoredValue value) {
        return value.bytes().length + (long) Long.BYTES * value.references().size();
    }

    private void writeHead(Encoder out) {
        out.writeLong(serial);
        // The sign tells whether the numbers follow that most groups do not have.
        boolean hasMore = group.bytes > 0 || changedAt != NOT_LISTED || rowTime != 0;
        out.writeLong(hasMore ? -group.size : group.size);
        if (hasMore) {
            out.writeLong(group.bytes);
            out.writeLong(changedAt);
            out.writeLong(rowTime);
        }
        out.writeLong(group.began);
        out.writeLong(group.touched - group.began);
        out.writeLong(watchedAt);
        out.writeLong(nextPiece);
        out.writeLong(nextPiece - firstPiece);
        if (hasPieces()) {
            out.writeLong(copyBytes);
            out.writeLong(rowBytes);
        } else if (group.operator != null) {
            writeState(out);
        }
    }

    private void writeState(Encoder out) {
        out.writeLong(context.layouts.current());
        Objects.requireNonNull(group.operator).write(out);
        if (group.headers != null) {
            out.writeLong(group.placeOfHeaders);
            out.writeBytes(group.headers);
        }
    }

    private void writeNewRows(Encoder out) {
        out.writeLong(context.layouts.current());
        for (Taken taken : newRows) {
            out.writeBytes(taken.lacking.toByteArray());
            StoredBatches.write(taken.row, out);
        }
    }

    /** About how much of the heap it takes. */
    long bytes() {
        return BYTES_OF_OBJECTS
                + (isLoaded ? BYTES_PER_STORED_BYTE * (copyBytes + rowBytes) : 0)
                + (long) BYTES_OF_ROW * newRows.size();
    }
}
