package io.aggkit.testing;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** A database of a {@link PostgresServer}, and a role to use it as. */
public record PostgresDatabase(int port, String name, String user, String password) {
    /** A data source without a pool, such as a child process makes from a {@link #url}. */
    public static DataSource dataSource(String url) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(url);
        return source;
    }

    public DataSource dataSource() {
        return dataSource(url());
    }

    /** The JDBC URL, with user and password. */
    public String url() {
        return "jdbc:postgresql://%s:%s/%s?user=%s&password=%s"
                .formatted(PostgresServer.HOST, port, name, user, password);
    }

    /** What points {@code psql} at this database. */
    public Map<String, String> environment() {
        return Map.of(
                "PGHOST", PostgresServer.HOST,
                "PGPORT", String.valueOf(port),
                "PGDATABASE", name,
                "PGUSER", user,
                "PGPASSWORD", password);
    }

    /** The same database as a role that exists, which is given a password for that. */
    public PostgresDatabase as(String role) {
        execute("alter role " + role + " login password '" + password + "'");
        return new PostgresDatabase(port, name, role, password);
    }

    public void execute(String sql) {
        try (Connection connection = dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql + " failed", e);
        }
    }
}
