package io.aggkit.internal.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** One file in a folder. A name is held by a lock on a file of its own, which the system frees when a process dies. */
final class Sqlite implements Dialect {
    static final String FILE = "aggkit.db";

    private static final int PAGES_KEPT_FREE = 8192;
    private static final int PAGES_FREED_AT_ONCE = 64;
    private static final int STEPS_OF_SHRINKING = 8;
    private static final long NANOS_OF_SHRINKING = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long NANOS_OF_LAST_SHRINKING = TimeUnit.SECONDS.toNanos(1);
    private static final int PAUSE_PER_SHRINKING_TIME = 10;
    private static final int BUSY_MILLIS = 30_000;
    private static final int MOST_LOG_BYTES_KEPT = 8 << 20;
    /** Closing any channel of a file frees the process's lock on it, so a held file is never opened again. */
    private static final Set<Path> HELD_IN_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path directory;
    private final Map<String, Lock> locks = new HashMap<>();

    /** Whether it has written pages, and so has deleted a journal or other pages. */
    private boolean hasDeleted;

    private long mayShrinkAt = System.nanoTime();

    private record Lock(Path file, FileChannel channel) {}

    Sqlite(Path directory) {
        this.directory = directory.toAbsolutePath();
    }

    @Override
    public Connection connect() throws SQLException {
        try {
            Files.createDirectories(directory.resolve("locks"));
        } catch (IOException e) {
            throw new SQLException("The folder cannot be made: " + e, e);
        }
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_MILLIS);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.enableFullSync(true);
        config.setJournalSizeLimit(MOST_LOG_BYTES_KEPT);
        config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        config.setGetGeneratedKeys(false);
        Connection connection =
                config.createConnection("jdbc:sqlite:" + directory.resolve(FILE).toUri());
        try (Statement statement = connection.createStatement()) {
            // In this order: a file can be made to shrink only before anything is written to it.
            statement.execute("pragma auto_vacuum = incremental");
            statement.execute("pragma journal_mode = wal");
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
        return connection;
    }

    @Override
    public String bytesType() {
        return "blob";
    }

    @Override
    public void lockForTransaction(Connection connection, String name) {
        // A transaction holds the whole file already.
    }

    @Override
    public <T> T withoutSync(Connection connection, Database.Work<T> work) throws SQLException {
        hasDeleted = true;
        Statements.update(connection, "pragma synchronous = normal");
        try {
            return Database.inTransaction(connection, work);
        } finally {
            Statements.update(connection, "pragma synchronous = full");
        }
    }

    /** Free pages are soon used again, so the file shrinks only once most of it is free. */
    @Override
    public void shrink(Connection connection) throws SQLException {

        String sql = "select freelist_count > max(page_count / 2, " + PAGES_KEPT_FREE
                + ") from pragma_freelist_count, pragma_page_count";
        long began = System.nanoTime();
        if (began - mayShrinkAt >= 0
                && Statements.query(connection, sql, row -> row.getBoolean(1)).get(0)) {
            boolean isQuick = freePages(connection, STEPS_OF_SHRINKING, NANOS_OF_SHRINKING);
            mayShrinkAt = isQuick ? began : began + PAUSE_PER_SHRINKING_TIME * (System.nanoTime() - began);
        }
    }

    /** Whether it was done in time. SQLite searches all free pages for each that it moves, which is slow in a large file. */
    private static boolean freePages(Connection connection, int steps, long nanos) throws SQLException {
        long end = System.nanoTime() + nanos;
        try (Statement statement = connection.createStatement()) {
            for (int step = 0; step < steps && end - System.nanoTime() > 0; step++) {
                statement.executeUpdate("pragma incremental_vacuum(" + PAGES_FREED_AT_ONCE + ")");
            }
        }
        return end - System.nanoTime() > 0;
    }

    @Override
    public boolean isServer() {
        return false;
    }

    @Override
    public boolean tryLock(Connection connection, String name) throws SQLException {
        try {
            Path file = directory
                    .toRealPath()
                    .resolve("locks")
                    .resolve(HexFormat.of().toHexDigits(Dialect.numberOf(name)));
            if (!HELD_IN_PROCESS.add(file)) {
                return false;
            }
            FileChannel channel = null;
            try {
                channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                if (channel.tryLock() != null) {
                    locks.put(name, new Lock(file, channel));
                }
                return locks.containsKey(name);
            } finally {
                if (!locks.containsKey(name)) {
                    release(file, channel);
                }
            }
        } catch (IOException e) {
            throw new SQLException("A lock file cannot be used: " + e, e);
        }
    }

    private static void release(Path file, @Nullable FileChannel channel) throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            HELD_IN_PROCESS.remove(file);
        }
    }

    @Override
    public void unlock(Connection connection, String name) throws SQLException {
        Lock lock = locks.remove(name);
        try {
            if (lock != null) {
                release(lock.file, lock.channel);
            }
        } catch (IOException e) {
            throw new SQLException("A lock file cannot be closed: " + e, e);
        }
    }

    @Override
    public void reset(Connection connection) throws SQLException {
        for (String name : List.copyOf(locks.keySet())) {
            unlock(connection, name);
        }
        if (hasDeleted) {
            freePages(connection, PAGES_KEPT_FREE / PAGES_FREED_AT_ONCE, NANOS_OF_LAST_SHRINKING);
        }
    }

    @Override
    public String toString() {
        return "the store in " + directory;
    }
}
