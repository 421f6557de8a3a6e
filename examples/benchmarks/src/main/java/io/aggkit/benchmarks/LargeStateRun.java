package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import io.aggkit.camel.AggkitComponent;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/**
 * A process with a small heap on a large store. Every other row opens a group, and the rest go to a random open one.
 * Each has a random id. It prints its figures, and ends as if it were killed.
 */
final class LargeStateRun {
    private static final String OPTIONS = "select=sum(amount) as total, count(*) as n&batch=true&messageId=id";
    private static final String NAME = "aggkit:group:large";

    private final CamelContext camel = new DefaultCamelContext();
    private final LongAdder groups = new LongAdder();
    private final LongAdder total = new LongAdder();
    private final ProducerTemplate sender = camel.createProducerTemplate();

    private LargeStateRun(String store) throws Exception {
        AggkitAggregator.useStore(store, requireNonNull(camel.getComponent("aggkit", AggkitComponent.class)));
        RouteBuilder.addRoutes(camel, routes -> {
            routes.from(Feeds.INPUT).to(NAME + "?by=shop&maxAge=1d&" + OPTIONS);
            routes.from(NAME).process(group -> {
                groups.increment();
                total.add(((Number) requireNonNull(
                                ((Map<?, ?>) requireNonNull(group.getIn().getBody())).get("total")))
                        .longValue());
            });
        });
        camel.start();
    }

    private static Map<String, Object> row(int number) {
        SplittableRandom random = new SplittableRandom(number);
        int shop = number % 2 == 0 ? number / 2 : random.nextInt(number / 2 + 1);
        // An odd factor gives each shop a name of its own, in no order.
        return Map.of(
                "shop",
                Integer.toHexString(shop * 0x9E3779B1),
                "amount",
                3L,
                "id",
                new UUID(random.nextLong(), random.nextLong()).toString());
    }

    /** The seconds that each batch took. */
    private double[] send(int from, int to) {
        return IntStream.iterate(from, first -> first < to, first -> first + Feeds.BATCH_ROWS)
                .mapToDouble(first -> {
                    List<?> batch = IntStream.range(first, Math.min(to, first + Feeds.BATCH_ROWS))
                            .mapToObj(LargeStateRun::row)
                            .toList();
                    long began = System.nanoTime();
                    sender.sendBody(Feeds.INPUT, batch);
                    return (System.nanoTime() - began) / 1e9;
                })
                .toArray();
    }

    /** Takes a store, the first row, and the row to end before. With no first row, it flushes and checks. */
    public static void main(String[] arguments) throws Exception {
        int from = Integer.parseInt(arguments[1]);
        int to = Integer.parseInt(arguments[2]);
        long began = System.nanoTime();
        LargeStateRun run = new LargeStateRun(arguments[0]);
        if (from < 0) {
            run.send(0, Math.min(to, Feeds.BATCH_ROWS));
            run.sender.sendBody("aggkit:flush:large", "");
            if (run.groups.sum() != (to + 1) / 2 || run.total.sum() != 3L * to) {
                throw new IllegalStateException(
                        run.groups + " groups have a total of " + run.total + " after " + to + " rows");
            }
        } else {
            DoubleStream.of(run.send(from, to)).forEach(System.out::println);
        }
        System.out.println((System.nanoTime() - began) / 1e9);
        Runtime.getRuntime().halt(0);
    }
}
