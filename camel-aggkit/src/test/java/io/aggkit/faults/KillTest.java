package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Exploring;
import io.aggkit.internal.store.OnBothDatabases;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.store.TestStore;
import io.aggkit.internal.store.TestStore.Kind;
import io.aggkit.testing.ChildJvm;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, ended by SIGKILL. {@code -Daggkit.soak=200} sets the number of rounds. */
final class KillTest {
    private static final int ROUNDS = Integer.getInteger("aggkit.soak", 4);

    private static final int ROUNDS_PER_STORE = 20;

    private static final int LONGEST_WORK_MILLIS = 200;

    @TempDir
    Path folder;

    @OnBothDatabases
    void everyAcknowledgedRowCountsOnce(Kind kind) throws InterruptedException {
        Random random = new Random(Exploring.seed(1));
        for (int first = 0; first < ROUNDS; first += ROUNDS_PER_STORE) {
            TestStore store = kind.create(folder);
            Audit audit = new Audit();
            int end = Math.min(ROUNDS, first + ROUNDS_PER_STORE);
            long startMillis = 1;
            for (int round = first; round < end; round++) {
                long began = System.nanoTime();
                try (ChildJvm victim = Victim.start(store, folder, round, audit.restartPositions())) {
                    if (round % 4 == 2) {
                        // The store is opened and replayed late in a start.
                        Thread.sleep(random.nextLong(startMillis / 2, startMillis));
                    } else {
                        victim.awaitLine(line -> line.startsWith("ack"));
                        startMillis = (System.nanoTime() - began) / 1_000_000;
                        Thread.sleep(random.nextInt(LONGEST_WORK_MILLIS));
                    }
                    victim.kill();
                    audit.read(round, victim.lines());
                }
            }
            System.out.println(kind + ", kills " + (first + 1) + " to " + end + ": " + audit.settle(store));
        }
    }

    @Test
    void onSqliteASecondProcessIsRefusedUntilTheFirstIsDead() {
        TestStore store = Kind.SQLITE.create(folder);
        Audit audit = new Audit();
        try (ChildJvm first = Victim.start(store, folder, 0, 0)) {
            first.awaitLine(line -> line.startsWith("ack"));
            assertThatThrownBy(() -> Victim.open(store))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContainingAll("Another process is using", "victim");
            try (Aggregation otherName = new Aggregation(store, "group?select=count(*) as n&completionManual=true")) {
                otherName.send(Map.of("x", 1));
                assertThat(otherName.drainRows()).containsExactly(Map.of("n", 1L));
            }
            first.kill();
            audit.read(0, first.lines());
        }
        audit.settle(store);
    }
}
