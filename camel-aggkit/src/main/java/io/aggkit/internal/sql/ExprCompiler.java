package io.aggkit.internal.sql;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.Arithmetic;
import io.aggkit.internal.expr.Casts;
import io.aggkit.internal.expr.Choices;
import io.aggkit.internal.expr.ClockFunctions;
import io.aggkit.internal.expr.Equality;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Functions;
import io.aggkit.internal.expr.Interval;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.Like;
import io.aggkit.internal.expr.ListFunctions;
import io.aggkit.internal.expr.Literal;
import io.aggkit.internal.expr.Logic;
import io.aggkit.internal.expr.Ordering;
import io.aggkit.internal.expr.RowMaker;
import io.aggkit.internal.expr.Signature;
import io.aggkit.internal.expr.SqlOperator;
import io.aggkit.internal.expr.TextFunctions;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.sql.Scope.AggregateCall;
import io.aggkit.internal.sql.Scope.PositionCall;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns parsed expressions into compiled ones, with the names that a scope gives. */
final class ExprCompiler {
    private static final Set<String> OF_THE_SCOPE =
            Set.of("header", "filename", "now", "current_date", "row_number", "lag", "ntile");
    /** Looking for a key at the start of a chain costs the square of this. */
    private static final int LONGEST_KNOWN_PREFIX = 50;

    private final OptionText source;
    private final Scope scope;

    private final @Nullable Alias aliases;
    /** By the name from {@code let} or the alias, so that one which is used twice is compiled once. */
    private final Map<Object, Expr> compiled;

    private final Set<String> aliasesUsed = new LinkedHashSet<>();

    /** An earlier item of a select. It has no equality but its identity, by which a batch remembers its values. */
    static final class Alias {
        private final String name;
        private final Node node;
        private final @Nullable Alias earlier;

        Alias(String name, Node node, @Nullable Alias earlier) {
            this.name = name;
            this.node = node;
            this.earlier = earlier;
        }
    }

    ExprCompiler(OptionText source, Scope scope) {
        this(source, scope, null);
    }

    ExprCompiler(OptionText source, Scope scope, @Nullable Alias aliases) {
        this(source, scope, aliases, new HashMap<>());
    }

    private ExprCompiler(OptionText source, Scope scope, @Nullable Alias aliases, Map<Object, Expr> compiled) {
        this.source = source;
        this.scope = scope;
        this.aliases = aliases;
        this.compiled = compiled;
    }

    Item item(Node.Entry entry) {
        Item item = key(entry);
        scope.endItem();
        return item;
    }

    /** An item within a call. */
    Item key(Node.Entry entry) {
        Node node = entry.node();
        List<String> path = node.path();
        String written = path != null ? String.join(".", path) : source.of(node);
        Expr expr = compile(node);
        return new Item(
                Objects.requireNonNullElse(entry.alias(), written),
                expr,
                node.canonical() + aliasesUsed(),
                entry.descending());
    }

    /** What the aliases so far stand for, without which two equal texts may mean different things. */
    String aliasesUsed() {
        return aliasesUsed.isEmpty() ? "" : " with " + aliasesUsed;
    }

    List<Item> sorts(List<Node.Entry> entries) {
        return entries.stream().map(this::sort).toList();
    }

    private Item sort(Node.Entry entry) {
        if (entry.node().form() instanceof Node.Constant) {
            throw source.error(
                    entry.node().start(),
                    "A sort takes columns and expressions, not a position or another fixed value. Name the column;"
                            + " a name such as \"2024\" needs double quotes");
        }
        return key(entry);
    }

    Expr compile(Node node) {
        Expr expr = compileOrInterval(node);
        if (Interval.of(expr) != null) {
            throw source.error(node.start(), Interval.USES);
        }
        return expr;
    }

    private Expr compileOrInterval(Node node) {
        String text = source.of(node);
        Node.Form form = node.form();
        if (form instanceof Node.Constant constant) {
            return new Literal(text, constant.value());
        }
        if (form instanceof Node.Named named) {
            return named(named, node);
        }
        Optional<Expr> known = scope.known(node.canonical());
        if (known.isPresent()) {
            return known.get();
        }
        if (form instanceof Node.Field field) {
            return source.at(node.start(), () -> field(field.path(), text));
        }
        if (form instanceof Node.Columns columns) {
            List<Item> items = new ListCompiler(source, scope).select(columns.entries());
            return source.at(node.start(), () -> new RowMaker(items));
        }
        if (form instanceof Node.Call call) {
            return call(call, node, text);
        }
        if (form instanceof Node.Chain chain) {
            return chain(chain, node, text);
        }
        if (form instanceof Node.Cast cast) {
            Expr operand = compile(cast.operand());
            return Expr.of(text, source.at(node.start(), () -> Casts.of(operand, cast.type(), cast.lenient())));
        }
        if (!(form instanceof Node.Operation operation)) {
            throw source.error(node.start(), "Expected " + ParserActions.OPERAND + ", but found '*'");
        }
        List<Expr> operands = IntervalComparison.is(operation)
                ? IntervalComparison.operands(operation, source, this)
                : compileAll(operation.operands());
        return Expr.of(text, source.at(node.start(), () -> operation(operation.operator(), operands)));
    }

