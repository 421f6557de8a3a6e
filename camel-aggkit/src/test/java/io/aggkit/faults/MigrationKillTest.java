package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.store.BlockTable;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.OnBothDatabases;
import io.aggkit.internal.store.StoredName;
import io.aggkit.internal.store.TestStore;
import io.aggkit.testing.ChildJvm;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;

/** A process is killed while it turns a name of format 1, far larger than its cache, into format 2. */
final class MigrationKillTest {
    private static final String STATE = "group?by=k&select=sum(v) as v";
    private static final int ROWS = 20_000;
    private static final int ROWS_PER_BLOCK = 500;
    private static final int HEAD = 0;
    private static final int KIND_OF_ROWS = 5;

    @TempDir
    Path folder;

    private static Aggregation open(TestStore store) {
        return new Aggregation(store, "old", STATE + "&batch=true&completionManual=true", Clock.systemUTC(), 256 << 10);
    }

    public static void main(String[] arguments) throws InterruptedException {
        ChildJvm.endWithParent();
        open(new TestStore(arguments[0]));
        Thread.currentThread().join();
    }

    /** The head of a snapshot, then a journal of prepared rows. */
    private static void writeFormatOne(TestStore store) {
        LivePlan plan = LivePlan.of(Definition.parse(STATE + "&batch=true&completionManual=true"));
        List<BlockTable.Block> blocks = new ArrayList<>();
        Consumer<Consumer<Encoder>> add = content -> {
            Encoder block = new Encoder();
            block.writeSkippable(() -> content.accept(block));
            blocks.add(BlockTable.Block.of(blocks.size(), block.toBytes()));
        };
        add.accept(out -> {
            out.writeLong(HEAD);
            out.writeText(STATE);
            out.writeText("prefix");
            out.writeLong(0);
        });
        for (int from = 0; from < ROWS; from += ROWS_PER_BLOCK) {
            List<?> rows = IntStream.range(from, from + ROWS_PER_BLOCK)
                    .mapToObj(n -> Map.of("k", n / 2, "v", n))
                    .toList();
            add.accept(out -> {
                LongStream.of(KIND_OF_ROWS, System.currentTimeMillis(), 0).forEach(out::writeLong);
                new Pipeline(plan.plan(), null, Parallelism.of(1))
                        .read(
                                Body.of(rows),
                                0,
                                batch -> StoredBatches.write(plan.newIntake().prepare(batch), out));
            });
        }
        try (Database database = store.connect()) {
            StoredName.createTables(database);
            new BlockTable(database, "live:old").insert(blocks);
        }
        store.execute("insert into aggkit_names values ('live:old', 1, 'writer', 0, 1)");
    }

    @OnBothDatabases
    void theNameIsAsItWasOrWhollyMigrated(TestStore.Kind kind) {
        TestStore store = kind.create(folder);
        writeFormatOne(store);
        String journal = "select count(*) from aggkit_blocks where name = 'live:old'";
        long blocks = store.number(journal);
        String lastRun = "select coalesce(max(block), 0) / 4294967296 from aggkit_blocks where name = 'live:old/pages'";
        int killsInTheMiddle = 0;
        for (int runs : List.of(1, 12)) {

            long before = store.number(lastRun);
            try (ChildJvm child = ChildJvm.start(
                    List.of("-Dorg.sqlite.tmpdir=" + folder), MigrationKillTest.class, store.location())) {
                await().atMost(Duration.ofSeconds(30))
                        .pollInterval(Duration.ofMillis(2))
                        .until(() -> store.number(lastRun) >= before + runs || store.number(journal) == 0);
                child.kill();
            }
            boolean isFormatOne = store.number("select format from aggkit_names") == 1;
            assertThat(store.number(journal)).isEqualTo(isFormatOne ? blocks : 0);
            killsInTheMiddle += isFormatOne ? 1 : 0;
        }
        assertThat(killsInTheMiddle).isPositive();
        try (Aggregation live = open(store)) {
            assertThat(store.number(lastRun))
                    .as("runs that the rows were spilled to")
                    .isGreaterThan(12);
            assertThat(live.drainRows()
                            .equals(IntStream.range(0, ROWS / 2)
                                    .mapToObj(k -> Map.of("k", k, "v", 4L * k + 1))
                                    .toList()))
                    .isTrue();
        }
    }
}
