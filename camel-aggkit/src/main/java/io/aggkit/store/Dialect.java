package io.aggkit.store;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;

/** What differs between the two databases. */
interface Dialect {
    Connection connect() throws SQLException;

    String bytesType();

    /** Keeps other processes from changing the schema until this transaction ends. */
    void lockSchema(Connection connection) throws SQLException;

    /** Takes a name for this process, until it is unlocked, the connection ends, or the process dies. */
    boolean tryLock(Connection connection, String name) throws SQLException;

    void unlock(Connection connection, String name) throws SQLException;

    /** Gives up every name, before the connection is closed or goes back to its pool. */
    void unlockAll(Connection connection) throws SQLException;

    /** A number that stands for a name, the same in every process. */
    static long numberOf(String name) {
        return UUID.nameUUIDFromBytes(("aggkit:" + name).getBytes(StandardCharsets.UTF_8))
                .getMostSignificantBits();
    }
}
