package io.aggkit.internal.camel.step;

import io.aggkit.AggkitException;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.body.Surroundings;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.message.MessageEnvelope;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.JavaFunction;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.stage.LookupTable;
import io.aggkit.internal.value.Values;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.Expression;
import org.apache.camel.Predicate;
import org.apache.camel.Processor;
import org.apache.camel.spi.ClassResolver;
import org.jspecify.annotations.Nullable;

/**
 * A definition, together with the parts that only a CamelContext can complete. Users reach it through {@code Aggkit}.
 *
 * @param camelFunctions Camel expressions and predicates, by the column name that the definition has for them
 */
public record Step(
        Definition definition,
        @Nullable Class<?> outputClass,
        Map<String, Function<CamelContext, JavaFunction>> camelFunctions) {

    public static Step of(Definition definition) {
        return new Step(definition, null, Map.of());
    }

    public Step with(Definition changed) {
        return new Step(changed, outputClass, camelFunctions);
    }

    public Step withOutputClass(Class<?> type) {
        return new Step(definition.with(Option.OUTPUT_CLASS, type.getName()), type, camelFunctions);
    }

    public Step withExpression(String name, Expression expression) {
        return with(name, context -> {
            expression.init(context);
            return MessageEnvelope.function(context, exchange -> expression.evaluate(exchange, Object.class));
        });
    }

    public Step withPredicate(String name, Predicate predicate) {
        return with(name, context -> {
            predicate.initPredicate(context);
            return MessageEnvelope.function(context, predicate::matches);
        });
    }

    private Step with(String name, Function<CamelContext, JavaFunction> function) {
        Map<String, Function<CamelContext, JavaFunction>> more = new HashMap<>(camelFunctions);
        more.put(name, function);
        return new Step(definition, outputClass, Map.copyOf(more));
    }

    public Processor processor() {
        return new StepProcessor(this);
    }

    public Pipeline compileWithoutCamel() {
        if (!camelFunctions.isEmpty()) {
            throw new AggkitException("A Camel expression needs a route. Use processor() or strategy(), or a lambda");
        }
        if (definition.has(Option.REJECTS_TO)) {
            throw new AggkitException(
                    "Option rejectsTo names an endpoint, which needs a route. Use processor() or strategy()");
        }
        if (outputClass == null && definition.has(Option.OUTPUT_CLASS)) {
            throw new AggkitException("Outside a route, outputClass takes the class itself, not its name");
        }
        Plan plan = Plan.of(definition);
        Parallelism parallelism = Parallelism.allCores();
        return new Pipeline(
                plan,
                outputClass,
                parallelism,
                new Surroundings(Clock.systemUTC(), TableSource.of(plan, null, parallelism)));
    }

    public Pipeline compile(CamelContext context) {
        return compile(context, ComponentServices.of(context).parallelism());
    }

    public Pipeline compile(CamelContext context, Parallelism parallelism) {
        return pipeline(Plan.of(complete(context)), context, parallelism);
    }

    public Definition complete(CamelContext context) {
        Definition complete = definition;
        for (var function : camelFunctions.entrySet()) {
            complete =
                    complete.withFunction(function.getKey(), function.getValue().apply(context));
        }
        return complete;
    }

    public Pipeline pipeline(Plan plan, CamelContext context, Parallelism parallelism) {
        return pipeline(plan, context, parallelism, TableSource.of(plan, context, parallelism));
    }

    /** Whether it is a look-up whose table comes from {@code enrich}. */
    public boolean enriches() {
        return definition.operation() == Operation.LOOKUP && !definition.has(Option.WITH);
    }

    /** For one that {@link #enriches}. Give it the table with {@link TableSource#lend}. */
    public Pipeline compileToEnrich(CamelContext context) {
        Plan plan = Plan.of(complete(context));
        Parallelism parallelism = ComponentServices.of(context).parallelism();
        return pipeline(
                plan, context, parallelism, TableSource.lent(Objects.requireNonNull(plan.lookup()), parallelism));
    }

    private Pipeline pipeline(
            Plan plan, CamelContext context, Parallelism parallelism, @Nullable Function<Body, LookupTable> tables) {
        Clock clock = ComponentServices.of(context).clock();
        return new Pipeline(
                plan, resolveOutputClass(context.getClassResolver()), parallelism, new Surroundings(clock, tables));
    }

    private @Nullable Class<?> resolveOutputClass(ClassResolver classes) {
        String name = definition.get(Option.OUTPUT_CLASS);
        if (outputClass != null || name == null) {
            return outputClass;
        }
        try {
            return classes.resolveMandatoryClass(name);
        } catch (ClassNotFoundException e) {
            throw new AggkitException(
                    "Option outputClass names " + Values.quote(name) + ", which is not on the classpath", e);
        }
    }
}
