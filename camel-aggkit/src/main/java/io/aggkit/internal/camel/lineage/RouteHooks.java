package io.aggkit.internal.camel.lineage;

import io.aggkit.AggkitException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.camel.Channel;
import org.apache.camel.DisabledAware;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Ordered;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.processor.ChoiceProcessor;
import org.apache.camel.processor.Enricher;
import org.apache.camel.processor.FilterProcessor;
import org.apache.camel.processor.LoopProcessor;
import org.apache.camel.processor.MulticastProcessor;
import org.apache.camel.processor.OnCompletionProcessor;
import org.apache.camel.processor.PollEnricher;
import org.apache.camel.processor.RecipientList;
import org.apache.camel.processor.RoutingSlip;
import org.apache.camel.processor.SendDynamicProcessor;
import org.apache.camel.processor.SendProcessor;
import org.apache.camel.processor.Splitter;
import org.apache.camel.processor.StepProcessor;
import org.apache.camel.processor.TryProcessor;
import org.apache.camel.processor.WireTapProcessor;
import org.apache.camel.processor.aggregate.AggregateProcessor;
import org.apache.camel.processor.idempotent.IdempotentConsumer;
import org.apache.camel.processor.loadbalancer.FailOverLoadBalancer;
import org.apache.camel.spi.ErrorHandlerRedeliveryCustomizer;
import org.apache.camel.spi.InternalProcessor;
import org.jspecify.annotations.Nullable;

/** Puts the hooks on the steps of one route. */
final class RouteHooks {
    /** The order in which an exchange enters the hooks of one step. A row's first step may be a split of its own. */
    private static final int COPY_BEGINS = Ordered.HIGHEST + 2;

    private static final int WAITS = 1;
    private static final int BLOCK = 2;
    private static final int OWN = 3;
    private static final int ATTEMPTS = 4;

    private final LineageTracker tracker;
    private final Route route;
    private final Set<Processor> visited = Collections.newSetFromMap(new IdentityHashMap<>());

    RouteHooks(LineageTracker tracker, Route route) {
        this.tracker = tracker;
        this.route = route;
    }

    /** @throws AggkitException if a message that can reach us could not be followed */
    void mark() {
        if (route.getProcessor() instanceof InternalProcessor entry) {
            entry.addAdvice(new StepHook(0, new RouteEntry(tracker, route)));
        } else {
            refuse("its entry");
        }
        StepEffects.stepsOf(route).forEach(this::markWithin);
    }

    private void refuse(String what) {
        if (new StepEffects(route.getCamelContext().getRoutes()).add(route).isExpected()) {
            throw new AggkitException("Messages cannot be followed through " + what + " in the route " + route.getId()
                    + ", so its rows could be counted twice or not at all. Build that step with Camel's own DSL");
        }
    }

    private void markWithin(Processor parent) {
        if (!visited.add(parent)) {
            return;
        }
        List<Processor> children = StepEffects.childrenOf(parent);
        for (int place = 0; place < children.size(); place++) {
            Processor child = children.get(place);
            if (child instanceof Channel channel
                    && child instanceof InternalProcessor step
                    && !visited.contains(child)) {
                List<Processor> around =
                        parent instanceof org.apache.camel.processor.Pipeline ? around(children, place) : List.of();
                markStep(step, channel, around);
            }
            markWithin(child);
        }
    }

    /** The steps that run after this one: the later ones, and completions that an earlier one has set up. */
    private static List<Processor> around(List<Processor> steps, int place) {
        return IntStream.range(0, steps.size())
                .filter(other -> other > place || inner(steps.get(other)) instanceof OnCompletionProcessor)
                .mapToObj(steps::get)
                .toList();
    }

    private static Processor inner(Processor step) {
        Processor next = step instanceof Channel channel ? channel.getNextProcessor() : step;
        List<Processor> parts = next instanceof org.apache.camel.processor.Pipeline && !(next instanceof StepProcessor)
                ? StepEffects.childrenOf(next)
                : List.of();
        // Camel works out the recipients in a step of its own.
        return !parts.isEmpty() && parts.get(parts.size() - 1) instanceof RecipientList list ? list : next;
    }

    private void markStep(InternalProcessor step, Channel channel, List<Processor> later) {
        Processor inner = inner(channel);
        String counter = StepEffects.counterOf(inner);
        boolean sends = inner instanceof SendProcessor
                || inner instanceof RoutingSlip
                || inner instanceof RecipientList
                || counter != null;
        if (!sends
                && StepEffects.isPlain(inner)
                && StepEffects.childrenOf(inner).isEmpty()) {
            return;
        }
        Supplier<StepEffects> reach = tracker.kept(routes -> new StepEffects(routes).add(inner));
        markWaits(step, inner, later, reach);
        if (inner instanceof FilterProcessor
                || inner instanceof ChoiceProcessor
                || inner instanceof TryProcessor
                || inner instanceof IdempotentConsumer) {
            step.addAdvice(new StepHook(BLOCK, exchange -> SingleSteps.block(exchange, reach)));
        }
        StepHook.Entry own = counter != null ? entryOfSend(inner, counter) : entryOf(inner);
        if (own != null) {
            step.addAdvice(new StepHook(OWN, own));
        }
        if (channel.getErrorHandler() instanceof ErrorHandlerRedeliveryCustomizer handler && redelivers(handler)) {
            Redeliveries.watch(step, handler, ATTEMPTS);
        }
    }

