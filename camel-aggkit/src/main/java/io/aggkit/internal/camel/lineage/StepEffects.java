package io.aggkit.internal.camel.lineage;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.camel.Endpoint;
import org.apache.camel.Navigate;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.processor.Enricher;
import org.apache.camel.processor.LoopProcessor;
import org.apache.camel.processor.MulticastProcessor;
import org.apache.camel.processor.RecipientList;
import org.apache.camel.processor.RoutingSlip;
import org.apache.camel.processor.ScriptProcessor;
import org.apache.camel.processor.SendDynamicProcessor;
import org.apache.camel.processor.SendProcessor;
import org.apache.camel.processor.SetHeaderProcessor;
import org.apache.camel.processor.SetHeadersProcessor;
import org.apache.camel.processor.WireTapProcessor;
import org.apache.camel.processor.idempotent.IdempotentConsumer;
import org.apache.camel.spi.InternalProcessor;
import org.jspecify.annotations.Nullable;

/** What a step, with all that it calls, can do to a message, as far as the routes show it. */
public final class StepEffects {
    private static final String CAMELS_OWN = "org.apache.camel.processor.";
    /** Of Camel's own steps, these run other code or keep a record of the message. */
    private static final Pattern ACTS = Pattern.compile(
            "Script.*|OnCompletion.*|Poll.*|Wrap.*|Intercept.*|Pausable.*|(idempotent|aggregate|saga|resume)\\..*");

    private static final Pattern CONVERTS = Pattern.compile(
            "org\\.apache\\.camel\\.support\\.(AsyncProcessorConverter|processor\\.(Convert|Marshal|Unmarshal|Delegate|PredicateValid)).*");

    final Set<RowTarget> targets = new HashSet<>();

    /** The routes that it sends to. */
    final Set<Route> callees = new HashSet<>();
    /** The counters of the exchange itself that it may move. */
    final Set<String> counters = new HashSet<>();
    /** Whether it sends where the routes do not show, or sets our header. */
    boolean isDynamic;
    /** Whether it runs code that could do anything. */
    boolean isOpaque;
    /** Whether it may tell someone that the message has been dealt with. */
    boolean acknowledges;

    private final List<Route> routes;
    private final Set<Route> visited = new HashSet<>();

    StepEffects(List<Route> routes) {
        this.routes = routes;
    }

    boolean isExpected() {
        return isDynamic || !targets.isEmpty();
    }

    /** Whether it only hands the message itself to targets that can do without a lineage. */
    boolean takesNamelessRows() {
        return !isOpaque
                && !isDynamic
                && !acknowledges
                && callees.isEmpty()
                && targets.stream().allMatch(RowTarget::takesNamelessRows)
                && counters.equals(targets.stream().map(RowTarget::targetName).collect(Collectors.toSet()));
    }

    boolean mayArrive() {
        return isOpaque || isExpected();
    }

    public static List<Processor> childrenOf(Processor step) {
        List<?> children = step instanceof Navigate<?> parent && parent.hasNext() ? parent.next() : null;
        return children == null
                ? List.of()
                : children.stream()
                        .filter(Processor.class::isInstance)
                        .map(Processor.class::cast)
                        .toList();
    }

    /** The steps of a route, and those that run when it fails or ends. */
    static List<Processor> stepsOf(Route route) {
        List<Processor> steps = new ArrayList<>(List.of(route.getProcessor()));
        steps.addAll(route.getOnExceptions());
        steps.addAll(route.getOnCompletions());
        return steps;
    }

    static boolean isQueue(Endpoint endpoint) {
        String uri = endpoint.getEndpointBaseUri();
        return uri.startsWith("seda:") || uri.startsWith("disruptor:");
    }

    static boolean isCall(Endpoint endpoint) {
        return endpoint.getEndpointBaseUri().startsWith("direct:");
    }

