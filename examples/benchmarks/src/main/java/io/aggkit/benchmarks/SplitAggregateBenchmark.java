package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.dataformat.csv.CsvDataFormat;
import org.apache.camel.impl.DefaultCamelContext;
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
        AggkitRun aggkit = AggkitRun.of(Question.FIRST, small);
        List<Map<String, Object>> totals = new CopyOnWriteArrayList<>();
        Timing peer = timePeer(small, totals);
        new AnswerCheck(Question.FIRST.keys(), aggkit.answer()).requireSame(totals);
        report.compare(name, aggkit.timing(), PEER, peer);
        if (small.rows() < settings.rows()) {
            report.compare(name, AggkitRun.of(Question.FIRST, settings).timing(), PEER, peer);
        }
    }

    private static Timing timePeer(Settings settings, List<Map<String, Object>> totals) throws Exception {
        File table = settings.table().toFile();
        var groups = new DefaultAggregateController();
        try (var context = new DefaultCamelContext()) {
            context.setStreamCaching(false);
            RouteBuilder.addRoutes(
                    context,
                    routes -> routes.from("direct:table")
                            .unmarshal(new CsvDataFormat().setLazyLoad(true).setUseMaps(true))
                            .split(routes.body())
                            .streaming()
                            .aggregate(SplitAggregateBenchmark::add)
                            .exchange(exchange -> cell(exchange, "id1"))
                            .completionPredicate(exchange -> false)
                            .aggregateController(groups)
                            .executorService(new SynchronousExecutorService())
                            .process(exchange ->
                                    totals.add(Map.of("id1", cell(exchange, "id1"), "v1", totalOf(exchange)))));
            context.start();
            try (var template = context.createProducerTemplate()) {
                return Timing.bestOf(settings, totals::clear, () -> {
                    template.sendBody("direct:table", table);
                    groups.forceCompletionOfAllGroups();
                });
            }
        }
    }

    private static Exchange add(@Nullable Exchange group, @Nullable Exchange row) {
        long value = Long.parseLong(cell(requireNonNull(row), "v1"));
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
