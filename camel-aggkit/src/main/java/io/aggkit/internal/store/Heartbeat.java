package io.aggkit.internal.store;

import io.aggkit.internal.exec.Background;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/** Shows a server that a session with locks is alive. Its one query also tells where other replicas have left blocks. */
public final class Heartbeat {
    private static final long MILLIS_BETWEEN_LOOKS = 50;
    private static final int LOOKS_PER_BEAT = 20;

    private final Database database;
    private final Map<String, Watcher> watchers = new ConcurrentHashMap<>();
    private final Future<?> beating;
    private long looks;

    /** Neither method may wait for anything. */
    public interface Watcher {
        boolean wantsBlocks();

        void blocksWait();
    }

    Heartbeat(Database database, BooleanSupplier hasLocks) {
        this.database = database;
        this.beating = Background.whenever(
                MILLIS_BETWEEN_LOOKS,
                () -> hasLocks.getAsBoolean() && (!watchers.isEmpty() || ++looks % LOOKS_PER_BEAT == 0),
                this::beat);
    }

    public void watch(BlockTable table, Watcher watcher) {
        watchers.put(table.name(), watcher);
    }

    public void unwatch(BlockTable table) {
        watchers.remove(table.name());
    }

    private void beat() {
        Map<String, Watcher> wanting = new HashMap<>(watchers);
        wanting.values().removeIf(watcher -> !watcher.wantsBlocks());
        try {
            database.whileConnected(open -> {
                if (wanting.isEmpty()) {
                    return Statements.query(open, "select 1", row -> true);
                }
                List<String> filled = Statements.query(
                        open,
                        "select watched from unnest(?::text[]) as watched,"
                                + " lateral (select from aggkit_blocks where name = watched order by block limit 1) as found",
                        row -> row.getString(1),
                        (Object) wanting.keySet().toArray(String[]::new));
                filled.forEach(name -> Objects.requireNonNull(wanting.get(name)).blocksWait());
                return filled;
            });
        } catch (StoreException e) {
            // The locks are gone with the connection, which those who held them notice.
            LoggerFactory.getLogger(Heartbeat.class).debug("A heartbeat has failed", e);
        }
    }

    void stop() {
        beating.cancel(false);
    }
}
