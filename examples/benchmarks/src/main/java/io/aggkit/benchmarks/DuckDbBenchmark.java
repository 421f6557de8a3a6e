package io.aggkit.benchmarks;

import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A question against DuckDB's {@code read_csv}, on as many threads as aggkit has. Each side holds its whole answer when
 * the clock stops: aggkit as a list, DuckDB as a temporary table, so that JDBC's fetching is not counted against it.
 */
record DuckDbBenchmark(Question question) implements Benchmark {
    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        AggkitRun aggkit = AggkitRun.of(question, settings);
        String file = settings.table().toString().replace("'", "''");
        String query = "create temp table answer as with input as not materialized (from read_csv('" + file + "')) "
                + question.sql();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = connection.createStatement()) {
            sql.execute("set autoinstall_known_extensions = false");
            sql.execute("set threads = " + Runtime.getRuntime().availableProcessors());
            Timing peer =
                    Timing.bestOf(settings, () -> sql.execute("drop table if exists answer"), () -> sql.execute(query));
            check(sql, new AnswerCheck(question.keys(), aggkit.answer()));
            report.compare(
                    name, aggkit.timing(), "DuckDB " + connection.getMetaData().getDatabaseProductVersion(), peer);
        }
    }

    private static void check(Statement sql, AnswerCheck check) throws SQLException {
        try (ResultSet rows = sql.executeQuery("from answer")) {
            ResultSetMetaData columns = rows.getMetaData();
            while (rows.next()) {
                Map<String, @Nullable Object> row = new HashMap<>();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    Object value = rows.getObject(i);
                    row.put(
                            columns.getColumnLabel(i),
                            value instanceof Array list ? Arrays.asList((Object[]) list.getArray()) : value);
                }
                check.match(row);
            }
        }
        check.requireAllMatched();
    }
}
