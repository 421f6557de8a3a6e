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

    private static final String PEER = "Kafka Streams by hand";
    private static final int SHOPS = 100;
    private static final int SENDERS = 16;
    private static final int ROWS_OF_ONE_SENDER = 3000;
    private static final int ROWS_OF_MANY_SENDERS = 16_000;
    private static final int ROWS_IN_LISTS = 200_000;

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        Path folder = Files.createTempDirectory(Files.createDirectories(settings.data()), name);
        try {
            var cases = new Cases(settings, report, KafkaBroker.shared(), folder, Feeds.untilTotals());
            cases.warmUp();
            cases.compareMessages("one", ROWS_OF_ONE_SENDER, 1);
            cases.compareMessages("many", ROWS_OF_MANY_SENDERS, SENDERS);
            cases.compareLists("batch");
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private record Cases(Settings settings, Report report, KafkaBroker broker, Path folder, Feeds feeds) {
        /** The broker shares this JVM, so whoever came first would pay for compiling it. */
        void warmUp() throws Exception {
            var sales = new Sales(Math.min(settings.rows(), ROWS_OF_ONE_SENDER), SHOPS);
            feeds.messages(aggkit(false), sales, 1);
            feeds.messages(new StreamsAggregator(broker, folder, Sending.ONE_SALE), sales, 1);
        }

        void compareMessages(String name, int mostRows, int senders) throws Exception {
            var sales = new Sales(Math.min(settings.rows(), mostRows), SHOPS);
            List<Timing> best = Race.best(
                    settings.repeats(),
                    () -> feeds.messages(aggkit(false), sales, senders),
                    () -> feeds.messages(new StreamsAggregator(broker, folder, Sending.ONE_SALE), sales, senders));
            report.compare(name, best.get(0), PEER, best.get(1));
        }

        void compareLists(String name) throws Exception {
            var sales = new Sales(Math.min(settings.rows(), ROWS_IN_LISTS), SHOPS);
            List<Timing> best = Race.best(
                    settings.repeats(),
                    () -> feeds.batches(aggkit(true), sales),
                    () -> feeds.batches(new StreamsAggregator(broker, folder, Sending.LIST), sales),
                    () -> feeds.batches(new StreamsAggregator(broker, folder, Sending.LIST_IN_TRANSACTION), sales));
            report.compare(name, best.get(0), PEER, best.get(1));
            report.compare(name, best.get(0), PEER + ", each list in a transaction", best.get(2));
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
