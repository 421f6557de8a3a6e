package io.aggkit.internal.identity;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows that were counted from files which have not succeeded yet. When such a file comes with another content,
 * each of its rows claims an equal one of these, if one is left, and does not count again.
 *
 * <p>A path has a head and numbered chunks. A chunk is a version, then the contents of some of its rows.
 */
public final class OpenFiles {
    private static final int ROWS_PER_CHUNK = 64;
    private static final int MOST_BYTES_OF_PATHS = 256 << 10;
    private static final int CHUNKS = 0;
    /** The version with which the path succeeded or was moved away, or 0. */
    private static final int ENDED_WITH = 1;

    private static final long MAY_BE_SKIPPED = 1;
    private static final long CLAIM = 2;
    private static final long OF_PATH = -13;
    private static final Identity PATHS = Identity.of(new byte[0], OF_PATH, 1, 0);

    private final IdentityStore store;
    private final Map<Place, Unclaimed> unclaimed = new HashMap<>();
    private @Nullable Place lastPath;

    private record Place(String text, long reader, Identity head) {}

    /** By content, how many rows of other versions no row of this one has claimed. */
    private record Unclaimed(long version, Long2IntOpenHashMap rows) {}

    OpenFiles(IdentityStore store) {
        this.store = store;
    }

    private Place pathOf(FileVersion file) {
        Place path = lastPath;
        if (path == null || path.reader != file.reader() || !path.text.equals(file.path())) {
            Identity head = Identity.of(file.path().getBytes(StandardCharsets.UTF_8), OF_PATH, file.reader(), 0, 0);
            path = new Place(file.path(), file.reader(), head);
            lastPath = path;
        }
        return path;
    }

    private static long contentOf(FilePart row) {
        return (row.content() & ~(CLAIM | MAY_BE_SKIPPED)) | (row.mayBeSkipped() ? MAY_BE_SKIPPED : 0);
    }

    boolean hasUnclaimed(FilePart row) {
        Place path = pathOf(row.version());
        long[] head = store.get(path.head);
        long version = row.version().version();
        return head != null
                && (head[ENDED_WITH] == 0 ? row.isOpen() : head[ENDED_WITH] == row.lastVersion())
                && unclaimed(path, head, version).get(contentOf(row)) > 0;
    }

    private Long2IntOpenHashMap unclaimed(Place path, long[] head, long version) {
        Unclaimed known = unclaimed.get(path);
        if (known == null || known.version != version) {
            known = new Unclaimed(version, new Long2IntOpenHashMap());
            for (long number = 0; number < head[CHUNKS]; number++) {
                long[] chunk = Objects.requireNonNullElse(store.get(path.head.derived(number)), new long[0]);
                for (int row = 1; row < chunk.length; row++) {
                    boolean isClaim = (chunk[row] & CLAIM) != 0;
                    if (isClaim == (chunk[0] == version)) {
                        known.rows.addTo(chunk[row] & ~CLAIM, isClaim ? -1 : 1);
                    }
                }
            }
            unclaimed.put(path, known);
        }
        return known.rows;
    }

    /** Notes a row that was counted, or that has claimed one. */
    void note(FilePart row, boolean claims) {
        if (!claims && !row.isOpen() && row.endedWith() == 0) {
            return;
        }
        Place path = pathOf(row.version());
        long version = row.version().version();
        long[] head = store.get(path.head);
        if (!row.isOpen() && head != null && head[ENDED_WITH] == 0) {
            // The next file at the path has begun.
            return;
        }
        if (head != null && head[ENDED_WITH] != 0 && head[ENDED_WITH] != row.lastVersion()) {
            forget(path, head);
            head = null;
        }
        if (head == null) {
            head = new long[] {0, row.endedWith()};
            unclaimed.remove(path);
            list(row.version(), row.isOpen());
        }
        if (claims) {
            unclaimed(path, head, version).addTo(contentOf(row), -1);
        }
        long[] chunk = head[CHUNKS] == 0 ? null : store.get(path.head.derived(head[CHUNKS] - 1));
        if (chunk == null || chunk[0] != version || chunk.length > ROWS_PER_CHUNK) {
            chunk = new long[] {version};
            head = new long[] {head[CHUNKS] + 1, head[ENDED_WITH]};
            store.put(path.head, head);
        }
        long[] longer = Arrays.copyOf(chunk, chunk.length + 1);
        longer[chunk.length] = contentOf(row) | (claims ? CLAIM : 0);
        store.put(path.head.derived(head[CHUNKS] - 1), longer);
    }

    /**
     * Notes that a file has succeeded or was moved away, so that the next one at its path is new.
     *
     * @return how many rows were counted from its earlier versions, and are not in this one
     */
    public long end(FileVersion file) {
        Place path = pathOf(file);
        long[] head = store.get(path.head);
        if (head == null || head[ENDED_WITH] != 0) {
            return 0;
        }
        long gone = 0;
        boolean mayStillCome = false;
        for (var rows : unclaimed(path, head, file.version()).long2IntEntrySet()) {
            boolean mayBeSkipped = (rows.getLongKey() & MAY_BE_SKIPPED) != 0;
            gone += mayBeSkipped ? 0 : Math.max(0, rows.getIntValue());
            mayStillCome |= mayBeSkipped && rows.getIntValue() > 0;
        }
        if (mayStillCome) {
            // They may be in a queue.
            store.put(path.head, new long[] {head[CHUNKS], file.version()});
        } else {
            forget(path, head);
        }
        list(file, false);
        return gone;
    }

    private void forget(Place path, long[] head) {
        store.put(path.head, null);
        for (long number = 0; number < head[CHUNKS]; number++) {
            store.put(path.head.derived(number), null);
        }
        unclaimed.remove(path);
    }

    /** Call it when changes to the store were taken back, or others may have made some. */
    public void forgetCopies() {
        unclaimed.clear();
    }

    /** The files that have not ended, each in the version that came first. */
    public List<FileVersion> list() {
        long[] words = Objects.requireNonNullElse(store.get(PATHS), new long[1]);
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES);
        bytes.asLongBuffer().put(words);
        Decoder in = new Decoder(bytes.array());
        List<FileVersion> files = new ArrayList<>();
        in.repeat(() -> files.add(FileVersion.read(in)));
        return files;
    }

    private void list(FileVersion file, boolean listed) {
        List<FileVersion> files = list();
        files.removeIf(other -> other.reader() == file.reader() && other.path().equals(file.path()));
        if (listed) {
            files.add(file);
        }
        Encoder out = new Encoder();
        out.writeAll(files, each -> each.write(out));
        if (files.isEmpty()) {
            store.put(PATHS, null);
        } else if (out.size() <= MOST_BYTES_OF_PATHS) {
            long[] words = new long[out.size() / Long.BYTES + 1];
            ByteBuffer.wrap(Arrays.copyOf(out.toBytes(), words.length * Long.BYTES))
                    .asLongBuffer()
                    .get(words);
            store.put(PATHS, words);
        }
    }
}
