package io.aggkit.benchmarks;

import static io.aggkit.benchmarks.AggkitAggregator.SUM;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.commons.io.file.PathUtils;

/**
 * Restart time and store size after a long history and after a short one. Both end with the same open groups and the
 * same identities, since those of earlier periods have expired.
 */
record RestartBenchmark(Path folder) implements Benchmark {
    private static final int SHORT_PERIODS = 2;
    private static final int LONG_PERIODS = 20;
    private static final int PERIOD_ROWS = 30_000;
    private static final int SHOPS = 1000;
    private static final Duration PAST_RETENTION = Duration.ofDays(10);
    private static final String OPTIONS = SUM + "&batch=true&messageId=id";

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        Sales sales = new Sales(Math.min(settings.rows(), PERIOD_ROWS), SHOPS);
        for (int periods : new int[] {LONG_PERIODS, SHORT_PERIODS}) {
            Path stopped = folder.resolve("stopped" + periods);
            Path killed = folder.resolve("killed" + periods);
            var now = new AtomicReference<>(Instant.EPOCH);
            Clock clock = ((InstantSource) now::get).withZone(ZoneOffset.UTC);
            Aggregator aggregator = aggregator(stopped, clock);
            try (CamelContext camel = Feeds.start(aggregator, routes -> routes.from(Feeds.INPUT))) {
                for (int period = 1; period <= periods; period++) {
                    now.updateAndGet(time -> time.plus(PAST_RETENTION));
                    send(camel, sales, period);
                    if (period < periods) {
                        aggregator.requireTotals(camel, sales);
                    }
                }
                // What a kill would leave, without the checkpoint of a stop.
                copyFiles(stopped, killed);
            }
            for (Path store : List.of(stopped, killed)) {
                double seconds = timeRestart(store, clock, sales, periods, settings.repeats());
                report.remark(
                        name,
                        String.format(
                                Locale.ROOT,
                                "%,12d%10.3f  to start from %,d kB after a %s",
                                periods * sales.rows(),
                                seconds,
                                PathUtils.sizeOfDirectory(store) / 1000,
                                store.equals(killed) ? "kill" : "stop"));
            }
        }
    }

    private double timeRestart(Path store, Clock clock, Sales sales, int lastPeriod, int repeats) throws Exception {
        Path copy = folder.resolve("restart");
        Aggregator aggregator = aggregator(copy, clock);
        List<CamelContext> started = new ArrayList<>();
        return Timing.bestOf(
                        repeats,
                        sales.rows(),
                        () -> copyFiles(store, copy),
                        () -> started.add(Feeds.start(aggregator, routes -> routes.from(Feeds.INPUT))),
                        () -> {
                            try (CamelContext camel = started.remove(0)) {
                                aggregator.requireTotals(camel, sales);
                                send(camel, sales, lastPeriod);
                                if (!aggregator.drain(camel).isEmpty()) {
                                    throw new IllegalStateException("The restart lost identities");
                                }
                            }
                            PathUtils.deleteDirectory(copy);
                        })
                .seconds();
    }

    private static Aggregator aggregator(Path store, Clock clock) {
        return new AggkitAggregator("sales", OPTIONS, component -> {
            component.setDataDirectory(store.toString());
            component.setClock(clock);
        });
    }

    private static void send(CamelContext camel, Sales sales, int period) throws IOException {
        try (ProducerTemplate template = camel.createProducerTemplate()) {
            for (int from = 0; from < sales.rows(); from += Feeds.BATCH_ROWS) {
                List<?> batch = IntStream.range(from, Math.min(sales.rows(), from + Feeds.BATCH_ROWS))
                        .mapToObj(row ->
                                Map.of("id", period + "-" + row, "shop", sales.shop(row), "amount", sales.amount(row)))
                        .toList();
                template.sendBody(Feeds.INPUT, batch);
            }
        }
    }

    private static void copyFiles(Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> files = Files.list(from)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.copy(file, to.resolve(file.getFileName()));
            }
        }
    }
}
