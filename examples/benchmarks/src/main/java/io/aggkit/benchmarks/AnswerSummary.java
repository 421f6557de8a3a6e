package io.aggkit.benchmarks;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What is compared of an answer: its size, the total of each column of numbers, and its rows. Of a large answer, those
 * rows are a sample: the ones whose first key ends in 77.
 */
final class AnswerSummary {
    private static final int MOST_ROWS_IN_FULL = 200_000;
    private static final String SAMPLE_SUFFIX = "77";

    private final List<String> keys;
    private final boolean sampled;
    private final List<Object> rows = new ArrayList<>();
    private final List<String> summed = new ArrayList<>();
    private final Map<String, Object> totals = new HashMap<>();

    AnswerSummary(List<String> keys, List<?> answer) {
        this.keys = keys;
        sampled = answer.size() > MOST_ROWS_IN_FULL;
        answer.stream()
                .limit(100)
                .forEach(row -> ((Map<?, ?>) row).forEach((column, value) -> {
                    if (sampled && value instanceof Number && !summed.contains((String) column)) {
                        summed.add((String) column);
                    }
                }));
        double[] sums = new double[summed.size()];
        for (Object element : answer) {
            Map<?, ?> row = (Map<?, ?>) element;
            for (int i = 0; i < sums.length; i++) {
                sums[i] += row.get(summed.get(i)) instanceof Number number ? number.doubleValue() : 0;
            }
            if (!sampled || String.valueOf(row.get(keys.get(0))).endsWith(SAMPLE_SUFFIX)) {
                rows.add(row);
            }
        }
        totals.put("answer_rows", answer.size());
        IntStream.range(0, sums.length).forEach(i -> totals.put(summed.get(i), sums[i]));
    }

    /** Compares with a peer's answer, which DuckDB can read as {@code table}. */
    void requireSame(DuckDb duckDb, String table) throws SQLException {
        String sums = summed.stream()
                .map(column -> ", fsum(\"" + column + "\") as \"" + column + "\"")
                .collect(Collectors.joining());
        new AnswerCheck(List.of(), List.of(totals))
                .requireSame(duckDb.rows("select count(*) as answer_rows" + sums + " from " + table));
        String sample = sampled ? " where " + keys.get(0) + "::text like '%" + SAMPLE_SUFFIX + "'" : "";
        new AnswerCheck(keys, rows).requireSame(duckDb.rows("from " + table + sample));
    }
}
