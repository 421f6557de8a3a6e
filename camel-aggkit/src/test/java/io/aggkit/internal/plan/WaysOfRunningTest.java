package io.aggkit.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.camel.AggkitStrategy;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** However the rows come, the result is the same: in order, in value and in Java type. */
final class WaysOfRunningTest {
    private static CamelContext camel;

    @BeforeContainer
    static void start() {
        camel = new DefaultCamelContext();
        camel.start();
    }

    @AfterContainer
    static void stop() {
        camel.stop();
    }

    @Provide
    Arbitrary<Question> questions() {
        return Questions.of(Operation.values());
    }

    @Property(seed = "3", tries = 120)
    void textInChunksIsLikeMaps(
            @ForAll("questions") Question question,
            @ForAll @IntRange(min = 1, max = 200) int chunkBytes,
            @ForAll boolean windows)
            throws IOException {
        List<Map<String, Object>> rows = Tables.ofTexts(question.rows());
        List<Object> expected = Engine.run(question.definition(), rows);
        Map<String, String> texts =
                Map.of("csv", Tables.csv(rows, windows ? "\r\n" : "\n"), "jsonl", Tables.jsonLines(rows));
        Path file = Files.createTempFile("rows", null);
        try {
            for (String format : List.of("csv", "jsonl")) {
                String definition = with(question, Option.FORMAT, format);
                Files.writeString(file, texts.get(format));
                assertThat(Engine.run(definition, texts.get(format))).as(format).isEqualTo(expected);
                for (int threads : List.of(1, 3)) {
                    Parallelism chunks = new Parallelism(ForkJoinPool.commonPool(), threads, chunkBytes);
                    assertThat(Engine.run(definition, file, chunks))
                            .as("%s file, %d threads", format, threads)
                            .isEqualTo(expected);
                }
            }
        } finally {
            Files.delete(file);
        }
    }

    @Property(seed = "4", tries = 120)
    void aLazyResultIsLikeAList(
            @ForAll("questions") Question question, @ForAll @IntRange(min = 1, max = 200) int chunkBytes) {
        List<Object> expected = Engine.run(question.definition(), Tables.ofTexts(question.rows()));
        List<Object> lazy = Engine.run(
                with(question, Option.OUTPUT_TYPE, "StreamList") + "&format=csv",
                Tables.csv(question.rows(), "\n"),
                new Parallelism(ForkJoinPool.commonPool(), 3, chunkBytes));
        if (!question.closesOutOfOrder()) {
            assertThat(lazy).isEqualTo(expected);
        } else if (Definition.parse(question.definition()).has(Option.LIMIT)) {
            assertThat(lazy)
                    .hasSameSizeAs(expected)
                    .isSubsetOf(Engine.run(with(question, Option.LIMIT, "999"), Tables.ofTexts(question.rows())));
        } else {
            assertThat(lazy).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Property(seed = "5", tries = 150)
    void aRowAtATimeIsLikeAWholeBody(
            @ForAll("questions") Question question, @ForAll boolean texts, @ForAll Random random) {
        List<Map<String, Object>> rows = texts ? Tables.ofTexts(question.rows()) : question.rows();
        List<Object> expected = Engine.run(question.definition(), rows);
        assertThat(Engine.runByRow(question.definition(), rows, () -> false)).isEqualTo(expected);
        assertThat(Engine.runByRow(question.definition(), rows, () -> random.nextInt(5) == 0))
                .as("resumed")
                .isEqualTo(expected);
    }

    @Property(seed = "7", tries = 80)
    void aStrategyIsLikeAWholeBody(
            @ForAll("questions") Question question, @ForAll boolean parallel, @ForAll boolean streaming)
            throws Exception {
        AggkitStrategy strategy = new AggkitStrategy();
        strategy.setOperation(question.definition());
        RouteBuilder.addRoutes(
                camel,
                route -> route.from("direct:rows")
                        .routeId("rows")
                        .split(route.body(), strategy)
                        .parallelProcessing(parallel)
                        .streaming(streaming)
                        .process(row -> {})
                        .end());
        try (ProducerTemplate sender = camel.createProducerTemplate()) {
            assertThat(sender.requestBody("direct:rows", question.rows()))
                    .isEqualTo(Engine.run(question.definition(), question.rows()));
        } finally {
            camel.getRouteController().stopRoute("rows");
            camel.removeRoute("rows");
        }
    }

    private static String with(Question question, Option option, String value) {
        return Definition.parse(question.definition()).with(option, value).toString();
    }
}
