package io.aggkit.internal.sql;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.Arithmetic;
import io.aggkit.internal.expr.Casts;
import io.aggkit.internal.expr.Choices;
import io.aggkit.internal.expr.Equality;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Functions;
import io.aggkit.internal.expr.Interval;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.Like;
import io.aggkit.internal.expr.Literal;
import io.aggkit.internal.expr.Logic;
import io.aggkit.internal.expr.Ordering;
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
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Turns parsed expressions into compiled ones, with the names that a scope gives. */
final class ExprCompiler {
    private static final Set<String> OF_THE_SCOPE = Set.of("header", "filename", "row_number", "lag", "ntile");
    /** Looking for a key at the start of a chain costs the square of this. */
    private static final int LONGEST_KNOWN_PREFIX = 50;

    private final OptionText source;
    private final Scope scope;

    ExprCompiler(OptionText source, Scope scope) {
        this.source = source;
        this.scope = scope;
    }

    Item item(Node.Entry entry) {
        Node node = entry.node();
        String written = node.form() instanceof Node.Field field
                ? String.join(".", field.path())
                : source.text().substring(node.start(), node.end());
        Expr expr = compile(node);
        scope.endItem();
        return new Item(Objects.requireNonNullElse(entry.alias(), written), expr, node.canonical(), entry.descending());
    }

    Item sort(Node.Entry entry) {
        if (entry.node().form() instanceof Node.Constant) {
            throw source.error(
                    entry.node().start(),
                    "A sort takes columns and expressions, not a position or another fixed value. Name the column;"
                            + " a name such as \"2024\" needs double quotes");
        }
        return item(entry);
    }

    Expr compile(Node node) {
        Expr expr = compileOrInterval(node);
        if (Interval.of(expr) != null) {
            throw source.error(node.start(), Interval.USES);
        }
        return expr;
    }

    private Expr compileOrInterval(Node node) {
        String text = source.text().substring(node.start(), node.end());
        Node.Form form = node.form();
        if (form instanceof Node.Constant constant) {
            return new Literal(text, constant.value());
        }
        Optional<Expr> known = scope.known(node.canonical());
        if (known.isPresent()) {
            return known.get();
        }
        if (form instanceof Node.Field field) {
            return source.at(node.start(), () -> scope.column(field.path()));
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
                ? IntervalComparison.operands(operation, source, this::compile)
                : compileAll(operation.operands());
        return Expr.of(text, source.at(node.start(), () -> operation(operation.operator(), operands)));
    }

    private List<Expr> compileAll(List<Node> nodes) {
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
        if (call.order() != null) {
            throw source.error(call.order().start(), ParserActions.NO_ORDER);
        }
        if (call.window() != null) {
            throw source.error(call.window().start(), ParserActions.NO_OVER);
        }
        String name = call.name();
        if (scope.aggregateNames().contains(name)) {
            ExprCompiler inside = new ExprCompiler(source, source.at(node.start(), scope::insideAggregate));
            List<Expr> arguments = inside.compileAll(call.arguments());
            Expr filter = call.filter() == null ? null : inside.compile(call.filter());
            return source.at(
                    node.start(),
                    () -> scope.aggregate(
                            new AggregateCall(name, call.distinct(), arguments, filter, node.canonical())));
        }
        if (!OF_THE_SCOPE.contains(name) && !Functions.names().contains(name)) {
            Set<String> names = new TreeSet<>(Functions.names());
            names.addAll(OF_THE_SCOPE);
            names.addAll(scope.aggregateNames());
            throw source.error(
                    node.start(), "There is no function " + Values.quote(name) + "." + Names.suggestion(name, names));
        }
        if (call.distinct() || call.filter() != null) {
            throw source.error(node.start(), name + " is no aggregate, so it takes neither distinct nor filter");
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
