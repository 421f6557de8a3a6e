package io.aggkit.windows;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Aggkit;
import io.aggkit.Exploring;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.stage.Run;
import io.aggkit.internal.store.OnBothDatabases;
import io.aggkit.internal.store.TestStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each way of running gives DuckDB's windows. */
@Timeout(300)
final class WindowPropertiesTest {
    @TempDir
    Path folder;

    private static Stream<WindowCase> cases(int count, long first) {
        return Exploring.seeds(count).mapToObj(seed -> WindowCase.of(first + seed));
    }

    @Test
    void aWholeBody() {
        cases(80, 0).forEach(drawn -> {
            List<String> expected = drawn.expected();
            List<?> result = (List<?>) Aggkit.parse(drawn.definition()).apply(drawn.rows());
            assertThat(drawn.lines(result)).as("%s", drawn).isEqualTo(expected);
            assertThat(drawn.lines((List<?>)
                            Aggkit.parse(drawn.definition()).format("csv").apply(drawn.csv())))
                    .as("%s, of CSV", drawn)
                    .isEqualTo(expected);
            assertThat(resumedAtRandom(drawn)).as("%s, resumed", drawn).isEqualTo(result);
        });
    }

    /** As a strategy is, whose repository stores its state. */
    private static Object resumedAtRandom(WindowCase drawn) {
        Pipeline pipeline = new Pipeline(Plan.of(Definition.parse(drawn.definition())), null, Parallelism.of(1));
        Random random = new Random(drawn.rows().size());
        Run run = pipeline.plan().start();
        for (Object row : drawn.rows()) {
            pipeline.read(Body.of(row), run.rows(), run::add);
            if (random.nextInt(20) == 0) {
                Encoder state = new Encoder();
                run.write(state);
                run = pipeline.plan().resume(new Decoder(state.toBytes()));
            }
        }
        return pipeline.result(run);
    }

    @Test
    void aStrategy() throws Exception {
        for (WindowCase drawn : cases(8, 100).toList()) {
            try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
                run.start(routes -> routes.from("direct:in")
                        .split(routes.body(), Aggkit.parse(drawn.definition()).strategy())
                        .parallelProcessing()
                        .process(row -> {})
                        .end());
                assertThat(drawn.lines(run.sender().requestBody("direct:in", drawn.rows(), List.class)))
                        .as("%s", drawn)
                        .isEqualTo(drawn.expected());
            }
        }
    }

    @Test
    void inMemoryWithEachChangeAndALookAtTheOpenWindows() throws Exception {
        for (WindowCase drawn : cases(24, 200).toList()) {
            boolean emits =
                    drawn.kind() != WindowCase.Kind.TRAILING && drawn.rows().size() % 2 == 0;
            try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
                run.start(drawn.liveUri("w") + "&store=memory" + (emits ? "&emit=change" : ""));
                drawn.rows().forEach(run::send);
                List<?> open = List.copyOf(run.get(""));
                run.flush();
                assertThat(drawn.lines(run.closed())).as("%s", drawn).isEqualTo(drawn.expected());
                if (drawn.kind() != WindowCase.Kind.TRAILING) {
                    assertThat(drawn.lines(open)).as("%s, open", drawn).isEqualTo(drawn.lines(run.bodies("flush")));
                }
            }
        }
    }

    @OnBothDatabases
    void withStopsAndATinyCache(TestStore.Kind kind) throws Exception {
        for (WindowCase drawn : cases(8, 300 + 100L * kind.ordinal()).toList()) {
            try (LiveRun run = new LiveRun(kind.create(folder))) {
                sendWithStops(run, drawn, "", 3);
            }
        }
    }

    @Test
    void onKafkaWithAStop() throws Exception {
        // Most of the time goes into waiting for the broker.
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<Object> done : threads.invokeAll(cases(4, 500)
                    .<Callable<Object>>map(drawn -> () -> {
                        try (LiveRun run = new LiveRun(TestStore.Kind.SQLITE.create(folder))) {
                            sendWithStops(run, drawn, "&engine=kafka", 2);
                            return drawn;
                        }
                    })
                    .toList())) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    /** Each start repeats some rows. */
    private static void sendWithStops(LiveRun run, WindowCase drawn, String options, int starts) throws Exception {
        boolean inBatches = drawn.rows().size() % 3 == 0;
        String uri = drawn.liveUri("w" + UUID.randomUUID()) + options + "&batch=" + inBatches;
        for (int start = 0; start < starts; start++) {
            run.start(uri);
            List<Map<String, Object>> rows = drawn.rows()
                    .subList(
                            Math.max(0, drawn.rows().size() * start / starts - 10),
                            drawn.rows().size() * (start + 1) / starts);
            for (int from = 0; from < rows.size(); from += inBatches ? 17 : 1) {
                run.send(inBatches ? rows.subList(from, Math.min(rows.size(), from + 17)) : rows.get(from));
            }
        }
        run.flush();
        assertThat(drawn.lines(run.closed())).as("%s", drawn).isEqualTo(drawn.expected());
        assertThat(run.rejected).isEmpty();
    }

    @Test
    void throughAReplicaThatTakesOverHalfWay() throws Exception {
        for (WindowCase drawn : cases(4, 600).toList()) {
            TestStore store = TestStore.Kind.POSTGRES.create(folder);
            try (LiveRun owner = new LiveRun(store);
                    LiveRun other = new LiveRun(store)) {
                owner.start(drawn.liveUri("w"));
                other.start(drawn.liveUri("w"));
                int half = drawn.rows().size() / 2;
                drawn.rows().subList(0, half).forEach(other::send);
                owner.close();
                drawn.rows().subList(half, drawn.rows().size()).forEach(other::send);
                other.flush();
                other.out.addAll(0, owner.out);
                assertThat(drawn.lines(other.closed())).as("%s", drawn).isEqualTo(drawn.expected());
            }
        }
    }
}
