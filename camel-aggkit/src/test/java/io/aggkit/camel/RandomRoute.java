package io.aggkit.camel;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.support.ExpressionAdapter;

/** A random tree of EIPs whose leaves send a row, and the number of sends that one message makes through it. */
final class RandomRoute {

    private static final String HOP = "direct:hop";

    enum Kind {
        SEND,
        FAULT,
        SPLIT,
        MULTICAST,
        RECIPIENTS,
        LOOP,
        ENRICH,
        WIRE_TAP,
        QUEUE,
        THREADS,
        IDEMPOTENT,
        REDELIVERY,
        CALL,
        SLIP,
        HOP
    }

    /** @param variant chooses among the EIP's options */
    record Node(int id, Kind kind, int times, int variant, List<List<Node>> blocks) {
        int sends() {
            int inBlocks = blocks.stream().mapToInt(RandomRoute::sends).sum();
            return kind == Kind.SEND ? 1 : inBlocks * times;
        }

        @Override
        public String toString() {
            return kind + "#" + id + "/" + variant + (times > 1 ? "x" + times : "") + (blocks.isEmpty() ? "" : blocks);
        }
    }

    final List<Node> steps;
    private final Random random;
    private final boolean hops;
    private int nodes;

    /** @param hops whether the message has a header that can tell its copies apart beyond a hop */
    RandomRoute(Random random, boolean hops) {
        this.random = random;
        this.hops = hops;
        this.steps = block(3, true, false);
    }

    static int sends(List<Node> block) {
        return block.stream().mapToInt(Node::sends).sum();
    }

    /**
     * @param mayFail false where Camel itself would not bring the message again
     * @param onlyOnce whether an idempotent consumer encloses the block
     */
    private List<Node> block(int depth, boolean mayFail, boolean onlyOnce) {
        return Stream.generate(() -> node(depth, mayFail, onlyOnce))
                .limit(1 + random.nextInt(3))
                .toList();
    }

    private Node node(int depth, boolean mayFail, boolean onlyOnce) {
        Kind kind = depth == 0 || random.nextInt(3) == 0
                ? Kind.values()[random.nextInt(3) == 0 ? 1 : 0]
                : Kind.values()[2 + random.nextInt(Kind.values().length - (hops ? 2 : 3))];
        int id = nodes++;
        int variant = random.nextInt(4);
        boolean runsBeside = kind == Kind.WIRE_TAP || (kind == Kind.QUEUE && variant < 2);
        Supplier<List<Node>> inner =
                () -> block(depth - 1, mayFail && !(runsBeside && onlyOnce), onlyOnce || kind == Kind.IDEMPOTENT);
        return switch (kind) {
            case SEND, THREADS -> new Node(id, kind, 1, variant, List.of());
            case FAULT -> new Node(id, mayFail ? kind : Kind.SEND, 1, variant, List.of());
            case SPLIT, LOOP -> new Node(id, kind, 2 + random.nextInt(2), variant, List.of(inner.get()));
            case MULTICAST, RECIPIENTS, SLIP -> new Node(id, kind, 1, variant, List.of(inner.get(), inner.get()));
            // A message that crosses a hop as it is, is that same message. So it is a copy that crosses.
            case HOP ->
                new Node(
                        nodes++,
                        List.of(Kind.MULTICAST, Kind.ENRICH, Kind.WIRE_TAP, Kind.RECIPIENTS)
                                .get(onlyOnce ? variant % 2 : variant),
                        1,
                        0,
                        List.of(List.of(new Node(id, kind, 1, variant, List.of(inner.get())))));
            default -> new Node(id, kind, 1, variant, List.of(inner.get()));
        };
    }

    /** Turns the tree into routes. */
    static final class Builder {
        private final RouteBuilder dsl;
        private final String target;
        private final Processor fault;
        private final BiFunction<Exchange, String, Object> rowOf;

        /** @param rowOf is given a text that is the same for one send in every pass, and for no other */
        Builder(RouteBuilder dsl, String target, Processor fault, BiFunction<Exchange, String, Object> rowOf) {
            this.dsl = dsl;
            this.target = target;
            this.fault = fault;
            this.rowOf = rowOf;
            ProducerTemplate sender = dsl.getContext().createProducerTemplate();
            dsl.from(HOP).errorHandler(dsl.noErrorHandler()).process(near -> {
                Exchange far = sender.send(near.getMessage().getHeader("far", String.class), made -> {
                    made.getMessage().setBody(near.getMessage().getBody());
                    made.getMessage().getHeaders().putAll(near.getMessage().getHeaders());
                    made.getMessage()
                            .setHeader(
                                    AggkitHeaders.MESSAGE_ID,
                                    near.getMessage().getHeader(AggkitHeaders.MESSAGE_ID, byte[].class));
                });
                near.setException(far.getException());
            });
        }

