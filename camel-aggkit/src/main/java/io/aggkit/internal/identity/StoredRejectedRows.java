package io.aggkit.internal.identity;

import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.SideTables;
import io.aggkit.internal.store.Statements;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Rejected rows in a table of the store. The id of a taken row stays for a week, so that its input can come again. */
public final class StoredRejectedRows implements RejectedRows {
    private static final int ROWS_AT_ONCE = 100;
    private static final long POSITIONS_PER_MILLI = 1000;
    private static final long KEPT_POSITIONS = Duration.ofDays(7).toMillis() * POSITIONS_PER_MILLI;

    private final Database database;
    private final String name;
    private final Clock clock;
    private final RejectionLog log;
    private final AtomicLong lastPosition = new AtomicLong();
    private volatile boolean hasTable;

    public StoredRejectedRows(Database database, String name, Clock clock, RejectionLog log) {
        this.database = database;
        this.name = name;
        this.clock = clock;
        this.log = log;
    }

    /** How many rows wait, by name. */
    public static Map<String, Long> counts(Database database) {
        Map<String, Long> counts = new TreeMap<>();
        if (SideTables.REJECTED.isIn(database)) {
            database.query(
                            "select name, count(*) from aggkit_rejected where taken = 0 group by name",
                            row -> Map.entry(row.getString(1), row.getLong(2)))
                    .forEach(count -> counts.put(count.getKey(), count.getValue()));
        }
        return counts;
    }

    @Override
    public void keep(List<RejectedRow> rows) {
        if (!hasTable) {
            SideTables.REJECTED.create(database);
            hasTable = true;
        }
        database.transaction(open -> {
                    List<RejectedRow> added = new ArrayList<>();
                    for (RejectedRow row : rows) {
                        String sql = "insert into aggkit_rejected values (?, ?, 0, ?, ?) on conflict do nothing";
                        if (Statements.update(open, sql, name, row.id(), nextPosition(), row.toBytes()) > 0) {
                            added.add(row);
                        }
                    }
                    return added;
                })
                .forEach(log::add);
    }

    private long nextPosition() {
        return lastPosition.updateAndGet(last -> Math.max(last + 1, clock.millis() * POSITIONS_PER_MILLI));
    }

    /** The oldest rows that wait. */
    public List<RejectedRow> first(int most) {
        hasTable = hasTable || SideTables.REJECTED.isIn(database);
        return !hasTable
                ? List.of()
                : database.query(
                        "select data from aggkit_rejected where name = ? and taken = 0 order by position, id limit ?",
                        row -> RejectedRow.read(row.getBytes(1)),
                        name,
                        most);
    }

    @Override
    public int deliver(Taker taker, BooleanSupplier goesOn) throws Exception {
        List<RejectedRow> taken = new ArrayList<>();
        try {
            for (RejectedRow row : first(ROWS_AT_ONCE)) {
                if (goesOn.getAsBoolean()) {
                    taker.take(row);
                    taken.add(row);
                }
            }
        } finally {
            forget(taken);
        }
        return taken.size();
    }

    public void forget(List<RejectedRow> taken) {
        if (taken.isEmpty()) {
            return;
        }
        database.transaction(open -> {
            long now = nextPosition();
            for (RejectedRow row : taken) {
                Statements.update(
                        open,
                        "update aggkit_rejected set taken = 1, position = ?, data = null where name = ? and id = ?",
                        now,
                        name,
                        row.id());
            }
            return Statements.update(
                    open,
                    "delete from aggkit_rejected where name = ? and taken = 1 and position < ?",
                    name,
                    now - KEPT_POSITIONS);
        });
    }

    /** Deletes all, taken or not. */
    public void discard() {
        if (SideTables.REJECTED.isIn(database)) {
            database.update("delete from aggkit_rejected where name = ?", name);
        }
    }
}
