package io.aggkit.internal.store;

import io.aggkit.internal.codec.Digests;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;

/**
 * The keys of one idempotent repository, each as a hash. On a server, a key that is being worked on is a row too: a
 * claim, which holds for as long as its process holds a lock.
 */
public final class IdempotentTable {
    private static final long CLAIMED = Long.MIN_VALUE;
    private static final int MOST_EXPIRED_AT_ONCE = 5000;
    private static final String ROW = " where name = ? and high = ? and low = ?";
    private static final String UPSERT =
            " on conflict (name, high, low) do update set stored_at = excluded.stored_at, claimant = excluded.claimant";
    private static final String IS_DEAD_CLAIM = "case when stored.stored_at <> " + CLAIMED + " then false"
            + " else pg_try_advisory_xact_lock_shared(stored.claimant # " + Postgres.SCHEMA + ") end";

    private final Database database;
    private final String name;
    private final String process = "claimant:" + UUID.randomUUID();

    public record Hash(long high, long low) {
        public static Hash of(String key) {
            ByteBuffer hash = ByteBuffer.wrap(Digests.sha256(key.getBytes(StandardCharsets.UTF_8)));
            return new Hash(hash.getLong(), hash.getLong());
        }
    }

    public IdempotentTable(Database database, String name) {
        this.database = database;
        this.name = name;
    }

    /** A claim that could not be released ends with the session in which that failed. Call it in the database's turn. */
    private String claimant() {
        return process + ":" + database.session();
    }

    public boolean isEmpty() {
        return database.query("select 1 from aggkit_keys where name = ? limit 1", row -> true, name)
                .isEmpty();
    }

    /** Whether it was stored after this time, or another process has claimed it. */
    public boolean contains(Hash key, long after) {
        String isClaimed = database.isServer() ? " or (stored_at = " + CLAIMED + " and not " + IS_DEAD_CLAIM + ")" : "";
        return !database.query(
                        "select 1 from aggkit_keys stored" + ROW + " and (stored_at > ?" + isClaimed + ")",
                        row -> true,
                        name,
                        key.high,
                        key.low,
                        after)
                .isEmpty();
    }

    /** False if {@link #contains} holds. Claims within this process are the caller's to tell apart. */
    public boolean claim(Hash key, long after) {
        if (!database.isServer()) {
            return !contains(key, after);
        }
        // A claim ends with its session anyway, so it need not wait for the disk.
        String sql = "insert into aggkit_keys as stored select ?, ?, ?, " + CLAIMED + ", ?"
                + " from set_config('synchronous_commit', 'off', true)" + UPSERT
                + " where (stored.stored_at <> " + CLAIMED + " and stored.stored_at <= ?) or " + IS_DEAD_CLAIM;
        return database.run(open -> {
            database.lock(claimant(), false);
            return Statements.update(open, sql, name, key.high, key.low, Dialect.numberOf(claimant()), after) > 0;
        });
    }

    public void release(Hash key) {
        if (database.isServer()) {
            database.run(open -> database.update(
                    "delete from aggkit_keys" + ROW + " and claimant = ?",
                    name,
                    key.high,
                    key.low,
                    Dialect.numberOf(claimant())));
        }
    }

    /** Stores the keys at this time, but for those that were stored after the other. */
    public void store(List<Hash> keys, long time, long after) {
        // In one order, so that two replicas cannot wait for each other.
        List<Hash> sorted = keys.stream()
                .distinct()
                .sorted(Comparator.comparingLong(Hash::high))
                .toList();
        String sql =
                "insert into aggkit_keys as stored values (?, ?, ?, ?, 0)" + UPSERT + " where stored.stored_at <= ?";
        Database.Work<int[]> work = open -> {
            try (PreparedStatement upsert = open.prepareStatement(sql)) {
                for (Hash key : sorted) {
                    Statements.bind(upsert, name, key.high, key.low, time, after)
                            .addBatch();
                }
                return upsert.executeBatch();
            }
        };
        if (sorted.size() == 1) {
            database.run(work);
        } else {
            database.transaction(work);
        }
    }

    /** Whether it had been stored after this time. */
    public boolean remove(Hash key, long after) {
        return database.query(
                        "delete from aggkit_keys" + ROW + " returning stored_at",
                        row -> row.getLong(1) > after,
                        name,
                        key.high,
                        key.low)
                .contains(true);
    }

    public void clear() {
        database.update("delete from aggkit_keys where name = ?", name);
    }

    /** Deletes some of the keys that were stored up to this time, and tells whether more may be left. */
    public boolean expire(long upTo) {
        return database.update(
                        "delete from aggkit_keys where (name, high, low) in (select name, high, low from aggkit_keys"
                                + " where name = ? and stored_at > " + CLAIMED + " and stored_at <= ? limit "
                                + MOST_EXPIRED_AT_ONCE + ")"
                                + " and stored_at > " + CLAIMED + " and stored_at <= ?",
                        name,
                        upTo,
                        upTo)
                == MOST_EXPIRED_AT_ONCE;
    }

    /** Call it before the first claim. */
    public void deleteDeadClaims() {
        if (database.isServer()) {
            database.update(
                    "delete from aggkit_keys stored where name = ? and stored_at = ? and " + IS_DEAD_CLAIM,
                    name,
                    CLAIMED);
        }
    }

    /** Ends the claims of this process. */
    public void close() {
        database.unlock(claimant());
    }
}