    /** What the sends of a step are counted under, or null if it makes none that has to be. */
    static @Nullable String counterOf(Processor step) {
        if (step instanceof SendProcessor send) {
            Endpoint to = send.getEndpoint();
            boolean leaves = !(to instanceof RowTarget) && (to.isRemote() || isCall(to) || isQueue(to));
            return leaves ? to.getEndpointBaseUri() : null;
        }
        if (step instanceof SendDynamicProcessor send) {
            return "toD " + String.valueOf(send.getUri()).split("\\?", -1)[0];
        }
        if (step instanceof WireTapProcessor tap) {
            return "wireTap " + String.valueOf(tap.getUri()).split("\\?", -1)[0];
        }
        return step instanceof Enricher ? "enrich" : null;
    }

    StepEffects add(Route route) {
        return add(route, true);
    }

    private StepEffects add(Route route, boolean isOwn) {
        if (visited.add(route)) {
            stepsOf(route).forEach(step -> add(step, isOwn));
            visited.remove(route);
        }
        return this;
    }

    StepEffects add(Processor step) {
        add(step, true);
        return this;
    }

    /** @param isOwn whether the step gets the exchange itself, not a copy */
    private void add(Processor step, boolean isOwn) {
        boolean fansOut =
                step instanceof MulticastProcessor || step instanceof RecipientList || step instanceof LoopProcessor;
        boolean sendsItself = step instanceof SendDynamicProcessor || step instanceof RoutingSlip;
        String counter = fansOut ? Lineage.FAN_OUTS : sendsItself ? SendCounters.ALL : counterOf(step);
        if (isOwn && counter != null) {
            counters.add(counter);
        }
        if (isOwn && step instanceof IdempotentConsumer) {
            counters.add(Lineage.IDEMPOTENT_BLOCKS);
        }
        if (step instanceof SendProcessor send) {
            add(send.getEndpoint(), isOwn);
        } else if (sendsItself || step instanceof RecipientList || counterOf(step) != null) {
            isDynamic = true;
            acknowledges = true;
        } else if (setsHeader(step)) {
            isDynamic = true;
        } else if (!isPlain(step)) {
            isOpaque |= !step.getClass().getName().startsWith(CAMELS_OWN) || step instanceof ScriptProcessor;
            acknowledges = true;
        }
        childrenOf(step).forEach(child -> add(child, isOwn && !fansOut));
    }

    private static boolean setsHeader(Processor step) {
        return (step instanceof SetHeaderProcessor one && MessageId.HEADER.equalsIgnoreCase(one.getHeaderName()))
                || (step instanceof SetHeadersProcessor several
                        && several.getHeaderNames().stream()
                                .anyMatch(name -> MessageId.HEADER.equalsIgnoreCase(name.toString())));
    }

    /** Whether the step only routes or changes the message. */
    static boolean isPlain(Processor step) {
        String type = step.getClass().getName();
        return step instanceof InternalProcessor
                || CONVERTS.matcher(type).matches()
                || (type.startsWith(CAMELS_OWN)
                        && !ACTS.matcher(type.substring(CAMELS_OWN.length())).matches());
    }

    private void add(Endpoint to, boolean isOwn) {
        if (to instanceof RowTarget target) {
            String name = target.targetName();
            if (name != null) {
                targets.add(target);
                acknowledges |= !target.sharesCommits();
            }
            if (name != null && isOwn) {
                counters.add(name);
            }
        } else if (isCall(to) || isQueue(to)) {
            List<Route> called = routes.stream()
                    .filter(route -> route.getEndpoint().getEndpointBaseUri().equals(to.getEndpointBaseUri()))
                    .toList();
            callees.addAll(called);
            called.forEach(route -> add(route, isOwn && isCall(to)));
            // A merge may read it, or a route that is yet to come.
            isDynamic |= called.isEmpty();
            acknowledges |= called.isEmpty() || isQueue(to);
        } else if (!to.getEndpointBaseUri().startsWith("log:")) {
            isOpaque |= !to.isRemote() && !to.getEndpointBaseUri().matches("(mock|file):.*");
            acknowledges = true;
        }
    }
}
