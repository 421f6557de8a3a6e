package io.aggkit.internal.store;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;

/** What differs between the two databases. */
interface Dialect {
    Connection connect() throws SQLException;

    String bytesType();

    /** Follows a large deletion, for a database that does not give room back by itself. */
    default void shrink(Connection connection) throws SQLException {}

    /** Runs a transaction whose commit does not wait for the disk. */
    <T> T withoutSync(Connection connection, Database.Work<T> work) throws SQLException;

    /** Keeps other processes that ask for this name waiting until this transaction ends. */
    void lockForTransaction(Connection connection, String name) throws SQLException;

    /** Whether it is another process: one that can end an idle connection, or fail over and lose its last commits. */
    boolean isServer();

    /** Takes a name for this process, until it is unlocked, the connection ends, or the process dies. */
    boolean tryLock(Connection connection, String name) throws SQLException;

    void unlock(Connection connection, String name) throws SQLException;

    /** Gives up every name and setting, before the connection is closed or goes back to its pool. */
    void reset(Connection connection) throws SQLException;

    /** A number that stands for a name, the same in every process. */
    static long numberOf(String name) {
        return UUID.nameUUIDFromBytes(("aggkit:" + name).getBytes(StandardCharsets.UTF_8))
                .getMostSignificantBits();
    }
}
