package io.aggkit.benchmarks;

import java.util.List;
import java.util.function.BiFunction;

/** Times state that fits the cache, with whichever version of the component is on the class path. */
final class CachedStateRun {
    static final List<String> WORK = List.of("one", "many", "batches");

    private static final int SHOPS = 1000;
    private static final int SENDERS = 16;
    private static final int PASSES = 12;

    private CachedStateRun() {}

    /** Takes a store, and the most rows. Prints the rows and the seconds of each kind of work. */
    public static void main(String[] arguments) throws Exception {
        int most = Integer.parseInt(arguments[1]);
        Feeds feeds = new Feeds(PASSES);
        BiFunction<String, String, Aggregator> sum = (name, more) -> new AggkitAggregator(
                name, AggkitAggregator.SUM + more, component -> AggkitAggregator.useStore(arguments[0], component));
        for (Timing timing : List.of(
                feeds.messages(sum.apply("one", ""), new Sales(Math.min(most, 3000), SHOPS), 1),
                feeds.messages(sum.apply("many", ""), new Sales(Math.min(most, 24_000), SHOPS), SENDERS),
                feeds.batches(sum.apply("batches", "&batch=true"), new Sales(Math.min(most, 300_000), SHOPS)))) {
            System.out.println(timing.rows() + " " + timing.seconds());
        }
    }
}