    private Expr field(List<String> path, String text) {
        String name = Names.loose(path.get(0));
        for (Alias alias = aliases; alias != null; alias = alias.earlier) {
            Alias found = alias;
            if (Names.loose(alias.name).equals(name)) {
                return scope.columnOr(path, () -> {
                    ExprCompiler earlier = new ExprCompiler(source, scope, found.earlier, compiled);
                    Expr value = earlier.once(found, found.node, path, text);
                    aliasesUsed.add(found.node.canonical() + " as " + name);
                    aliasesUsed.addAll(earlier.aliasesUsed);
                    return value;
                });
            }
        }
        return text.equalsIgnoreCase("current_date")
                ? scope.columnOr(path, () -> ClockFunctions.today(text, instants()))
                : scope.column(path);
    }

    private Expr named(Node.Named named, Node node) {
        return scope.ofLet(named.path().get(0)) == null
                ? source.at(node.start(), () -> scope.column(named.path()))
                : scope.known(node.canonical())
                        .orElseGet(() ->
                                ofLet(named).once(named.let(), named.let().node(), named.path(), source.of(node)));
    }

    ExprCompiler ofLet(Node.Named named) {
        return new ExprCompiler(
                named.let().source(),
                Objects.requireNonNullElse(scope.ofLet(named.path().get(0)), scope),
                null,
                compiled);
    }

    /** @param path begins with the name that stands for the node */
    private Expr once(Object key, Node node, List<String> path, String text) {
        Expr known = compiled.get(key);
        Expr value = known != null ? known : Expr.remembered(key, path.get(0), compileOrInterval(node));
        compiled.put(key, value);
        return ListFunctions.path(text, value, path.subList(1, path.size()));
    }

    private Expr instants() {
        return scope.besideColumns("now()", Input.Whole.NOW);
    }

    AggregateCall aggregateCall(String name, Node.Call call, Node node) {
        ExprCompiler inside = new ExprCompiler(source, source.at(node.start(), scope::insideAggregate));
        return new AggregateCall(
                name,
                call.distinct(),
                inside.compileAll(call.arguments()),
                call.order() == null ? List.of() : inside.sorts(call.order().sorts()),
                call.filter() == null ? null : inside.compile(call.filter()),
                node.canonical());
    }

    List<Expr> compileAll(List<Node> nodes) {
        List<Expr> compiled = new ArrayList<>();
        for (Node node : nodes) {
            compiled.add(compile(node));
        }
        return compiled;
    }

    private static Function<Batch, Column> operation(SqlOperator operator, List<Expr> operands) {
        Expr first = operands.get(0);
        return switch (operator) {
            case NEGATE -> Arithmetic.negate(first);
            case NOT -> Logic.not(first);
            case IS_NULL -> Logic.isNull(first);
            case IS_TRUE, IS_FALSE -> Logic.is(first, operator == SqlOperator.IS_TRUE);
            case CASE -> Choices.firstThatHolds(operands);
            case CASE_OF -> Choices.firstEqual(first, operands.subList(1, operands.size()));
            case IN -> Equality.in(first, operands.subList(1, operands.size()));
            case EQUAL, NOT_EQUAL -> Equality.of(first, operands.get(1), operator == SqlOperator.EQUAL);
            case DISTINCT_FROM -> Equality.distinct(first, operands.get(1));
            case BETWEEN -> Ordering.between(first, operands.get(1), operands.get(2));
            case LIKE, ILIKE -> Like.of(operands, operator == SqlOperator.ILIKE);
            default -> Ordering.of(operator, first, operands.get(1));
        };
    }

