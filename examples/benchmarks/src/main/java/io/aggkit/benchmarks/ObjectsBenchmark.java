package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.processor.aggregate.DefaultAggregateController;
import org.apache.camel.util.concurrent.SynchronousExecutorService;
import org.jspecify.annotations.Nullable;

/** A list of maps and a list of records as a whole body, against stock Camel and plain Java. */
final class ObjectsBenchmark implements Benchmark {
    private static final int MOST_ROWS = 1_000_000;
    private static final int MOST_SPLIT_ROWS = 200_000;
    private static final int SHOPS = 100;
    private static final int LAPS_PER_REPEAT = 3;

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        Sales sales = new Sales(settings.withAtMost(MOST_ROWS).rows(), SHOPS);
        compare("maps", sales.maps(), settings, report);
        List<Sale> records = IntStream.range(0, sales.rows())
                .mapToObj(row -> new Sale(sales.shop(row), sales.amount(row)))
                .toList();
        compare("records", records, settings, report);
    }

    private static void compare(String name, List<?> sales, Settings settings, Report report) throws Exception {
        List<?> few = sales.subList(0, Math.min(sales.size(), MOST_SPLIT_ROWS));
        var groups = new DefaultAggregateController();
        List<Object> aggregated = new ArrayList<>();
        var grouped = new AtomicReference<Map<Object, Long>>(Map.of());
        try (Route aggkit = Route.aggkit(ShopTotals.STEP);
                Route stock = new Route(route -> route.split()
                        .body()
                        .streaming()
                        .aggregate(ObjectsBenchmark::add)
                        .body(ShopTotals::shop)
                        .completionPredicate(exchange -> false)
                        .aggregateController(groups)
                        .executorService(new SynchronousExecutorService())
                        .process(group -> aggregated.add(
                                ShopTotals.row(ShopTotals.shop(ShopTotals.body(group)), total(group)[0]))))) {
            aggkit.warmUp(few);
            List<Timing> best = Race.best(
                    settings.repeats() * LAPS_PER_REPEAT,
                    () -> aggkit.time(sales, sales.size()),
                    () -> Timing.of(
                            sales.size(),
                            () -> grouped.set(sales.stream()
                                    .collect(Collectors.groupingBy(
                                            ShopTotals::shop, Collectors.summingLong(ShopTotals::amount))))),
                    () -> Timing.of(few.size(), () -> {
                        aggregated.clear();
                        stock.send(few);
                        groups.forceCompletionOfAllGroups();
                    }));
            ShopTotals.requireSame(
                    aggkit.rows(),
                    requireNonNull(grouped.get()).entrySet().stream()
                            .map(total -> ShopTotals.row(total.getKey(), total.getValue()))
                            .toList());
            ShopTotals.requireSame((List<?>) aggkit.send(few), aggregated);
            report.compare(name, best.get(0), "Collectors.groupingBy", best.get(1));
            report.compare(name, best.get(0), "split, aggregate", best.get(2));
        }
    }

    private static Exchange add(@Nullable Exchange group, @Nullable Exchange row) {
        Exchange result = group == null ? requireNonNull(row) : group;
        if (group == null) {
            result.setProperty("total", new long[1]);
        }
        total(result)[0] += ShopTotals.amount(ShopTotals.body(row));
        return result;
    }

    private static long[] total(Exchange group) {
        return (long[]) requireNonNull(group.getProperty("total"));
    }
}
