package io.aggkit.camel;

import io.aggkit.operator.Definition;
import io.aggkit.operator.Option;
import io.aggkit.operator.Plan;
import io.aggkit.operator.RowFunction;
import io.aggkit.rows.Parallelism;
import io.aggkit.rows.Pipeline;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Values;
import java.util.HashMap;
import java.util.Map;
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
        Map<String, Function<CamelContext, RowFunction>> camelFunctions) {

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

    private Step with(String name, Function<CamelContext, RowFunction> function) {
        Map<String, Function<CamelContext, RowFunction>> more = new HashMap<>(camelFunctions);
        more.put(name, function);
        return new Step(definition, outputClass, Map.copyOf(more));
    }

    public Processor processor() {
        return new AggkitProcessor(this);
    }

    public AggkitStrategy strategy() {
        return new AggkitStrategy(this);
    }

    /** Defines a live aggregation, and gives the URI of its endpoint. */
    public String live(CamelContext context, String name) {
        context.getComponent(AggkitComponent.SCHEME, AggkitComponent.class)
                .liveNames()
                .get(name)
                .declareInJava(this);
        return AggkitComponent.SCHEME + ":" + definition.operation() + ":" + name;
    }

    public Pipeline compileWithoutCamel() {
        if (!camelFunctions.isEmpty()) {
            throw new AggkitException("A Camel expression needs a route. Use processor() or strategy(), or a lambda");
        }
        if (outputClass == null && definition.has(Option.OUTPUT_CLASS)) {
            throw new AggkitException("Outside a route, outputClass takes the class itself, not its name");
        }
        return new Pipeline(Plan.of(definition), outputClass, Parallelism.allCores());
    }

    Pipeline compile(CamelContext context) {
        return compile(
                context,
                context.getComponent(AggkitComponent.SCHEME, AggkitComponent.class)
                        .parallelism());
    }

    Pipeline compile(CamelContext context, Parallelism parallelism) {
        return pipeline(Plan.of(complete(context)), context, parallelism);
    }

    Definition complete(CamelContext context) {
        Definition complete = definition;
        for (var function : camelFunctions.entrySet()) {
            complete =
                    complete.withFunction(function.getKey(), function.getValue().apply(context));
        }
        return complete;
    }

    Pipeline pipeline(Plan plan, CamelContext context, Parallelism parallelism) {
        return new Pipeline(plan, resolveOutputClass(context.getClassResolver()), parallelism);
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
