package io.aggkit.benchmarks;

import java.util.List;

/** Many bodies of ten rows, against a processor written by hand. */
final class SmallBodyBenchmark implements Benchmark {
    private static final List<?> BODY = new Sales(10, 3).maps();
    private static final int MOST_ROWS = 2_000_000;
    private static final int WARM_UP_LAPS = 2;

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        int bodies = Math.max(1, settings.withAtMost(MOST_ROWS).rows() / BODY.size());
        try (Route aggkit = Route.aggkit(ShopTotals.STEP);
                Route peer = new Route(route -> route.process(ShopTotals::process))) {
            List<Timing> best =
                    Race.best(settings.repeats() + WARM_UP_LAPS, () -> time(aggkit, bodies), () -> time(peer, bodies));
            ShopTotals.requireSame(aggkit.rows(), peer.rows());
            report.compare(name, best.get(0), "a processor written by hand, 10 rows a body", best.get(1));
        }
    }

    private static Timing time(Route route, int bodies) throws Exception {
        return Timing.of(bodies * BODY.size(), () -> {
            for (int i = 0; i < bodies; i++) {
                Route.readAll(((List<?>) route.send(BODY)).iterator());
            }
        });
    }
}
