package io.aggkit.internal.store;

import io.aggkit.internal.value.Values;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One connection to the store, which its users take turns on. It is made when it is first needed, and again after a
 * fault. Holding one, however many names there are, keeps an application's pool free.
 */
public final class Database implements AutoCloseable {
    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final int SECONDS_TO_ANSWER = 10;
    private static final long NANOS_TO_LOCK = TimeUnit.SECONDS.toNanos(2);
    private static final long NANOS_FOR_OLD_SESSION = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int MILLIS_BETWEEN_ATTEMPTS = 50;

    private final Dialect dialect;
    private final ReentrantLock turn = new ReentrantLock(true);
    private final Set<String> locked = ConcurrentHashMap.newKeySet();
    private final Set<String> inUse = ConcurrentHashMap.newKeySet();
    private final Map<String, PreparedStatement> prepared = new HashMap<>();
    private @Nullable Connection connection;
    private long lastUsed;
    private long connectedAt;
    private final AtomicLong session = new AtomicLong();
    private @Nullable Heartbeat heartbeat;

    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private Database(Dialect dialect) {
        this.dialect = dialect;
    }

    public static Database sqlite(Path directory) {
        return new Database(new Sqlite(directory));
    }

    /** Whether a folder holds a store already. */
    public static boolean isSqliteIn(Path directory) {
        return Files.isRegularFile(directory.resolve(Sqlite.FILE));
    }

    public static Database postgres(DataSource dataSource) {
        return postgres(dataSource, "the store in the dataSource");
    }

    /** @param description what errors call it */
    public static Database postgres(DataSource dataSource, String description) {
        return new Database(new Postgres(dataSource, description));
    }

    /** Runs statements that each commit by themselves. */
    public <T> T run(Work<T> work) {
        turn.lock();
        try {
            if (connection != null && mayHaveEnded() && !connection.isValid(SECONDS_TO_ANSWER)) {
                disconnect(new SQLException("ended while idle"));
            }
            if (connection == null) {
                connection = dialect.connect();
                connectedAt = System.nanoTime();
                session.incrementAndGet();
            }
            return work.run(connection);
        } catch (SQLException e) {
            disconnect(e);
            throw new StoreException("Cannot use " + this + ": " + e.getMessage(), e);
        } finally {
            lastUsed = System.nanoTime();
            turn.unlock();
        }
    }

    /** Runs the work unless the connection is gone, and then does not make one. */
    void whileConnected(Work<?> work) {
        turn.lock();
        try {
            if (connection != null) {
                lastUsed = System.nanoTime();
                run(work);
            }
        } finally {
            turn.unlock();
        }
    }

    public <T> List<T> query(String sql, Statements.RowReader<T> reader, @Nullable Object... parameters) {
        return run(open -> Statements.query(open, sql, reader, parameters));
    }

    /** @return how many rows it changed */
    public int update(String sql, @Nullable Object... parameters) {
        return run(open -> Statements.update(open, sql, parameters));
    }

    /** As {@link #update}, for a statement of each commit, which stays prepared. */
    public int updateOften(String sql, @Nullable Object... parameters) {
        return run(open -> {
            PreparedStatement statement = prepared.get(sql);
            if (statement == null) {
                statement = open.prepareStatement(sql);
                prepared.put(sql, statement);
            }
            try {
                return Statements.bind(statement, parameters).executeUpdate();
            } finally {
                statement.clearParameters();
            }
        });
    }

    private boolean mayHaveEnded() {
        return dialect.isServer() && turn.getHoldCount() == 1 && System.nanoTime() - lastUsed > IDLE_NANOS;
    }

    /** Counts the connections. Between two, another process may have had our names, and the last writes may be lost. */
    public long session() {
        return session.get();
    }

    /** Call it after a large deletion. */
    public void shrink() {
        run(open -> {
            dialect.shrink(open);
            return true;
        });
    }

    /** A transaction that need not be safe before a later one is. */
    public <T> T withoutSync(Work<T> work) {
        return run(open -> dialect.withoutSync(open, work));
    }

    /** Keeps this session's locks, on a server, from being taken for those of a paused process. */
    public synchronized Heartbeat heartbeat() {
        if (heartbeat == null) {
            heartbeat = new Heartbeat(this, () -> !locked.isEmpty());
        }
        return heartbeat;
    }

    public boolean isServer() {
        return dialect.isServer();
    }