        /** @param repeated the nodes around the block that run it several times */
        void add(ProcessorDefinition<?> route, List<Node> block, List<Integer> repeated) {
            block.forEach(node -> add(route, node, repeated));
        }

        private String route(String uri, List<Node> block, List<Integer> repeated) {
            add(dsl.from(uri).errorHandler(dsl.noErrorHandler()), block, repeated);
            return uri;
        }

        private static String place(Exchange exchange, Node node, List<Integer> repeated) {
            return node.id
                    + repeated.stream()
                            .map(id -> "." + exchange.getMessage().getHeader("turn" + id))
                            .collect(Collectors.joining());
        }

        private String routes(Node node, List<Integer> repeated) {
            return IntStream.range(0, node.blocks.size())
                    .mapToObj(place -> route("direct:n" + node.id + "-" + place, node.blocks.get(place), repeated))
                    .collect(Collectors.joining(","));
        }

        private void add(ProcessorDefinition<?> route, Node node, List<Integer> repeated) {
            List<Integer> inTurn =
                    Stream.concat(repeated.stream(), Stream.of(node.id)).toList();
            boolean first = node.variant % 2 == 0;
            switch (node.kind) {
                case SEND ->
                    route.setBody(exchange -> rowOf.apply(exchange, place(exchange, node, repeated)))
                            .to(target);
                case FAULT -> route.process(fault);
                case SPLIT -> {
                    List<Integer> rows = first
                            ? Collections.nCopies(node.times, 1)
                            : IntStream.range(0, node.times).boxed().toList();
                    var split = route.setBody(exchange -> rows)
                            .split(dsl.body())
                            .parallelProcessing(node.variant > 1 && repeated.isEmpty());
                    add(
                            split.setHeader("turn" + node.id, dsl.exchangeProperty(Exchange.SPLIT_INDEX)),
                            node.blocks.get(0),
                            inTurn);
                }
                case LOOP -> {
                    var loop = first ? route.loop(node.times).copy() : route.loop(node.times);
                    add(
                            loop.setHeader("turn" + node.id, dsl.exchangeProperty(Exchange.LOOP_INDEX)),
                            node.blocks.get(0),
                            inTurn);
                }
                case MULTICAST -> {
                    var multicast = route.multicast().parallelProcessing(node.variant == 3 && repeated.isEmpty());
                    node.blocks.forEach(block -> add(multicast.pipeline(), block, repeated));
                }
                case RECIPIENTS ->
                    route.recipientList(dsl.constant(routes(node, repeated)))
                            .parallelProcessing(node.variant == 3 && repeated.isEmpty());
                case SLIP -> route.routingSlip(dsl.constant(routes(node, repeated)));
                case ENRICH -> route.enrich(routes(node, repeated));
                case WIRE_TAP -> route.wireTap(routes(node, repeated));
                case CALL -> {
                    String uri = routes(node, repeated);
                    if (first) {
                        route.to(uri);
                    } else {
                        route.toD(uri);
                    }
                }
                case QUEUE -> {
                    String queue = route(
                            "seda:n" + node.id + "?pollTimeout=10&concurrentConsumers=2", node.blocks.get(0), repeated);
                    route.to(queue + "&waitForTaskToComplete=" + (node.variant < 2 ? "Never" : "Always"));
                }
                case THREADS -> route.threads(2);
                case IDEMPOTENT -> {
                    Expression key = new ExpressionAdapter() {
                        @Override
                        public Object evaluate(Exchange exchange) {
                            return exchange.getMessage().getHeader("input") + " " + place(exchange, node, repeated);
                        }
                    };
                    add(
                            route.idempotentConsumer(key, new SnapshotIdempotentRepository("seen"))
                                    .completionEager(true),
                            node.blocks.get(0),
                            repeated);
                }
                case REDELIVERY -> {
                    String uri = routes(node, repeated);
                    var retrying = dsl.from("direct:again" + node.id)
                            .errorHandler(dsl.defaultErrorHandler()
                                    .maximumRedeliveries(2)
                                    .redeliveryDelay(0));
                    switch (node.variant) {
                        case 0 -> retrying.to(uri);
                        case 1 -> retrying.enrich(uri);
                        case 2 -> retrying.recipientList(dsl.constant(uri));
                        default -> retrying.routingSlip(dsl.constant(uri));
                    }
                    route.to("direct:again" + node.id);
                }
                case HOP ->
                    route.setHeader("far", dsl.constant(routes(node, repeated))).to(HOP);
            }
        }
    }
}
