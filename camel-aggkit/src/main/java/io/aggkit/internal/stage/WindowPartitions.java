package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.RowRoutes;
import io.aggkit.internal.spill.SpillFile;
import io.aggkit.internal.spill.Workers;
import io.aggkit.internal.spill.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Divides what window functions read by the hash of its partition, until each part fits the cache or at least the heap. The parts are
 * worked on at once, and their results are woven back into the order of the rows.
 */
final class WindowPartitions {
    private static final int GRAINS_PER_PART = 16;
    private static final int GRAINS_PER_SLAB = 32;
    private static final int MOST_PARTS = 256;

    /** Keys that so many divisions have not parted have one hash. */
    private static final int DEEPEST = 40;

    private final WindowFunctions functions;
    private final Workspace space;
    private final Workers workers;
    private final SpillFile file;

    /** Some neighbouring rows, divided. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Slab(List<Batch> pieces, int[] routes) {}

    /** @param file takes the results */
    WindowPartitions(WindowFunctions functions, Workspace space, SpillFile file) {
        this.functions = functions;
        this.space = space;
        this.workers = space.workers();
        this.file = file;
    }

    /** @param read has rows, and is cleared */
    BatchStore resultsOf(BatchStore read) {
        return resultsOf(read, 0, file);
    }

    private BatchStore resultsOf(BatchStore read, int depth, SpillFile target) {
        BatchStore results = new BatchStore(space, target);
        boolean fits = WindowFunctions.bytesToWorkOn(read) <= space.roomOfTask(1);
        boolean isSmall = depth > 0 || read.rows() <= 2L * GRAINS_PER_PART * space.grain();
        if (!(fits && isSmall) && depth < DEEPEST && hasSeveralKeys(read)) {
            divide(read, depth, results);
        } else if (fits || depth == DEEPEST) {
            Batch all = read.range(0, read.rows());
            read.clear();
            results.addInBlocks(functions.inHeap(all));
        } else {
            functions.onDisk(read, results);
        }
        read.clear();
        return results;
    }

    private boolean hasSeveralKeys(BatchStore read) {
        Keys first = functions.hasKeys() ? (Keys) read.get(0).column(0) : null;
        for (int block = 0; first != null && block < read.size(); block++) {
            Keys keys = (Keys) read.get(block).column(0);
            if (IntStream.range(0, keys.size()).anyMatch(row -> !keys.same(row, first, 0))) {
                return true;
            }
        }
        return false;
    }

    private void divide(BatchStore read, int depth, BatchStore results) {
        long rows = read.rows();
        long bytes = WindowFunctions.bytesToWorkOn(read);
        long room = space.roomOfTask(workers.threads());
        int count = Math.max(
                RowRoutes.partitionsFor(bytes, room / 2, MOST_PARTS),
                RowRoutes.partitionsFor(rows, (long) GRAINS_PER_PART * space.grain(), MOST_PARTS));
        long slabRows = Math.max(1, Math.min((long) GRAINS_PER_SLAB * space.grain(), room / (bytes / rows)));
        List<Long> slabs = LongStream.iterate(0, from -> from < rows, from -> from + slabRows)
                .boxed()
                .toList();
        try (SpillFile own = space.newFile()) {
            List<BatchStore> parts = RowRoutes.stores(count, space, own);
            BatchStore routes = new BatchStore(space, own);
            // By slab and part, how many rows of that part come before.
            List<long[]> before = new ArrayList<>(List.of(new long[count]));
            for (List<Long> wave : waves(slabs)) {
                List<Slab> divided = workers.map(
                        wave, from -> slabOf(read.range(from, Math.min(rows, from + slabRows)), count, depth));
                workers.forEach(
                        count, part -> divided.forEach(slab -> parts.get(part).add(slab.pieces.get(part))));
                for (Slab slab : divided) {
                    routes.add(BatchStore.resultRows(NumberColumn.of(
                            IntStream.of(slab.routes).asLongStream().toArray())));
                    long[] earlier = before.get(before.size() - 1);
                    before.add(IntStream.range(0, count)
                            .mapToLong(part ->
                                    earlier[part] + slab.pieces.get(part).size())
                            .toArray());
                }
            }
            read.clear();
            List<BatchStore> ofParts = resultsOf(parts, depth + 1, room, own);
            for (List<Long> wave : waves(slabs)) {
                workers.map(wave, from -> {
                            int slab = (int) (from / slabRows);
                            return woven(
                                    routes.range(from, Math.min(rows, from + slabRows)),
                                    ofParts,
                                    before.get(slab),
                                    before.get(slab + 1));
                        })
                        .forEach(blocks -> blocks.forEach(results::add));
            }
            ofParts.forEach(BatchStore::clear);
            routes.clear();
        }
    }

    private List<List<Long>> waves(List<Long> slabs) {
        return IntStream.iterate(0, from -> from < slabs.size(), from -> from + workers.threads())
                .mapToObj(from -> slabs.subList(from, Math.min(slabs.size(), from + workers.threads())))
                .toList();
    }

    private static Slab slabOf(Batch rows, int count, int depth) {
        int[] routes = RowRoutes.byHash((Keys) rows.column(0), count, depth);
        return new Slab(
                Stream.of(RowRoutes.rowsOf(routes, count)).map(rows::copyOf).toList(), routes);
    }

    /** The parts that fit the room of one thread go first, all at once. */
    private List<BatchStore> resultsOf(List<BatchStore> parts, int depth, long room, SpillFile target) {
        List<Optional<BatchStore>> small = workers.map(
                parts,
                part -> part.rows() == 0
                        ? Optional.of(part)
                        : WindowFunctions.bytesToWorkOn(part) <= room
                                ? Optional.of(resultsOf(part, depth, target))
                                : Optional.empty());
        return IntStream.range(0, parts.size())
                .mapToObj(part -> small.get(part).orElseGet(() -> resultsOf(parts.get(part), depth, target)))
                .toList();
    }

    private List<Batch> woven(Batch routes, List<BatchStore> parts, long[] from, long[] to) {
        List<Batch> pieces = new ArrayList<>();
        int[] nextRow = new int[parts.size()];
        for (int part = 0, rows = 0; part < parts.size(); part++) {
            nextRow[part] = rows;
            if (to[part] > from[part]) {
                pieces.add(parts.get(part).range(from[part], to[part]));
                rows += (int) (to[part] - from[part]);
            }
        }
        Batch all = space.ledger().join(pieces, pieces.get(0).conventions());
        NumberColumn partOfRow = (NumberColumn) routes.column(0);
        List<Batch> blocks = new ArrayList<>();
        for (int first = 0; first < routes.size(); first += space.grain()) {
            int[] rows = new int[Math.min(space.grain(), routes.size() - first)];
            for (int row = 0; row < rows.length; row++) {
                rows[row] = nextRow[(int) partOfRow.unscaled(first + row)]++;
            }
            blocks.add(all.pick(rows));
        }
        return blocks;
    }
}
