package io.aggkit.internal.body;

import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.Plan;
import java.util.concurrent.ForkJoinPool;

/** Runs steps on bodies, without Camel. */
final class Steps {
    static final String TOTALS = "group?by=city&select=sum(amount) as total";

    private Steps() {}

    static Pipeline pipeline(String step, Parallelism parallelism) {
        return new Pipeline(Plan.of(Definition.parse(step)), null, parallelism);
    }

    static Parallelism chunksOf(int bytes) {
        return new Parallelism(ForkJoinPool.commonPool(), 3, bytes);
    }

    static Object run(String step, Object body) {
        return pipeline(step, Parallelism.of(2)).process(Body.of(body));
    }

    /** The result as JSON with single quotes, which tests can spell without escapes. */
    static String json(String step, Object body) {
        return Json.write(run(step, body)).replace('"', '\'');
    }

    static String csv(String step, String text) {
        return json(step + (step.contains("?") ? "&" : "?") + "format=csv", text);
    }
}
