package io.aggkit.benchmarks;

import java.io.File;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * DuckDB on as many threads as aggkit has. It holds its answer as the temporary table {@code answer}, and reads each cell of it in SQL, so that JDBC's fetching is not counted against it.
 */
final class DuckDb implements AutoCloseable {
    private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

    DuckDb() throws SQLException {
        execute("set autoinstall_known_extensions = false");
        execute("set threads = " + Runtime.getRuntime().availableProcessors());
    }

    static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }

    /** Makes the file the table {@code input} of a query. */
    static String over(File file, String query) {
        String reader = file.getName().endsWith(".jsonl") ? "read_ndjson" : "read_csv";
        return "with input as not materialized (from " + reader + "(" + literal(file) + ")) " + query;
    }

    DataSource dataSource() {
        return new SingleConnectionDataSource(connection, true);
    }

    String name() throws SQLException {
        return "DuckDB " + connection.getMetaData().getDatabaseProductVersion();
    }

    Timing time(File file, int rows, String query) throws Exception {
        return time(rows, over(file, query));
    }

    Timing time(int rows, String query) throws Exception {
        execute("drop table if exists answer");
        return Timing.of(rows, () -> {
            execute("create temp table answer as " + query);
            execute("select max(hash(columns(*))) from answer");
        });
    }

    void execute(String command) throws SQLException {
        try (Statement sql = connection.createStatement()) {
            sql.execute(command);
        }
    }

    List<Map<String, @Nullable Object>> rows(String query) throws SQLException {
        List<Map<String, @Nullable Object>> result = new ArrayList<>();
        try (Statement sql = connection.createStatement();
                ResultSet rows = sql.executeQuery(query)) {
            ResultSetMetaData columns = rows.getMetaData();
            while (rows.next()) {
                Map<String, @Nullable Object> row = new HashMap<>();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    Object value = rows.getObject(i);
                    row.put(
                            columns.getColumnLabel(i),
                            value instanceof Array list ? Arrays.asList((Object[]) list.getArray()) : value);
                }
                result.add(row);
            }
        }
        return result;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