    private static boolean redelivers(ErrorHandlerRedeliveryCustomizer handler) {
        try {
            return handler.determineIfRedeliveryIsEnabled();
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeCamelException(e);
        }
    }

    private void markWaits(
            InternalProcessor step, Processor inner, List<Processor> later, Supplier<StepEffects> reach) {
        // These run nothing after the steps that they hold.
        boolean endsWithItsSteps = inner instanceof SendProcessor
                || inner instanceof SendDynamicProcessor
                || inner instanceof FilterProcessor
                || inner instanceof ChoiceProcessor
                || inner instanceof Splitter
                || inner instanceof org.apache.camel.processor.Pipeline;
        Supplier<Boolean> waits = tracker.kept(routes -> reach.get().mayArrive()
                && ((!endsWithItsSteps && reach.get().acknowledges)
                        || later.stream().anyMatch(other -> new StepEffects(routes).add(other).acknowledges)));
        step.addAdvice(new StepHook(WAITS, exchange -> SingleSteps.beforeAcknowledging(exchange, waits::get)));
    }

    private static StepHook.Entry entryOfSend(Processor inner, String counter) {
        if (inner instanceof WireTapProcessor || inner instanceof Enricher) {
            return exchange -> SingleSteps.handOver(exchange, counter, true);
        }
        if (inner instanceof SendProcessor send && StepEffects.isQueue(send.getEndpoint())) {
            return exchange -> SingleSteps.handOver(exchange, counter, false);
        }
        return exchange -> SingleSteps.send(exchange, counter, inner instanceof SendDynamicProcessor);
    }

    private StepHook.@Nullable Entry entryOf(Processor inner) {
        if (inner instanceof Splitter split) {
            split.getProcessors().forEach(block -> atStartOf(block, row -> FanOuts.beginRow(row, split)));
        } else if (inner instanceof MulticastProcessor multicast) {
            multicast
                    .getProcessors()
                    .forEach(block -> atStartOf(
                            block, copy -> FanOuts.beginBranch(copy, multicast, ExchangePropertyKey.MULTICAST_INDEX)));
        } else if (inner instanceof LoopProcessor loop) {
            StepEffects.childrenOf(loop)
                    .forEach(block ->
                            atStartOf(block, copy -> FanOuts.beginBranch(copy, loop, ExchangePropertyKey.LOOP_INDEX)));
        } else if (inner instanceof RecipientList list) {
            prepareRecipients(list);
        } else {
            return entryOfOther(inner);
        }
        return exchange -> FanOuts.begin(exchange, inner);
    }

    private StepHook.@Nullable Entry entryOfOther(Processor inner) {
        if (inner instanceof IdempotentConsumer consumer) {
            return exchange -> SingleSteps.idempotent(exchange, consumer);
        }
        if (inner instanceof FailOverLoadBalancer) {
            StepEffects.childrenOf(inner).forEach(block -> atStartOf(block, SingleSteps::beginAttempt));
            return SingleSteps::failOver;
        }
        if (inner instanceof AggregateProcessor) {
            Supplier<StepEffects> reach = tracker.kept(routes -> new StepEffects(routes).add(inner));
            StepEffects.childrenOf(inner)
                    .forEach(block -> atStartOf(block, group -> {
                        if (Lineage.on(group) != null || reach.get().mayArrive()) {
                            Lineage.beginMixed(group);
                        }
                    }));
        }
        return inner instanceof PollEnricher
                ? SingleSteps::poll
                : inner instanceof RoutingSlip ? SingleSteps::slip : null;
    }

    private void prepareRecipients(RecipientList list) {
        Processor users = list.getOnPrepare();
        list.setOnPrepare(copy -> {
            FanOuts.prepareRecipient(copy, list);
            if (users != null) {
                users.process(copy);
            }
        });
        if (list.isStarted() && route.getCamelContext().getInflightRepository().size(route.getId()) == 0) {
            // It takes its hook when it starts.
            list.stop();
            list.start();
        }
    }

    /** Marks the first step that runs in a block. Camel passes over the hooks of one that is disabled. */
    private void atStartOf(Processor block, Consumer<Exchange> begin) {
        if (block instanceof Channel channel && block instanceof InternalProcessor step) {
            if (!isDisabled(channel)) {
                step.addAdvice(new StepHook(COPY_BEGINS, exchange -> {
                    begin.accept(exchange);
                    return null;
                }));
            }
            return;
        }
        List<Processor> steps = StepEffects.childrenOf(block);
        if (steps.isEmpty() && !StepEffects.isPlain(block)) {
            refuse("a block of the type " + block.getClass().getName());
        }
        steps.stream()
                .filter(step -> !(step instanceof Channel channel && isDisabled(channel)))
                .findFirst()
                .ifPresent(first -> atStartOf(first, begin));
    }

    private static boolean isDisabled(Channel channel) {
        return channel.getNextProcessor() instanceof DisabledAware step && step.isDisabled();
    }
}
