package io.aggkit.internal.plan;

import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.body.Surroundings;
import io.aggkit.internal.camel.step.TableSource;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.stage.Run;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs a definition without Camel. */
final class Engine {
    private Engine() {}

    static List<Object> run(String definition, Object body) {
        return run(definition, body, Parallelism.of(1));
    }

    static List<Object> run(String definition, Object body, Parallelism parallelism) {
        return rowsOf(pipeline(definition, parallelism).process(Body.of(body)));
    }

    /** Feeds one row at a time and, where asked, goes on from the written state. */
    static List<Object> runByRow(String definition, List<?> rows, BooleanSupplier interrupts) {
        Pipeline pipeline = pipeline(definition, Parallelism.of(1));
        Run run = pipeline.plan().start();
        for (Object row : rows) {
            pipeline.read(Body.of(row), run.rows(), run::add);
            if (interrupts.getAsBoolean()) {
                Encoder state = new Encoder();
                run.write(state);
                run = pipeline.plan().resume(new Decoder(state.toBytes()));
            }
        }
        return rowsOf(pipeline.result(run));
    }

    static Pipeline pipeline(String definition, Parallelism parallelism) {
        Plan plan = Plan.of(Definition.parse(definition));
        return new Pipeline(
                plan, null, parallelism, new Surroundings(Clock.systemUTC(), TableSource.of(plan, null, parallelism)));
    }

    static List<Object> rowsOf(Object result) {
        List<Object> rows = new ArrayList<>();
        (result instanceof Iterator<?> lazy ? lazy : ((List<?>) result).iterator()).forEachRemaining(rows::add);
        return rows;
    }

    /** Names and values in turn. */
    static Map<String, Object> row(Object... cells) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (int i = 0; i < cells.length; i += 2) {
            row.put((String) cells[i], cells[i + 1]);
        }
        return row;
    }

    /** Rows with the one column {@code x}. */
    static List<Map<String, Object>> xs(Object... values) {
        return Stream.of(values).map(value -> row("x", value)).toList();
    }

    static List<Object> column(String name, List<Object> rows) {
        return rows.stream().<Object>map(row -> ((Map<?, ?>) row).get(name)).toList();
    }
}
