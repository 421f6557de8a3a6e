package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.dataformat.csv.CsvDataFormat;
import org.apache.camel.processor.aggregate.DefaultAggregateController;
import org.apache.camel.util.concurrent.SynchronousExecutorService;
import org.jspecify.annotations.Nullable;

/** The first question against Camel's usual way: camel-csv, {@code split} and {@code aggregate}. */
final class SplitAggregateBenchmark implements Benchmark {
    private static final String PEER = "camel-csv, split, aggregate";
    private static final int MAX_PEER_ROWS = 1_000_000;

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        Settings small = settings.withAtMost(MAX_PEER_ROWS);
        File table = small.csv();
        List<Map<String, Object>> totals = new ArrayList<>();
        var groups = new DefaultAggregateController();
        try (Route aggkit = Route.aggkit(Question.FIRST.step());
                Route peer = new Route(route -> route.unmarshal(
                                new CsvDataFormat().setLazyLoad(true).setUseMaps(true))
                        .split()
                        .body()
                        .streaming()
                        .aggregate(SplitAggregateBenchmark::add)
                        .exchange(exchange -> cell(exchange, "id1"))
                        .completionPredicate(exchange -> false)
                        .aggregateController(groups)
                        .executorService(new SynchronousExecutorService())
                        .process(group -> totals.add(Map.of("id1", cell(group, "id1"), "v1", totalOf(group)))))) {
            aggkit.warmUp(small.forWarmUp().csv());
            peer.send(small.forWarmUp().csv());
            groups.forceCompletionOfAllGroups();
            List<Timing> best = Race.best(
                    settings.repeats(),
                    () -> aggkit.time(table, small.rows()),
                    () -> Timing.of(small.rows(), () -> {
                        totals.clear();
                        peer.send(table);
                        groups.forceCompletionOfAllGroups();
                    }));
            new AnswerCheck(Question.FIRST.keys(), aggkit.rows()).requireSame(totals);
            report.compare(name, best.get(0), PEER, best.get(1));
        }
    }

    private static Exchange add(@Nullable Exchange group, @Nullable Exchange row) {
        String text = cell(requireNonNull(row), "v1");
        long value = text.isEmpty() ? 0 : Long.parseLong(text);
        Exchange result = group == null ? row : group;
        result.setProperty("total", group == null ? value : totalOf(group) + value);
        return result;
    }

    private static long totalOf(Exchange group) {
        return (Long) requireNonNull(group.getProperty("total"));
    }

    private static String cell(Exchange row, String column) {
        Map<?, ?> cells = (Map<?, ?>) requireNonNull(row.getIn().getBody());
        return (String) requireNonNull(cells.get(column));
    }
}
