package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.dataformat.csv.CsvDataFormat;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.support.SynchronizationAdapter;

/** The ways in which sales reach an aggregator. The clock runs until the last one is acknowledged. */
final class Feeds {
    static final String INPUT = "direct:sales";
    static final int BATCH_ROWS = 1000;

    private final int repeats;
    private final boolean timesTotals;

    Feeds(int repeats) {
        this(repeats, false);
    }

    private Feeds(int repeats, boolean timesTotals) {
        this.repeats = repeats;
        this.timesTotals = timesTotals;
    }

    /** For aggregators that acknowledge a row before they add it: the clock runs on until the totals are right. */
    static Feeds untilTotals() {
        return new Feeds(1, true);
    }

    /** A message for each row, with its shop as a header too: the cheapest key for {@code simple}. */
    Timing messages(Aggregator aggregator, Sales sales, int senders) throws Exception {
        List<Map<String, Object>> rows = sales.maps();
        ExecutorService threads = Executors.newFixedThreadPool(senders);
        try (CamelContext camel = start(aggregator, routes -> routes.from(INPUT));
                ProducerTemplate template = camel.createProducerTemplate()) {
            Endpoint input = camel.getEndpoint(INPUT);
            List<Callable<Boolean>> shares = new ArrayList<>();
            for (int sender = 0; sender < senders; sender++) {
                List<Map<String, Object>> share =
                        rows.subList(rows.size() * sender / senders, rows.size() * (sender + 1) / senders);
                shares.add(() -> {
                    share.forEach(
                            row -> template.sendBodyAndHeader(input, row, "shop", requireNonNull(row.get("shop"))));
                    return true;
                });
            }
            return best(camel, aggregator, sales, () -> {}, () -> {
                for (Future<Boolean> share : threads.invokeAll(shares)) {
                    share.get();
                }
            });
        } finally {
            threads.shutdown();
        }
    }

    /** A list of rows in each message. */
    Timing batches(Aggregator aggregator, Sales sales) throws Exception {
        List<Map<String, Object>> rows = sales.maps();
        try (CamelContext camel = start(aggregator, routes -> routes.from(INPUT));
                ProducerTemplate template = camel.createProducerTemplate()) {
            return best(camel, aggregator, sales, () -> {}, () -> {
                for (int from = 0; from < rows.size(); from += BATCH_ROWS) {
                    template.sendBody(INPUT, rows.subList(from, Math.min(rows.size(), from + BATCH_ROWS)));
                }
            });
        }
    }

    /** One CSV file, picked up by a file consumer so that its rows have identities; whole, or split by camel-csv. */
    Timing file(Aggregator aggregator, Sales sales, Path inbox, boolean split) throws Exception {
        Path hidden = Files.createDirectories(inbox).resolve(".next");
        BlockingQueue<Exchange> acknowledged = new LinkedBlockingQueue<>();
        try (CamelContext camel = start(aggregator, routes -> {
            var files = routes.from("file:" + inbox + "?delete=true&initialDelay=0&delay=2")
                    .process(file -> file.getExchangeExtension().addOnCompletion(new Last(acknowledged)));
            return split
                    ? files.unmarshal(new CsvDataFormat().setLazyLoad(true).setUseMaps(true))
                            .split(routes.body())
                            .streaming()
                            .stopOnException()
                    : files;
        })) {
            return best(camel, aggregator, sales, () -> sales.writeCsv(hidden), () -> {
                Files.move(hidden, inbox.resolve(UUID.randomUUID() + ".csv"));
                Exception failure = acknowledged.take().getException();
                if (failure != null) {
                    throw failure;
                }
            });
        }
    }

    /** Runs after every other completion of a file, such as a shared commit. */
    private static final class Last extends SynchronizationAdapter {
        private final BlockingQueue<Exchange> done;

        Last(BlockingQueue<Exchange> done) {
            this.done = done;
        }

        @Override
        public void onDone(Exchange file) {
            done.add(file);
        }

        @Override
        public int getOrder() {
            return Ordered.LOWEST;
        }

        @Override
        public boolean allowHandover() {
            return false;
        }
    }

    static CamelContext start(Aggregator aggregator, Function<RouteBuilder, ProcessorDefinition<?>> input)
            throws Exception {
        CamelContext camel = new DefaultCamelContext();
        camel.setStreamCaching(false);
        RouteBuilder.addRoutes(camel, routes -> aggregator.install(routes, input.apply(routes)));
        camel.start();
        return camel;
    }

    private Timing best(CamelContext camel, Aggregator aggregator, Sales sales, Timing.Step prepare, Timing.Step send)
            throws Exception {
        Map<String, Long> totals = sales.totals();
        Timing.Step check = () -> aggregator.requireTotals(camel, totals);
        if (!timesTotals) {
            return Timing.bestOf(repeats, sales.rows(), prepare, send, check);
        }
        Timing.Step sendAndCheck = () -> {
            send.run();
            check.run();
        };
        // A pass off the clock takes the start-up and the first rebalance.
        prepare.run();
        sendAndCheck.run();
        return Timing.bestOf(repeats, sales.rows(), prepare, sendAndCheck, () -> {});
    }
}
