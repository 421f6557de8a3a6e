package io.aggkit.internal.sql;

import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Interval;
import io.aggkit.internal.expr.Literal;
import io.aggkit.internal.expr.SqlOperator;
import io.aggkit.internal.expr.TimeDifferences;
import java.util.List;

/** {@code closed - opened > interval 2 hour}. A difference of timestamps is a value nowhere else, since it has no unit. */
final class IntervalComparison {
    private IntervalComparison() {}

    static boolean is(Node.Operation operation) {
        return switch (operation.operator()) {
            case EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST, DISTINCT_FROM, BETWEEN, IN ->
                operation.operands().stream()
                        .anyMatch(operand -> operand.unnamed().form() instanceof Node.Constant constant
                                && constant.value() instanceof Interval);
            default -> false;
        };
    }

    /** Each operand as a number of one unit. */
    static List<Expr> operands(Node.Operation operation, OptionText source, ExprCompiler compiler) {
        return operation.operands().stream()
                .map(operand -> duration(operand, source, compiler))
                .toList();
    }

    private static Expr duration(Node node, OptionText source, ExprCompiler compiler) {
        if (node.form() instanceof Node.Named named && named.path().size() == 1) {
            return duration(named.let().node(), named.let().source(), compiler.ofLet(named));
        }
        String text = source.of(node);
        if (node.form() instanceof Node.Constant constant) {
            if (constant.value() instanceof Interval interval) {
                return source.at(node.start(), () -> TimeDifferences.of(text, interval));
            }
            if (constant.value() == null) {
                return new Literal(text, null);
            }
        }
        if (!(node.form() instanceof Node.Chain chain)
                || chain.operators().get(chain.operators().size() - 1) != SqlOperator.SUBTRACT) {
            throw source.error(node.start(), Interval.USES);
        }
        List<Node> operands = chain.operands();
        int last = operands.size() - 1;
        Node end = last == 1
                ? operands.get(0)
                : new Node(
                        chain.prefix(last),
                        operands.get(0).start(),
                        operands.get(last - 1).end());
        return TimeDifferences.difference(text, compiler.compile(end), compiler.compile(operands.get(last)));
    }
}