    private Expr chain(Node.Chain chain, Node node, String text) {
        List<Expr> operands = new ArrayList<>();
        // In a + b + sum(c), the key a + b is no node of its own.
        int known = Math.min(chain.operators().size(), LONGEST_KNOWN_PREFIX);
        while (known > 1 && operands.isEmpty()) {
            scope.known(chain.prefix(known--).canonical()).ifPresent(operands::add);
        }
        int from = operands.isEmpty() ? 0 : known + 1;
        List<SqlOperator> operators = chain.operators()
                .subList(Math.max(0, from - 1), chain.operators().size());
        SqlOperator kind = operators.get(0);
        for (Node operand : chain.operands().subList(from, chain.operands().size())) {
            operands.add(
                    kind == SqlOperator.ADD || kind == SqlOperator.SUBTRACT
                            ? compileOrInterval(operand)
                            : compile(operand));
        }
        return switch (kind) {
            case AND, OR -> Expr.of(text, Logic.decidedBy(kind == SqlOperator.OR, operands));
            case CONCAT -> folded(Expr.of(text, TextFunctions.join(operands)), operands);
            default -> Expr.of(text, source.at(node.start(), () -> Arithmetic.chain(text, operands, operators)));
        };
    }

    private Expr call(Node.Call call, Node node, String text) {
        if (call.window() != null) {
            return new WindowCompiler(this, source, scope, node, call).compile();
        }
        String name = call.name();
        if (scope.aggregateNames().contains(name)) {
            AggregateCall aggregate = aggregateCall(name, call, node);
            return source.at(node.start(), () -> scope.aggregate(aggregate));
        }
        if (name.equals("grouping") && call.isPlain() && !call.arguments().isEmpty()) {
            List<List<String>> keys = call.arguments().stream()
                    .map(key -> List.of(
                            key.canonical(), String.join(".", Objects.requireNonNullElse(key.path(), List.of()))))
                    .toList();
            return source.at(node.start(), () -> scope.grouping(keys));
        }
        if (name.equals("rollup")) {
            throw source.error(node.start(), "rollup(...) stands last in the option by of group and pivot");
        }
        if (WindowCompiler.NAMES.contains(name) && !OF_THE_SCOPE.contains(name)) {
            throw source.error(node.start(), name + " needs over (...), as in: map?select=*, rank() over (order by x)");
        }
        if (!OF_THE_SCOPE.contains(name) && !Functions.names().contains(name)) {
            Set<String> names = new TreeSet<>(Functions.names());
            names.addAll(OF_THE_SCOPE);
            names.addAll(WindowCompiler.NAMES);
            names.addAll(scope.aggregateNames());
            throw source.error(
                    node.start(), "There is no function " + Values.quote(name) + "." + Names.suggestion(name, names));
        }
        if (!call.isPlain()) {
            throw source.error(
                    node.start(), name + " is no aggregate, so it takes neither distinct nor filter nor order by");
        }
        List<Expr> arguments = new ArrayList<>();
        for (Node argument : call.arguments()) {
            arguments.add(
                    name.equals("time_bucket") && arguments.isEmpty()
                            ? compileOrInterval(argument)
                            : compile(argument));
        }
        Signature signature = new Signature(name, arguments);
        return source.at(node.start(), () -> {
            if (OF_THE_SCOPE.contains(name)) {
                return ofTheScope(signature, node.canonical());
            }
            Expr function = Expr.of(text, Functions.compile(signature));
            return name.equals("chr") ? folded(function, arguments) : function;
        });
    }

    /** Makes {@code chr(13) || chr(10)} a literal, as the separator of {@code string_agg} has to be. */
    private static Expr folded(Expr expr, List<Expr> operands) {
        return operands.stream().allMatch(operand -> operand.constant().isPresent())
                ? new Literal(
                        expr.text(), expr.eval(Batch.of(1, Conventions.DEFAULT)).get(0))
                : expr;
    }

    private Expr ofTheScope(Signature call, String canonical) {
        return switch (call.name()) {
            case "header" -> {
                String name = call.arity(1, 1).fixedText(0);
                yield scope.besideColumns("header('" + name + "')", new Input.Header(name));
            }
            case "filename" -> scope.besideColumns(call.arity(0, 0).name() + "()", Input.Whole.FILE_NAME);
            case "now" -> ClockFunctions.now(call.arity(0, 0).name() + "()", instants());
            case "current_date" -> ClockFunctions.today(call.arity(0, 0).name(), instants());
            case "row_number" -> {
                call.arity(0, 0);
                yield scope.position(new PositionCall(PositionCall.Kind.ROW_NUMBER, null, 0, canonical));
            }
            case "ntile" ->
                scope.position(new PositionCall(
                        PositionCall.Kind.NTILE, null, call.arity(1, 1).fixedCount(0, 1), canonical));
            default -> {
                int back = call.arity(1, 2).size() == 1 ? 1 : call.fixedCount(1, 1);
                yield scope.position(new PositionCall(PositionCall.Kind.LAG, call.get(0), back, canonical));
            }
        };
    }
}
