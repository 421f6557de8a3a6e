package io.aggkit.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Exploring;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.state.StoredValue;
import io.aggkit.internal.store.TestStore.Kind;
import io.aggkit.internal.store.pages.JournaledState;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** Random changes on a store with a tiny cache, against a map. */
final class PagedStoreTest {
    private static final int CHANGES = 400;
    private static final int KEYS = 3000;

    @TempDir
    Path folder;

    private final Random random = new Random(Exploring.seed(1));
    private final StateCache cache = new StateCache(64 << 10);
    private NavigableMap<byte[], byte[]> model = new TreeMap<>(Arrays::compareUnsigned);
    private long serial;

    private record State(Entries entries) implements JournaledState.State {}

    private JournaledState<State> open(Database database) {
        return new JournaledState<>(
                new StoredName(database, "random"), cache, (store, formatOne) -> new State(new Entries(store)));
    }

    @OnBothDatabases
    void itHoldsWhatAMapHoldsThroughSpillsRollbacksStopsAndKills(Kind kind) {
        TestStore store = kind.create(folder);
        for (int life = 0; life < 4; life++) {
            String killed;
            try (Database database = store.connect();
                    JournaledState<State> state = open(database)) {
                state.change(this::check);
                for (int change = 0; change < CHANGES; change++) {
                    GroupCommits.Commit commit = state.change(current -> {
                        change(current.entries);
                        return state.latest();
                    });
                    if (random.nextInt(3) == 0) {
                        commit.await();
                    }
                }
                state.keepUp();
                state.change(this::check);
                // In the connection's turn, nothing is written meanwhile.
                TestStore running = store;
                killed = database.run(open -> running.dump());
            }
            if (life % 2 == 0) {
                store = kind.create(folder);
                store.execute(killed);
            }
        }
        long live = model.entrySet().stream()
                .mapToLong(entry -> entry.getKey().length + entry.getValue().length)
                .sum();
        assertThat(store.bytes())
                .as("what was replaced or rolled back has gone")
                .isLessThan(8 * live);
    }

    private void change(Entries entries) {
        NavigableMap<byte[], byte[]> changed = new TreeMap<>(model);
        for (int left = random.nextInt(40) == 0 ? 1500 : random.nextInt(12); left > 0; left--) {
            byte[] key = random.nextBoolean()
                    ? Space.GROUP.key(random.nextInt(KEYS))
                    : Space.BEGAN.key(random.nextInt(50), serial++);
            byte[] value = new byte[random.nextInt(200) == 0 ? 5000 : random.nextInt(30)];
            random.nextBytes(value);
            byte[] existing = changed.ceilingKey(key);
            if (random.nextInt(5) < 2 && existing != null) {
                entries.remove(existing);
                changed.remove(existing);
            } else {
                entries.put(key, StoredValue.of(value));
                changed.put(key, value);
            }
            entries.makeRoom();
        }
        if (random.nextInt(6) == 0) {
            entries.rollBack();
        } else {
            entries.commit();
            model = changed;
        }
    }

    private boolean check(State state) {
        List<byte[]> keys = IntStream.range(0, KEYS).mapToObj(Space.GROUP::key).toList();
        state.entries.fetch(() -> keys.subList(0, KEYS / 2));
        for (byte[] key : keys) {
            StoredValue value = state.entries.get(key);
            assertThat(value == null ? null : value.bytes()).isEqualTo(model.get(key));
        }
        state.entries.rollBack();
        for (int time : List.of(0, 25)) {
            byte[] from = Space.BEGAN.key(time, 0);
            assertThat(spelled(state.entries.scan(from, Integer.MAX_VALUE)))
                    .isEqualTo(spelled(model.tailMap(from).entrySet()));
        }
        return true;
    }

    private static List<String> spelled(Collection<Map.Entry<byte[], byte[]>> entries) {
        return entries.stream()
                .map(entry -> Arrays.toString(entry.getKey()) + Arrays.hashCode(entry.getValue()))
                .toList();
    }
}
