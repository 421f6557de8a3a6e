package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import io.aggkit.Aggkit;
import java.util.List;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** A strategy under {@code split}, against the same strategy written by hand. */
final class StrategyBenchmark implements Benchmark {
    private static final int MOST_ROWS = 500_000;
    private static final int SHOPS = 100;

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        List<?> sales = new Sales(settings.withAtMost(MOST_ROWS).rows(), SHOPS).maps();
        try (Route aggkit = splitInto(Aggkit.parse(ShopTotals.STEP).strategy());
                Route peer = splitInto(new ByHand())) {
            // The added lap warms up.
            List<Timing> best = Race.best(
                    settings.repeats() + 1,
                    () -> aggkit.time(sales, sales.size()),
                    () -> peer.time(sales, sales.size()));
            ShopTotals.requireSame(aggkit.rows(), peer.rows());
            report.compare(name, best.get(0), "a strategy written by hand", best.get(1));
        }
    }

    private static Route splitInto(AggregationStrategy strategy) throws Exception {
        return new Route(route ->
                route.split().body().aggregationStrategy(strategy).streaming().process(row -> {}));
    }

    private static final class ByHand implements AggregationStrategy {
        @Override
        public Exchange aggregate(@Nullable Exchange group, @Nullable Exchange row) {
            Object sale = ShopTotals.body(row);
            Exchange result = group == null ? requireNonNull(row) : group;
            if (group == null) {
                result.getIn().setBody(new ShopTotals());
            }
            ((ShopTotals) ShopTotals.body(result)).add(sale);
            return result;
        }

        @Override
        public void onCompletion(@Nullable Exchange result) {
            requireNonNull(result).getIn().setBody(((ShopTotals) ShopTotals.body(result)).rows());
        }
    }
}
