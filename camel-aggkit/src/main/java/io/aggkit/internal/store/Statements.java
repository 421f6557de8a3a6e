package io.aggkit.internal.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs SQL whose values are all parameters. */
public final class Statements {
    private static final int FETCH_ROWS = 64;

    private Statements() {}

    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }

    public static int update(Connection connection, String sql, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return bind(statement, parameters).executeUpdate();
        }
    }

    public static <T> List<T> query(
            Connection connection, String sql, RowReader<T> reader, @Nullable Object... parameters)
            throws SQLException {
        List<T> results = new ArrayList<>();
        visit(connection, sql, row -> results.add(reader.read(row)), parameters);
        return results;
    }

    /** Inside a transaction, only a few rows are in memory at a time. */
    static void visit(Connection connection, String sql, RowVisitor visitor, @Nullable Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setFetchSize(FETCH_ROWS);
            try (ResultSet rows = bind(statement, parameters).executeQuery()) {
                while (rows.next()) {
                    visitor.visit(rows);
                }
            }
        }
    }

    public static PreparedStatement bind(PreparedStatement statement, @Nullable Object... parameters)
            throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }
}
