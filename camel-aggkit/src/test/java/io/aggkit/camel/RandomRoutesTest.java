package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.aggkit.Exploring;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.identity.StoredRejectedRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.Processor;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.seda.SedaEndpoint;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.SynchronizationAdapter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random routes whose inputs fail, are stopped and come again. */
final class RandomRoutesTest extends LiveRoutes {
    private static final int INPUTS = 2;
    private static final int MOST_SENDS = 150;

    private enum Identity {
        HEADER,
        HEADER_SET_IN_THE_ROUTE,
        MESSAGE_ID,
        FILE
    }

    private final AtomicInteger filesDone = new AtomicInteger();
    private final Map<String, Long> counts = new ConcurrentHashMap<>();

    private volatile double faultRate;

    static LongStream seeds() {
        return Exploring.seeds(48);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachSendCountsOnce(long seed) throws Exception {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Identity identity = Identity.values()[(int) (seed % Identity.values().length)];
        boolean equalRows = random.nextBoolean();
        RandomRoute route = Stream.generate(
                        () -> new RandomRoute(random, identity.name().startsWith("HEADER")))
                .filter(made -> RandomRoute.sends(made.steps) > 1 && RandomRoute.sends(made.steps) <= MOST_SENDS)
                .findFirst()
                .orElseThrow();
        LambdaRouteBuilder builder = dsl -> build(dsl, route, identity, equalRows, new Random(seed));

        start(builder);
        for (int pass = 0; pass < 5; pass++) {
            faultRate = pass < 3 ? 0.3 : 0;
            for (int input = 0; input < INPUTS; input++) {
                send(identity, "input" + input);
            }
            await().pollInterval(Duration.ofMillis(2))
                    .during(Duration.ofMillis(15))
                    .until(this::isCalm);
            if (random.nextInt(3) == 0) {
                start(builder);
            }
        }
        stop();
        start(builder);
        flush("n");

        int sends = RandomRoute.sends(route.steps);
        String what = identity + (equalRows ? ", equal rows: " : ": ") + route.steps;
        assertThat(counts).as(what).hasSize(INPUTS * (equalRows ? 1 : sends));
        assertThat(counts.values()).as(what).containsOnly(equalRows ? sends : 1L);
        assertThat(StoredRejectedRows.counts(ComponentServices.of(component()).database()))
                .as(what)
                .isEmpty();
    }

    private AggkitComponent component() {
        return routes.context().getComponent("aggkit", AggkitComponent.class);
    }

    private void build(RouteBuilder dsl, RandomRoute route, Identity identity, boolean equalRows, Random faults) {
        String target = "aggkit:group:n?by=id, place&select=count(*) as n&completionManual=true"
                + (identity == Identity.MESSAGE_ID ? "&messageId=id" : "");
        RouteDefinition entry = identity == Identity.FILE
                ? dsl.from("file:" + folder.resolve("in") + "?initialDelay=0&delay=2&delete=true&moveFailed=../failed")
                : dsl.from("direct:in");
        if (identity == Identity.FILE) {
            entry.process(file -> file.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
                        @Override
                        public void onDone(Exchange done) {
                            filesDone.incrementAndGet();
                        }

                        @Override
                        public int getOrder() {
                            return Ordered.LOWEST;
                        }
                    }))
                    .setHeader("input", dsl.header(Exchange.FILE_NAME));
        } else if (identity == Identity.HEADER_SET_IN_THE_ROUTE) {
            entry.setHeader(AggkitHeaders.MESSAGE_ID, dsl.header("input"));
        }
        Processor fault = exchange -> {
            if (faults.nextDouble() < faultRate) {
                throw new IOException("Not now");
            }
        };
        new RandomRoute.Builder(
                        dsl,
                        target,
                        fault,
                        (exchange, place) -> Routes.row(
                                "id", exchange.getMessage().getHeader("input"), "place", equalRows ? "" : place))
                .add(entry, route.steps, List.of());
        dsl.from("aggkit:group:n").process(group -> {
            Map<?, ?> row = group.getMessage().getBody(Map.class);
            counts.merge(row.get("id") + " " + row.get("place"), (Long) row.get("n"), Long::sum);
        });
    }

    private void send(Identity identity, String input) throws IOException {
        if (identity != Identity.FILE) {
            routes.send(
                    "direct:in",
                    input,
                    identity == Identity.HEADER
                            ? Map.of("input", input, AggkitHeaders.MESSAGE_ID, input)
                            : Map.of("input", input));
            return;
        }
        int before = filesDone.get();
        Path draft = Files.setLastModifiedTime(
                Files.writeString(folder.resolve(input), input), FileTime.fromMillis(1_700_000_000_000L));
        Files.move(draft, folder.resolve("in").resolve(input));
        await().pollInterval(Duration.ofMillis(2)).until(() -> filesDone.get() > before);
    }

    private boolean isCalm() {
        CamelContext context = routes.context();
        return context.getInflightRepository().size() == 0
                && context.getEndpoints().stream()
                        .noneMatch(
                                endpoint -> endpoint instanceof SedaEndpoint queue && queue.getCurrentQueueSize() > 0);
    }
}
