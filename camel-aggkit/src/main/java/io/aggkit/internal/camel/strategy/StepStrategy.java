package io.aggkit.internal.camel.strategy;

import io.aggkit.AggkitException;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.camel.component.ContextService;
import io.aggkit.internal.camel.message.MessageBodies;
import io.aggkit.internal.camel.message.ResultMessages;
import io.aggkit.internal.camel.step.RejectsEndpoint;
import io.aggkit.internal.camel.step.Step;
import io.aggkit.internal.camel.step.TableSource;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** A step as an aggregation strategy. It holds no rows itself: those are in the exchange that it gives. */
public abstract class StepStrategy extends ContextService implements AggregationStrategy {
    private final Set<String> filterProperties = new CopyOnWriteArraySet<>();
    private @Nullable Step step;

    private volatile @Nullable Compiled compiled;

    private record Compiled(
            Pipeline pipeline, StateFormat format, @Nullable RejectsEndpoint rejects) {}

    public static <S extends StepStrategy> S define(S strategy, Step step) {
        ((StepStrategy) strategy).step = step;
        return strategy;
    }

    /** The text form of the step, or null. */
    protected final @Nullable String operation() {
        return step == null ? null : step.definition().toString();
    }

    @Override
    public void setCamelContext(CamelContext context) {
        super.setCamelContext(context);
        StrategyHosts.watch(context);
    }

    @Override
    protected void doStart() {
        CamelContext context = Objects.requireNonNull(getCamelContext(), "The strategy has no CamelContext");
        Pipeline pipeline = step().enriches() ? step().compileToEnrich(context) : step().compile(context);
        Definition definition = pipeline.plan().definition();
        compiled = new Compiled(pipeline, new StateFormat(definition), RejectsEndpoint.open(definition, context));
    }

    private FanOutRun newFanOut() {
        return new FanOutRun(compiled().pipeline(), filterProperties, compiled().rejects());
    }

    Step step() {
        if (step == null) {
            throw new AggkitException("AggkitStrategy needs the property operation, such as group?by=region");
        }
        return step;
    }

    /** Leaves out the rows on which a filter has set this exchange property to false. */
    void heedFilter(String property) {
        filterProperties.add(property);
    }

    private Compiled compiled() {
        return Objects.requireNonNull(compiled, "The strategy is not started");
    }

    /** The call of {@code split}, {@code multicast} and {@code recipientList}. */
    @Override
    public Exchange aggregate(@Nullable Exchange result, @Nullable Exchange row, Exchange input) {
        Exchange holder = result;
        if (holder == null) {
            // Camel copies this exchange over the input, whose headers and properties have to survive.
            holder = input.copy();
            holder.getMessage().setBody(newFanOut());
        }
        FanOutRun gathering =
                (FanOutRun) Objects.requireNonNull(holder.getMessage().getBody());
        gathering.add(Objects.requireNonNull(row), input);
        return holder;
    }

    /** Only the timeout of {@code aggregate}, which has no index, is a regular end. */
    @Override
    public void timeout(Exchange resultOrInput, int index, int total, long timeout) {
        if (index >= 0 && resultOrInput.getException() == null) {
            resultOrInput.setException(new AggkitException(
                    "Not all of " + total + " rows arrived within the timeout of " + timeout + " ms"));
        }
    }

    @Override
    public void onCompletion(@Nullable Exchange result, Exchange input) {
        Exchange target = result == null ? input : result;
        if (target.getException() == null) {
            target.setException(input.getException());
        }
        if (result == null) {
            complete(input, () -> newFanOut().finish(input));
        } else if (result.getMessage().getBody() instanceof FanOutRun gathering) {
            result.getMessage().setBody(input.getMessage().getBody());
            if (result.getException() != null) {
                gathering.abandon();
            }
            complete(result, () -> gathering.finish(result));
        } else if (result.isRouteStop() && result.getException() == null && FanOutRun.failureOf(result) == null) {
            result.setRouteStop(false);
            result.setException(new AggkitException(
                    "A row was stopped, and stopOnException took that for the end of the input. Use the option where"));
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private Exchange enrich(Exchange rows, @Nullable Exchange table) {
        if (table == null) {
            throw new AggkitException(
                    "No table came to look the rows up in. Give pollEnrich a longer timeout, or name the table in with");
        }
        if (table.getException() != null) {
            rows.setException(table.getException());
            return rows;
        }
        if (FanOutRun.failureOf(table) != null) {
            // An error handler has dealt with it, and its answer is that of the route.
            return table;
        }
        if (table.isRouteStop()
                || table.getMessage().getBody() == rows.getMessage().getBody()) {
            throw new AggkitException("The resource has given no table, so the rows would be looked up in themselves");
        }
        String inherited = rows.getMessage().getHeader(Exchange.FILE_NAME, String.class);
        if (inherited != null) {
            MessageBodies.disown(table, inherited);
        }
        TableSource.lend(
                table,
                rows,
                () -> RejectsEndpoint.replaceBody(
                        rows, compiled().pipeline(), compiled().rejects()));
        return rows;
    }

    /** The call of {@code aggregate}, and of {@code enrich}. */
    @Override
    public Exchange aggregate(@Nullable Exchange group, @Nullable Exchange row) {
        if (step().enriches()) {
            return enrich(Objects.requireNonNull(group), row);
        }
        Objects.requireNonNull(row, StrategyHosts.WHERE_IT_WORKS);
        GroupState before = group == null
                ? GroupState.empty(compiled().pipeline(), compiled().format())
                : stateOf(group);
        Body message = MessageBodies.ofMessage(row, compiled().pipeline(), null, null);
        GroupState[] after = {before};
        Consumer<Body> add = rows -> after[0] = before.plus(rows);
        RejectsEndpoint rejects = compiled().rejects();
        long rejected = 0;
        if (rejects == null) {
            add.accept(message);
        } else {
            rejected = rejects.offer(message, compiled().pipeline(), add);
        }
        // The first row keeps its own body, since Camel expressions may be evaluated on it again.
        Exchange holder = group == null ? row.copy() : group;
        holder.getMessage().setBody(after[0]);
        if (rejects != null) {
            Number earlier = group == null ? null : group.getMessage().getHeader(AggkitHeaders.REJECTED, Number.class);
            holder.getMessage()
                    .setHeader(AggkitHeaders.REJECTED, rejected + (earlier == null ? 0 : earlier.longValue()));
        }
        return holder;
    }

    @Override
    public void onCompletion(Exchange group) {
        complete(group, () -> stateOf(group).finish());
    }

    private GroupState stateOf(Exchange group) {
        Object body = group.getMessage().getBody();
        if (body instanceof GroupState state) {
            return state;
        }
        if (body instanceof byte[] stored) {
            return GroupState.restore(stored, compiled().pipeline(), compiled().format());
        }
        throw new AggkitException(
                "The body to add to is not the state of an AggkitStrategy. " + StrategyHosts.WHERE_IT_WORKS);
    }

    /** Throwing from a completion would leave the exchange hanging. */
    private void complete(Exchange exchange, Callable<Object> result) {
        try {
            if (exchange.getException() == null) {
                ResultMessages.set(exchange, result.call(), compiled().pipeline());
            }
        } catch (Exception e) {
            exchange.setException(e);
        }
    }
}
