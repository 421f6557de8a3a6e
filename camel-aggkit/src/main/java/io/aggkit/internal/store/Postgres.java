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
    private static final String LOCK = "(? # hashtext(current_schema())::bigint)";

    /** A process id is used again, but not with the same start. */
    private static final String SESSION = "pid || '@' || extract(epoch from backend_start)";
    /** The session holds locks: it must outlast a quiet night, and end within a minute when its machine is gone. */
    private static final String SETTINGS = " from pg_settings join (values ('idle_session_timeout', '0'),"
            + " ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10'), ('tcp_keepalives_count', '3'),"
            + " ('tcp_user_timeout', '60000')) as own (name, wanted) using (name)";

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
    }

    @Override
    public boolean isServer() {
        return true;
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
        return Statements.query(
                        connection,
                        "select pg_try_advisory_lock" + LOCK,
                        row -> row.getBoolean(1),
                        Dialect.numberOf(name))
                .get(0);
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
