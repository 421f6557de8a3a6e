package io.aggkit.store;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** A name is held by an advisory lock of the connection that writes it, so whoever has lost the lock cannot write. */
final class Postgres implements Dialect {
    private static final int SILENCE_MILLIS = 120_000;
    /** Advisory locks are per database, and two schemas are two stores. */
    private static final String LOCK = "(? # hashtext(current_schema())::bigint)";

    private final DataSource dataSource;
    private final String description;

    Postgres(DataSource dataSource, String description) {
        this.description = description;
        this.dataSource = dataSource;
    }

    @Override
    public Connection connect() throws SQLException {
        Connection connection = dataSource.getConnection();
        try {
            String product = connection.getMetaData().getDatabaseProductName();
            if (!product.equals("PostgreSQL")) {
                throw new SQLException(
                        "dataSource has to be PostgreSQL, not " + product + ". Without one, SQLite is used");
            }
            connection.setAutoCommit(true);
            connection.setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public String bytesType() {
        return "bytea";
    }

    @Override
    public void lockSchema(Connection connection) throws SQLException {
        Statements.query(connection, "select pg_advisory_xact_lock" + LOCK, row -> true, Dialect.numberOf(""));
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
    public void unlockAll(Connection connection) throws SQLException {
        Statements.query(connection, "select pg_advisory_unlock_all()", row -> true);
    }

    @Override
    public String toString() {
        return description;
    }
}
