package io.aggkit.internal.store;

import io.aggkit.internal.exec.Daemons;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A name is held by an advisory lock of the connection that writes it, so whoever has lost the lock cannot write. */
final class Postgres implements Dialect {
    private static final int SILENCE_MILLIS = 120_000;
    /** Advisory locks are per database, and two schemas are two stores. */
    static final String SCHEMA = "hashtext(current_schema())::bigint";

    private static final String LOCK = "(? # " + SCHEMA + ")";

    /** Held by each session that has a {@link Heartbeat}, which one of format 1 has not. */
    private static final long HAS_HEARTBEAT = Dialect.numberOf("heartbeat");

    private static final String HOLDERS =
            "select pid from pg_locks where locktype = 'advisory' and granted and objsubid = 1"
                    + " and database = (select oid from pg_database where datname = current_database())"
                    + " and (classid::bigint << 32 | objid::bigint) = " + LOCK;

    /** A process that is paused or cut off keeps its session, so the next in line ends that. */
    private static final String END_IF_SILENT = "select pg_terminate_backend(pid) from pg_stat_activity"
            + " where pid in (" + HOLDERS + " intersect " + HOLDERS + ") and usename = session_user"
            + " and wait_event in ('ClientRead', 'ClientWrite') and state_change < clock_timestamp() - interval '5 seconds'";

    /** A process id is used again, but not with the same start. */
    private static final String SESSION = "pid || '@' || extract(epoch from backend_start)";
    /**
     * The session holds locks: it must outlast a quiet night, and end within a minute when its machine is gone. A plan
     * that was made for an empty table must not read all of a full one.
     */
    private static final String SETTINGS = " from pg_settings join (values ('idle_session_timeout', '0'),"
            + " ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10'), ('tcp_keepalives_count', '3'),"
            + " ('tcp_user_timeout', '60000'), ('idle_in_transaction_session_timeout', '60000'),"
            + " ('enable_seqscan', 'off'), ('enable_bitmapscan', 'off'), ('jit', 'off')) as own (name, wanted) using (name)";

    private final DataSource dataSource;
    private final String description;
    private @Nullable String session;

    Postgres(DataSource dataSource, String description) {
        this.description = description;
        this.dataSource = dataSource;
    }

    /** On a thread of its own, where a DataSource that knows of transactions cannot hand out the caller's. */
    @Override
    public Connection connect() throws SQLException {
        CompletableFuture<Connection> made = new CompletableFuture<>();
        Daemons.named("aggkit-connect")
                .newThread(() -> {
                    try {
                        made.complete(open());
                    } catch (SQLException | RuntimeException | Error e) {
                        made.completeExceptionally(e);
                    }
                })
                .start();
        try {
            return made.join();
        } catch (CompletionException e) {
            Throwable cause = Objects.requireNonNull(e.getCause());
            throw cause instanceof SQLException refused ? refused : new SQLException(cause.getMessage(), cause);
        }
    }

    private Connection open() throws SQLException {
        Connection connection = dataSource.getConnection();
        try {
            String product = connection.getMetaData().getDatabaseProductName();
            if (!product.equals("PostgreSQL")) {
                throw new SQLException(
                        "dataSource has to be PostgreSQL, not " + product + ". Without one, SQLite is used");
            }
            connection.setAutoCommit(true);
            connection.setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
            replaceSession(connection);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** The server may not have noticed that our last connection broke, and would keep its locks. */
    private void replaceSession(Connection connection) throws SQLException {
        if (session != null) {
            Statements.query(
                    connection,
                    "select pg_terminate_backend(pid) from pg_stat_activity where pid <> pg_backend_pid() and "
                            + SESSION + " = ?",
                    row -> true,
                    session);
        }
        session = Statements.query(
                        connection,
                        "select " + SESSION + " from pg_stat_activity where pid = pg_backend_pid()",
                        row -> row.getString(1))
                .get(0);
        Statements.query(connection, "select set_config(name, wanted, false)" + SETTINGS, row -> true);
        Statements.query(connection, "select pg_advisory_lock_shared" + LOCK, row -> true, HAS_HEARTBEAT);
    }

    @Override
    public boolean isServer() {
        return true;
    }

    @Override
    public <T> T withoutSync(Connection connection, Database.Work<T> work) throws SQLException {
        return Database.inTransaction(connection, same -> {
            Statements.update(same, "set local synchronous_commit = off");
            return work.run(same);
        });
    }

    @Override
    public String bytesType() {
        return "bytea";
    }

    @Override
    public void lockForTransaction(Connection connection, String name) throws SQLException {
        Statements.query(connection, "select pg_advisory_xact_lock" + LOCK, row -> true, Dialect.numberOf(name));
    }

    @Override
    public boolean tryLock(Connection connection, String name) throws SQLException {
        long number = Dialect.numberOf(name);
        boolean taken = Statements.query(
                        connection, "select pg_try_advisory_lock" + LOCK, row -> row.getBoolean(1), number)
                .get(0);
        if (!taken) {
            Statements.query(connection, END_IF_SILENT, row -> true, number, HAS_HEARTBEAT);
        }
        return taken;
    }

    @Override
    public void unlock(Connection connection, String name) throws SQLException {
        Statements.query(connection, "select pg_advisory_unlock" + LOCK, row -> true, Dialect.numberOf(name));
    }

    @Override
    public void reset(Connection connection) throws SQLException {
        Statements.query(connection, "select pg_advisory_unlock_all()", row -> true);
        Statements.query(connection, "select set_config(name, null, false)" + SETTINGS, row -> true);
        // It may go on in a pool, as someone else's.
        session = null;
    }

    @Override
    public String toString() {
        return description;
    }
}
