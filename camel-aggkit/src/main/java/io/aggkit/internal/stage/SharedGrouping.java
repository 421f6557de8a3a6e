package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.RowFault;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.operator.KeyedGroups;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.RowRoutes;
import io.aggkit.internal.spill.SpillFile;
import io.aggkit.internal.spill.Workers;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.value.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Groups a whole input on all threads. While a batch has few keys, the thread that has read it groups it by itself, and only those groups
 * are combined in turn. With many keys, the rows are divided by hash among partitions, each of which takes its own in input order.
 */
final class SharedGrouping implements Stage.State {
    private static final int FEWEST_PARTITIONS = 16;
    private static final int MOST_PARTITIONS = 64;
    private static final int PARTITIONS_PER_THREAD = 4;

    /** A batch with fewer rows for each of its groups gains nothing by itself. */
    private static final int ROWS_PER_GROUP = 8;

    private static final int ROWS_BEFORE_WEIGHING = 32;
    private static final int GRAINS_BEFORE_DIVIDING = 8;
    private static final int CACHE_BYTES_PER_GRAIN = 2048;
    private static final int GRAINS_PER_ROUND = 64;
    private static final int ROUNDS_PER_ROOM = 8;
    private static final double ROOM_OF_TABLES = 0.75;

    /** Groups that grow need room for their later rows too. */
    private static final double ROOM_OF_GROWING = 0.4;

    /** Tables that stay while their groups are passed on must leave room for the next stage. */
    private static final double ROOM_WHILE_MERGING = 0.4;

    /** All groups until they are divided or finished, and then an empty one like them. */
    private volatile KeyedGroups kind;

    private final RunContext run;
    private final Workspace space;
    private final UnaryOperator<Batch> needed;
    private final Sink next;
    private final Workspace.Account account;

    private List<GroupPartition> partitions;
    private final List<Divided> round = new ArrayList<>();
    private BooleanSupplier rest = () -> false;
    private long roundRows;
    private long roundBytes;
    private long rows;
    private boolean isDivided;

    // Those that work ahead read these two.
    private volatile boolean combines = true;
    private volatile int divisor;

    /** The rows of a batch by partition, and where each stood in it. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Pieces(List<Batch> batches, int[][] rows, long bytes) {}

    private record Divided(Pieces pieces, long rowsBefore) {}

    SharedGrouping(KeyedGroups groups, RunContext run, UnaryOperator<Batch> needed, Sink next) {
        this.kind = groups;
        this.run = run;
        this.space = run.space();
        this.needed = needed;
        this.next = next;
        this.account = space.account();
        space.ledger();
        this.partitions = List.of(new GroupPartition(groups, 0, space));
    }

    @Override
    public void accept(Batch prepared) {
        run.check().addLateFindings(prepared);
        if (isDivided) {
            enqueue(divide(prepared), prepared.size());
        } else {
            addWhole(prepared);
        }
    }

    @Override
    public Runnable ahead(Batch prepared) {
        KeyedGroups own = divisor == 0 && combines && kind.combineSafely(prepared) ? alone(prepared) : null;
        Pieces pieces = divisor > 0 ? divide(prepared) : null;
        return () -> {
            if (pieces != null) {
                run.check().addLateFindings(prepared);
                enqueue(pieces, prepared.size());
            } else if (own != null
                    && combines
                    && !isDivided
                    && !partitions.get(0).spills()) {
                run.check().addLateFindings(prepared);
                kind.absorb(own);
                combines = prepared.size() < space.grain() / ROWS_PER_GROUP
                        || own.size() <= prepared.size() / ROWS_PER_GROUP;
                afterWhole(prepared.size());
            } else {
                boolean keepsRows = isDivided || partitions.get(0).spills();
                accept(prepared);
                if (keepsRows) {
                    return;
                }
            }
            if (pieces == null || copiesAll(prepared)) {
                prepared.findings().recycle();
            }
        };
    }

    private KeyedGroups alone(Batch prepared) {
        KeyedGroups own = kind.sibling();
        own.add(own.assign(prepared), prepared);
        return own;
    }

    private static boolean copiesAll(Batch prepared) {
        return IntStream.range(0, prepared.width())
                .mapToObj(prepared::column)
                .allMatch(column -> column instanceof NumberColumn || (column instanceof Keys keys && keys.isPlain));
    }

    private void addWhole(Batch prepared) {
        long before = rows;
        // Values of another kind may be in the groups from now on, which only their row can be blamed for.
        combines = combines && (prepared.size() == 0 || kind.combineSafely(prepared));
        partitions.get(0).add(prepared, row -> before + row);
        afterWhole(prepared.size());
    }

    private void afterWhole(int count) {
        rows += count;
        if (rows < Math.min(space.grain(), ROWS_BEFORE_WEIGHING)) {
            return;
        }
        int threads = space.workers().threads();
        // A table that fits the cache is worth dividing only where one thread cannot keep up with the others.
        boolean gains = kind.bytes() > (long) CACHE_BYTES_PER_GRAIN * space.grain()
                ? !combines || threads == 1
                : !combines && threads > 2 && kind.size() > 1;
        if (gains
                && rows > (long) GRAINS_BEFORE_DIVIDING * space.grain()
                && kind.hasKeys()
                && kind.isIndependent()
                && !partitions.get(0).spills()) {
            int parts = Math.min(
                    MOST_PARTITIONS,
                    Math.max(FEWEST_PARTITIONS, Integer.highestOneBit(threads * PARTITIONS_PER_THREAD)));
            partitions = partitions.get(0).divide(parts);
            kind = kind.sibling();
            isDivided = true;
            divisor = parts;
        }
        relieve();
    }

    private Pieces divide(Batch prepared) {
        int[][] own = RowRoutes.rowsOf(kind.routes(prepared, divisor, 0), divisor);
        return new Pieces(Stream.of(own).map(prepared::pick).toList(), own, prepared.bytes());
    }

    private void enqueue(Pieces pieces, int count) {
        round.add(new Divided(pieces, rows));
        rows += count;
        roundRows += count;
        roundBytes += pieces.bytes;
        if (roundRows >= (long) GRAINS_PER_ROUND * space.grain() || roundBytes > space.room() / ROUNDS_PER_ROOM) {
            catchUp();
            relieve();
        }
    }

    /** Has each partition take its rows of the batches that wait. */
    @Override
    public void catchUp() {
        if (round.isEmpty()) {
            return;
        }
        List<Divided> batches = List.copyOf(round);
        round.clear();
        roundRows = 0;
        roundBytes = 0;
        NavigableMap<Long, RowFault> faults = new ConcurrentSkipListMap<>();
        space.workers().forEach(partitions.size(), number -> {
            GroupPartition partition = partitions.get(number);
            try {
                for (Divided batch : batches) {
                    int[] own = batch.pieces.rows[number];
                    partition.add(batch.pieces.batches.get(number), row -> batch.rowsBefore + own[row]);
                }
                partition.flush();
            } catch (RowFault e) {
                faults.put(e.row(), e);
            }
        });
        if (!faults.isEmpty()) {
            throw faults.firstEntry().getValue();
        }
        requireFew(partitions.stream().mapToLong(GroupPartition::size).sum());
    }

