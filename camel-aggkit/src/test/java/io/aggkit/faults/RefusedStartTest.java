package io.aggkit.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.internal.store.OnBothDatabases;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.store.TestStore;
import io.aggkit.internal.store.TestStore.Kind;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;

/** What is stored but cannot be used stops the start, and is left as it is. */
final class RefusedStartTest {
    private static final String COUNT = "group?select=count(*) as n&messageId=id&maxAge=1h";
    private static final String LAST = "group?where=id >= 0&select=last(x) as x&messageId=id&maxAge=1h";

    @TempDir
    Path folder;

    /** As a kill leaves it: a run with one row, and a row in each of the blocks 3 to 5. */
    private String killedStore() {
        TestStore store = Kind.SQLITE.create(folder);
        try (Aggregation live = new Aggregation(store, COUNT)) {
            live.send(row(0));
        }
        try (Aggregation live = new Aggregation(store, COUNT)) {
            for (int id = 1; id <= 3; id++) {
                live.send(row(id));
            }
            assertThat(store.number("select first_after_snapshot from aggkit_names"))
                    .isEqualTo(3);
            return store.dump();
        }
    }

    private static Map<String, ?> row(int id) {
        return Map.of("id", id, "x", "x" + id);
    }

    private static void assertRefused(TestStore store, String definition, String... words) {
        String before = store.blocks();
        assertThatThrownBy(() -> new Aggregation(store, definition))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll(words);
        assertThat(store.blocks()).isEqualTo(before);
    }

    @OnBothDatabases
    void damageIsNamedAndABackupMendsIt(Kind kind) {
        String backup = killedStore();
        TestStore store = kind.create(folder);
        store.execute(backup);
        record Damage(String statement, String part, long block) {}
        long page = 1L << 32;
        for (Damage damage : new Damage[] {
            new Damage("update aggkit_blocks set data = substr(data, 2) where block = " + page, "state", page),
            new Damage("delete from aggkit_blocks where block = " + page, "state", page),
            new Damage("delete from aggkit_blocks where block > " + page, "state", page + 255),
            new Damage("update aggkit_blocks set data = substr(data, 2) where block = 0", "state", 0),
            new Damage("delete from aggkit_blocks", "state", 0),
            new Damage("update aggkit_blocks set data = x'00' where block = 5", "journal", 5),
            new Damage("update aggkit_blocks set data = x'' where block = 3", "journal", 3),
            new Damage("delete from aggkit_blocks where block = 4", "journal", 4),
            new Damage("delete from aggkit_blocks where block in (4, 5)", "journal", 4),
            new Damage(
                    "delete from aggkit_blocks where block = 4\nupdate aggkit_blocks set block = 4 where block = 5",
                    "journal",
                    4),
            new Damage("delete from aggkit_names", "journal", 0)
        }) {
            store.execute(damage.statement);
            assertRefused(store, COUNT, "The " + damage.part, "totals", "damaged at block " + damage.block, "backup");
            store.execute("drop table aggkit_names\ndrop table aggkit_blocks\n" + backup);
        }
        try (Aggregation live = new Aggregation(store, COUNT)) {
            assertThat(live.drainRows()).containsExactly(Map.of("n", 4L));
        }
    }

    @OnBothDatabases
    void openGroupsOfAnotherDefinitionAreRefusedAndTheWayOutWorks(Kind kind) {
        TestStore store = kind.create(folder);
        store.execute(killedStore());
        assertRefused(store, LAST, "another definition", "count(*)", "flush it");
        try (Aggregation old = new Aggregation(store, COUNT)) {
            assertThat(old.drainRows()).containsExactly(Map.of("n", 4L));
        }
        try (Aggregation changed = new Aggregation(store, LAST)) {
            changed.send(row(9));
            changed.send(row(1));
            assertThat(changed.drainRows())
                    .as("identities outlive a definition")
                    .containsExactly(Map.of("x", "x9"));
        }
    }

    @OnBothDatabases
    void waitingGroupsAreDeliveredUnderANewDefinition(Kind kind) {
        TestStore store = kind.create(folder);
        try (Aggregation old = new Aggregation(store, COUNT + "&completionSize=1")) {
            old.send(row(1));
        }
        try (Aggregation changed = new Aggregation(store, LAST)) {
            changed.send(row(2));
            assertThat(changed.drainRows()).containsExactly(Map.of("n", 1L), Map.of("x", "x2"));
        }
    }

    @OnBothDatabases
    void timesAndLimitsCanChangeUnderOpenGroups(Kind kind) {
        TestStore store = kind.create(folder);
        store.execute(killedStore());
        try (Aggregation live = new Aggregation(store, COUNT.replace("1h", "2h") + "&maxGroups=5")) {
            assertThat(live.drainRows()).containsExactly(Map.of("n", 4L));
        }
    }

    @OnBothDatabases
    void afterARestoreNoIdStandsForAnotherGroup(Kind kind) {
        String backup = killedStore();
        Set<String> ids = new HashSet<>();
        for (int restore = 0; restore < 2; restore++) {
            TestStore store = kind.create(folder);
            store.execute(backup);
            try (Aggregation live = new Aggregation(store, COUNT)) {
                live.send(row(10 + restore));
                live.drain().forEach(delivery -> ids.add(delivery.id()));
            }
        }
        assertThat(ids).hasSize(2);
    }
}
