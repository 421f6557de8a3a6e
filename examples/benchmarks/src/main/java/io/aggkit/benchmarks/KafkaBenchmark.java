package io.aggkit.benchmarks;

import io.aggkit.benchmarks.StreamsAggregator.Sending;
import io.aggkit.testing.KafkaBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;

/** {@code engine=kafka} against the same sum written by hand with Kafka Streams, on one broker in this JVM. */
final class KafkaBenchmark implements Benchmark {
    static final int PARTITIONS = 12;

    private static final int SHOPS = 100;
    private static final int SENDERS = 16;
    private static final int ROWS_OF_ONE_SENDER = 3000;
    private static final int ROWS_OF_MANY_SENDERS = 16_000;
    private static final int ROWS_IN_LISTS = 200_000;

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        Path folder = Files.createTempDirectory(Files.createDirectories(settings.data()), name);
        try {
            var cases = new Cases(settings, report, KafkaBroker.shared(), folder);
            Feeds feeds = Feeds.untilTotals();
            cases.warmUp(feeds);
            cases.compare("one", ROWS_OF_ONE_SENDER, Sending.ONE_SALE, (sum, sales) -> feeds.messages(sum, sales, 1));
            cases.compare(
                    "many",
                    ROWS_OF_MANY_SENDERS,
                    Sending.ONE_SALE,
                    (sum, sales) -> feeds.messages(sum, sales, SENDERS));
            cases.compare("batch", ROWS_IN_LISTS, Sending.LIST, feeds::batches);
            cases.compare("atomic", ROWS_IN_LISTS, Sending.LIST_IN_TRANSACTION, feeds::batches);
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private interface Feed {
        Timing time(Aggregator aggregator, Sales sales) throws Exception;
    }

    private record Cases(Settings settings, Report report, KafkaBroker broker, Path folder) {
        /** The broker shares this JVM, so whoever came first would pay for compiling it. */
        void warmUp(Feeds feeds) throws Exception {
            var sales = new Sales(Math.min(settings.rows(), ROWS_OF_ONE_SENDER), SHOPS);
            feeds.messages(aggkit(false), sales, 1);
            feeds.messages(new StreamsAggregator(broker, folder, Sending.ONE_SALE), sales, 1);
        }

        void compare(String name, int mostRows, Sending sending, Feed feed) throws Exception {
            var sales = new Sales(Math.min(settings.rows(), mostRows), SHOPS);
            List<Timing> best = Race.best(
                    settings.repeats(),
                    () -> feed.time(aggkit(sending != Sending.ONE_SALE), sales),
                    () -> feed.time(new StreamsAggregator(broker, folder, sending), sales));
            report.compare(name, best.get(0), "Kafka Streams by hand", best.get(1));
        }

        private Aggregator aggkit(boolean batch) {
            String options = AggkitAggregator.SUM + "&engine=kafka&batch=" + batch;
            return new AggkitAggregator("sales-" + UUID.randomUUID(), options, component -> {
                component.setBrokers(broker.bootstrapServers());
                component.setPartitions(PARTITIONS);
            });
        }
    }
}