    private void requireFew(long groups) {
        int most = run.projection().conventions().limits().maxGroups();
        if (groups > most) {
            throw Limits.exceeded("The number of groups", "maxGroups", most);
        }
    }

    private void relieve() {
        account.set(partitions.stream().mapToLong(GroupPartition::bytes).sum());
        if (!partitions.get(0).spills()
                && space.holdsMoreThan(kind.growsWithRows() ? ROOM_OF_GROWING : ROOM_OF_TABLES)) {
            SpillFile file = space.newFile();
            partitions.forEach(partition -> partition.spillTo(file, isDivided ? FEWEST_PARTITIONS : MOST_PARTITIONS));
        }
    }

    @Override
    public void end() {
        catchUp();
        if (!isDivided
                && !partitions.get(0).spills()
                && (kind.size() < ROWS_BEFORE_WEIGHING
                        || kind.size() <= GRAINS_BEFORE_DIVIDING * space.rowsAtOnce(kind.bytesPerGroup()))) {
            next.accept(kind.finishAll(run.conventions()));
            return;
        }
        MergedRuns merged = !partitions.get(0).spills() && !space.holdsMoreThan(ROOM_WHILE_MERGING)
                ? finishLazily()
                : finishInWaves();
        Sink sink = next.after(SortOrder.BY_PLACE::withoutKeys);
        rest = () -> merged.passMore(sink);
    }

    private Batch withNeeded(Batch placed) {
        return needed.apply(SortOrder.BY_PLACE.withoutKeys(placed)).plus(placed.column(placed.width() - 1));
    }

    private MergedRuns finishLazily() {
        List<MergedRuns.Source> runs = takePartitions().stream()
                .map(partition -> partition.finishLazily(run.conventions(), this::withNeeded))
                .toList();
        return new MergedRuns(
                runs, true, () -> account.set(0), SortOrder.BY_PLACE, Long.MAX_VALUE, run.conventions(), space);
    }

    private List<GroupPartition> takePartitions() {
        List<GroupPartition> all = partitions;
        partitions = List.of();
        kind = kind.hasKeys() ? kind.sibling() : kind;
        return all;
    }

    /** The partitions in the heap go first, then those that they have put on disk. */
    private MergedRuns finishInWaves() {
        SpillFile file = space.newFile();
        Workers workers = kind.isIndependent() ? space.workers() : Workers.ONE;
        List<BatchStore> runs = Collections.synchronizedList(new ArrayList<>());
        AtomicLong groups = new AtomicLong();
        List<GroupPartition> wave = takePartitions();
        while (!wave.isEmpty()) {
            SpillFile overflow = space.newFile();
            List<GroupPartition> done = wave;
            wave = workers
                    .map(done, partition -> {
                        partition.load(overflow, FEWEST_PARTITIONS, workers.threads());
                        requireFew(groups.addAndGet(partition.size()));
                        BatchStore finished = new BatchStore(space, file);
                        runs.add(finished);
                        return partition.finish(
                                run.conventions(), workers.threads(), placed -> finished.add(withNeeded(placed)));
                    })
                    .stream()
                    .flatMap(List::stream)
                    .toList();
            account.set(0);
        }
        return MergedRuns.of(runs, file, SortOrder.BY_PLACE, Long.MAX_VALUE, run.conventions(), space);
    }

    @Override
    public boolean passMore() {
        return rest.getAsBoolean();
    }
}
