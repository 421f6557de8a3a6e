package io.aggkit.internal.plan;

import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.duckdb.DuckDBStruct;

/** The reference: a table {@code t} whose column {@code p} is each row's place in the input. */
final class DuckDb implements AutoCloseable {
    private final Connection connection;

    DuckDb() throws SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:");
        execute("set threads = 1");
        execute("create macro firsts(l) as list_filter(l, lambda x, i: list_position(l, x) = i)");
    }

    void load(List<Map<String, Object>> rows) throws SQLException {
        execute("create or replace table t(p integer, " + Tables.TYPES + ")");
        StringJoiner insert = new StringJoiner(",", "insert into t values ", "").setEmptyValue("select 1");
        for (int place = 0; place < rows.size(); place++) {
            StringJoiner cells = new StringJoiner(",", "(" + place + ",", ")");
            rows.get(place).values().forEach(value -> cells.add(literal(value)));
            insert.add(cells.toString());
        }
        execute(insert.toString());
    }

    static String literal(Object value) {
        return value instanceof String text ? "'" + text.replace("'", "''") + "'" : String.valueOf(value);
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    List<Object> query(String sql) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<Object> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, Object> row = new LinkedHashMap<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.put(result.getMetaData().getColumnLabel(column), plain(result.getObject(column)));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    private static Object plain(Object value) throws SQLException {
        if (value instanceof Array array) {
            List<Object> items = new ArrayList<>();
            for (Object item : (Object[]) array.getArray()) {
                items.add(plain(item));
            }
            return items;
        }
        if (value instanceof DuckDBStruct struct) {
            Map<String, Object> row = new LinkedHashMap<>();
            Map<String, Object> fields = struct.getMap();
            Tables.COLUMNS.stream().filter(fields::containsKey).forEach(name -> row.put(name, fields.get(name)));
            return row;
        }
        return value;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