    /** Keeps other processes that ask for this name waiting. Call it inside a transaction. */
    public void lockForTransaction(Connection open, String name) throws SQLException {
        dialect.lockForTransaction(open, name);
    }

    /** Inside another transaction, the work is part of that one. */
    public <T> T transaction(Work<T> work) {
        return run(open -> inTransaction(open, work));
    }

    static <T> T inTransaction(Connection open, Work<T> work) throws SQLException {
        if (!open.getAutoCommit()) {
            return work.run(open);
        }
        open.setAutoCommit(false);
        try {
            T result = work.run(open);
            // By JDBC's rules this commits.
            open.setAutoCommit(true);
            return result;
        } catch (SQLException | RuntimeException | Error e) {
            try {
                open.rollback();
                open.setAutoCommit(true);
            } catch (SQLException rollback) {
                // Only an SQLException ends the connection, on which later statements would never commit.
                SQLException broken = new SQLException(e.getMessage(), e);
                broken.addSuppressed(rollback);
                throw broken;
            }
            throw e;
        }
    }

    /**
     * Makes a table unless it is there, so that a role without the right to make tables can use existing ones.
     *
     * @param columns with {@code BYTES} for the database's type of bytes
     * @return whether it was missing
     */
    public boolean createTable(String table, String columns) {
        return transaction(open -> {
            dialect.lockForTransaction(open, "");
            if (hasTable(open, table)) {
                return false;
            }
            Statements.update(
                    open,
                    "create table if not exists " + table + " (" + columns.replace("BYTES", dialect.bytesType()) + ")");
            return true;
        });
    }

    /** False for a table that is not there. */
    public boolean hasRows(String table) {
        return run(open -> hasTable(open, table)
                && !Statements.query(open, "select 1 from " + table + " limit 1", row -> true)
                        .isEmpty());
    }

    static boolean hasTable(Connection open, String table) throws SQLException {
        try (ResultSet found = open.getMetaData().getTables(null, open.getSchema(), table, null)) {
            return found.next();
        }
    }

    /** Reserves a name among the users of this object, who share its locks. */
    public void reserve(String name) {
        if (!inUse.add(name)) {
            throw new StoreException(Values.quote(name) + " is in use twice in " + this, null);
        }
    }

    /** Whether this process has the name, as far as it knows. */
    public boolean holds(String name) {
        return locked.contains(name);
    }

    /**
     * Takes a name unless another process has it.
     *
     * @param patient whether to wait a moment for it, which holds up every other user of this connection
     */
    public boolean tryLock(String name, boolean patient) {
        return run(open -> {
            // A process that was just killed may hold its lock a moment longer, and so may our own last session.
            long deadline = patient
                    ? System.nanoTime() + NANOS_TO_LOCK
                    : connectedAt + (isServer() ? NANOS_FOR_OLD_SESSION : 0);
            while (!holds(name)) {
                if (dialect.tryLock(open, name)) {
                    locked.add(name);
                    if (isServer()) {
                        heartbeat();
                    }
                } else if (System.nanoTime() - deadline >= 0) {
                    return false;
                } else {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(MILLIS_BETWEEN_ATTEMPTS));
                }
            }
            return true;
        });
    }

    /** @throws NameTaken unless {@link #tryLock} succeeds */
    public void lock(String name, boolean patient) {
        if (!tryLock(name, patient)) {
            throw new NameTaken("Another process is using " + Values.quote(name) + " in " + this
                    + ". Stop it, or use another name or store");
        }
    }

    public void unlock(String name) {
        turn.lock();
        try {
            if (locked.remove(name) && connection != null) {
                dialect.unlock(connection, name);
            }
        } catch (SQLException e) {
            disconnect(e);
        } finally {
            turn.unlock();
        }
    }

    public void release(String name) {
        unlock(name);
        inUse.remove(name);
    }

    private void disconnect(Exception cause) {
        Connection open = connection;
        connection = null;
        locked.clear();
        prepared.clear();
        if (open != null) {
            try (open) {
                dialect.reset(open);
            } catch (SQLException e) {
                // A connection that is broken has lost its locks anyway.
                cause.addSuppressed(e);
            }
        }
    }

    @Override
    public void close() {
        turn.lock();
        try {
            synchronized (this) {
                if (heartbeat != null) {
                    heartbeat.stop();
                }
                heartbeat = null;
            }
            disconnect(new SQLException("closed"));
        } finally {
            turn.unlock();
        }
    }

    @Override
    public String toString() {
        return dialect.toString();
    }
}
