package io.aggkit.internal.sql;

import io.aggkit.internal.expr.Choices;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.Literal;
import io.aggkit.internal.expr.Signature;
import io.aggkit.internal.sql.WindowCall.Frame;
import io.aggkit.internal.sql.WindowCall.Kind;
import io.aggkit.internal.value.Values;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles a call with {@code over}. */
final class WindowCompiler {
    private static final Map<String, String> OTHER_NAMES = Map.of("first_value", "first", "last_value", "last");

    /** The functions that are no aggregates, and that take {@code over}. */
    static final Set<String> NAMES = Stream.concat(
                    OTHER_NAMES.keySet().stream(),
                    Stream.of(Kind.values())
                            .filter(kind -> kind != Kind.AGGREGATE)
                            .map(kind -> kind.name().toLowerCase(Locale.ROOT)))
            .collect(Collectors.toUnmodifiableSet());

    private final ExprCompiler expressions;
    private final OptionText source;
    private final Scope scope;
    private final Node node;
    private final Node.Call call;
    private final Node.Window window;
    private final List<Item> partitionBy;
    private final List<Item> order;

    WindowCompiler(ExprCompiler expressions, OptionText source, Scope scope, Node node, Node.Call call) {
        this.expressions = expressions;
        this.source = source;
        this.scope = scope;
        this.node = node;
        this.call = call;
        this.window = Objects.requireNonNull(call.window());
        source.at(window.start(), () -> scope.requireWindows());
        this.partitionBy = window.partitionBy().stream()
                .map(key -> expressions.key(new Node.Entry(key, null, false)))
                .toList();
        this.order = window.order() == null
                ? List.of()
                : expressions.sorts(window.order().sorts());
    }

    Expr compile() {
        String name = OTHER_NAMES.getOrDefault(call.name(), call.name());
        Frame frame = frame();
        if (scope.aggregateNames().contains(name)) {
            return register(Kind.AGGREGATE, null, 0, expressions.aggregateCall(name, call, node), frame, "");
        }
        if (!NAMES.contains(name)) {
            throw source.error(
                    node.start(),
                    "over takes an aggregate, or one of " + String.join(", ", new TreeSet<>(NAMES)) + "; not "
                            + Values.quote(name) + ". Put that around the call with over");
        }
        if (call.distinct() || call.filter() != null || call.order() != null) {
            throw source.error(node.start(), name + " is no aggregate, so it takes no distinct, filter or order by");
        }
        Kind kind = Kind.valueOf(name.toUpperCase(Locale.ROOT));
        Signature arguments = new Signature(name, expressions.compileAll(call.arguments()));
        return source.at(node.start(), () -> switch (kind) {
            case LAG, LEAD -> shifted(kind, arguments.arity(1, 3));
            case NTILE -> register(kind, null, arguments.arity(1, 1).fixedCount(0, 1), null, frame, "");
            default -> register(kind, null, arguments.arity(0, 0).size(), null, frame, "");
        });
    }

    /** The third argument stands for a row that is not there, not for a missing value. */
    private Expr shifted(Kind kind, Signature arguments) {
        int distance = arguments.size() == 1 ? 1 : arguments.fixedCount(1, 0);
        Expr values =
                distance == 0 ? arguments.get(0) : register(kind, arguments.get(0), distance, null, Frame.ALL, "");
        if (arguments.size() < 3 || distance == 0) {
            return values;
        }
        Expr hasRow = register(kind, new Literal("1", 1L), distance, null, Frame.ALL, " has a row");
        return Expr.of(source.of(node), Choices.firstThatHolds(List.of(hasRow, values, arguments.get(2))));
    }

    private Expr register(
            Kind kind,
            @Nullable Expr argument,
            int n,
            Scope.@Nullable AggregateCall aggregate,
            Frame frame,
            String purpose) {
        String canonical = node.canonical() + expressions.aliasesUsed() + purpose;
        return source.at(
                node.start(),
                () -> scope.window(
                        source.of(node),
                        new WindowCall(kind, argument, n, aggregate, partitionBy, order, frame, canonical)));
    }

    private Frame frame() {
        if (window.from() == null || window.to() == null) {
            return order.isEmpty() ? Frame.ALL : Frame.UP_TO_PEERS;
        }
        Node.Bound from = window.from();
        Node.Bound to = window.to();
        if ((from.rows() == null && !from.precedes())
                || (to.rows() == null && to.precedes())
                || distance(from) > distance(to)) {
            throw source.error(window.start(), "The frame ends before it begins, so it has no rows");
        }
        return new Frame(distance(from), distance(to), false);
    }

    private long distance(Node.Bound bound) {
        Object rows = Objects.requireNonNullElse(bound.rows(), Frame.UNBOUNDED);
        if (!(rows instanceof Long count)) {
            throw source.error(window.start(), "A frame counts whole rows, not " + Values.text(rows));
        }
        return Math.min(count, Frame.UNBOUNDED) * (bound.precedes() ? -1 : 1);
    }
}
