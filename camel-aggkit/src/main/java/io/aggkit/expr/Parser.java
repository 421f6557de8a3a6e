package io.aggkit.expr;

import io.aggkit.expr.Masking.Piece;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Values;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * Has JSqlParser parse a masked expression, and turns its tree into {@link Node}s. The tree is walked in step with
 * the pieces, which gives each node its place and shows any piece that the tree left out.
 */
final class Parser {
    private static final Map<String, Operator> COMPARISONS = Map.of(
            "=", Operator.EQUAL,
            "<>", Operator.NOT_EQUAL,
            "!=", Operator.NOT_EQUAL,
            "<", Operator.LESS,
            "<=", Operator.AT_MOST,
            ">", Operator.GREATER,
            ">=", Operator.AT_LEAST);
    private static final List<Map<String, Operator>> CHAINS = List.of(
            Map.of("OR", Operator.OR),
            Map.of("AND", Operator.AND),
            Map.of("+", Operator.ADD, "-", Operator.SUBTRACT, "||", Operator.CONCAT),
            Map.of("*", Operator.MULTIPLY, "/", Operator.DIVIDE, "%", Operator.REMAINDER, "DIV", Operator.DIV));

    private final Source source;
    private final List<Piece> pieces;
    private int next;

    private Parser(Source source, List<Piece> pieces) {
        this.source = source;
        this.pieces = pieces;
    }

    static Node next(Source source, Lexer lexer) {
        Parser parser = new Parser(source, Masking.next(source, lexer));
        Node node = parser.node(parser.parse());
        if (parser.next < parser.pieces.size()) {
            throw parser.misplaced(parser.next);
        }
        return node;
    }

    private Expression parse() {
        // A line for each piece makes a token's line its number. Without the space, a lone / would end a statement.
        String sql = pieces.stream().map(Piece::sql).collect(Collectors.joining(" \n", "", " \n"));
        CCJSqlParser parser = new CCJSqlParser(new StringProvider(sql)).withAllowComplexParsing(false);
        try {
            Expression tree = parser.Expression();
            Token rest = parser.getToken(1);
            if (rest.kind != CCJSqlParserConstants.EOF) {
                throw misplaced(rest.beginLine - 1);
            }
            return tree;
        } catch (ParseException e) {
            throw misplaced(parser.getToken(1).beginLine - 1);
        }
    }

    private AggkitException misplaced(int index) {
        int shown = Math.max(0, Math.min(index, pieces.size() - 1));
        while (shown < pieces.size() - 1
                && pieces.get(shown).start() == pieces.get(shown).end()) {
            shown++;
        }
        Piece piece = pieces.get(shown);
        return source.error(
                piece.start(),
                Values.quote(source.text().substring(piece.start(), piece.end()))
                        + " cannot stand here. Check the order of the words, or add brackets");
    }

    private Node node(Expression tree) {
        int start = peek().start();
        if (tree instanceof ParenthesedExpressionList<?> list) {
            take("(");
            Node inner = node(list.get(0));
            take(")");
            return new Node(inner.form(), start, end(), inner.canonical());
        }
        return new Node(form(tree, start), start, end());
    }

    private Node.Form form(Expression tree, int start) {
        if (tree instanceof Column) {
            return meaning(Node.Form.class);
        }
        if (tree instanceof Function call) {
            return call(call.isDistinct(), call.getParameters() == null ? List.of() : call.getParameters(), null);
        }
        if (tree instanceof AnalyticExpression call) {
            List<Expression> arguments = Stream.of(call.getExpression(), call.getOffset(), call.getDefaultValue())
                    .filter(Objects::nonNull)
                    .toList();
            return call(call.isDistinct(), arguments, call.getFilterExpression());
        }
        if (tree instanceof SignedExpression signed) {
            return signed(signed);
        }
        if (tree instanceof NotExpression not) {
            take("not");
            return new Node.Operation(Operator.NOT, List.of(node(not.getExpression())));
        }
        if (tree instanceof CastExpression cast) {
            return cast(cast);
        }
        if (tree instanceof CaseExpression choice) {
            return choice(choice);
        }
        if (tree instanceof BinaryExpression binary) {
            for (Map<String, Operator> level : CHAINS) {
                if (level.containsKey(binary.getStringExpression())) {
                    return chain(binary, level);
                }
            }
            Operator comparison = COMPARISONS.get(binary.getStringExpression());
            if (comparison != null) {
                Node left = node(binary.getLeftExpression());
                take(binary.getStringExpression());
                return new Node.Operation(comparison, List.of(left, node(binary.getRightExpression())));
            }
        }
        return predicate(tree, start);
    }

    /** The forms that can have {@code not} in their middle. */
    private Node.Form predicate(Expression tree, int start) {
        List<Node> operands = new ArrayList<>();
        Operator operator;
        boolean negated;
        if (tree instanceof IsNullExpression test) {
            negated = subject(test.getLeftExpression(), operands, "null");
            operator = Operator.IS_NULL;
        } else if (tree instanceof IsBooleanExpression test) {
            negated = subject(test.getLeftExpression(), operands, String.valueOf(test.isTrue()));
            operator = test.isTrue() ? Operator.IS_TRUE : Operator.IS_FALSE;
        } else if (tree instanceof IsDistinctExpression test) {
            negated = subject(test.getLeftExpression(), operands, "distinct");
            take("from");
            operands.add(node(test.getRightExpression()));
            operator = Operator.DISTINCT_FROM;
        } else if (tree instanceof Between between) {
            negated = subject(between.getLeftExpression(), operands, "between");
            operands.add(node(between.getBetweenExpressionStart()));
            take("and");
            operands.add(node(between.getBetweenExpressionEnd()));
            operator = Operator.BETWEEN;
        } else if (tree instanceof InExpression in
                && in.getRightExpression() instanceof ParenthesedExpressionList<?> list) {
            negated = subject(in.getLeftExpression(), operands, "in");
            take("(");
            operands.addAll(restOfList(list));
            operator = Operator.IN;
        } else if (tree instanceof LikeExpression like) {
            boolean anyCase = like.getLikeKeyWord() == LikeExpression.KeyWord.ILIKE;
            negated = subject(like.getLeftExpression(), operands, anyCase ? "ilike" : "like");
            operands.add(node(like.getRightExpression()));
            if (like.getEscape() != null) {
                take("escape");
                operands.add(node(like.getEscape()));
            }
            operator = anyCase ? Operator.ILIKE : Operator.LIKE;
        } else {
            throw misplaced(next);
        }
        Node.Form form = new Node.Operation(operator, operands);
        return negated ? new Node.Operation(Operator.NOT, List.of(new Node(form, start, end()))) : form;
    }

    /** Reads up to a predicate's keyword, and gives whether it is negated. */
    private boolean subject(Expression subject, List<Node> operands, String keyword) {
        operands.add(node(subject));
        skip("is");
        boolean negated = skip("not");
        take(keyword);
        return negated;
    }

    private Node.Form signed(SignedExpression signed) {
        take(String.valueOf(signed.getSign()));
        Node operand = node(signed.getExpression());
        if (signed.getSign() == '+') {
            return operand.form();
        }
        Object value = operand.form() instanceof Node.Constant constant ? constant.value() : null;
        if (value instanceof Long number) {
            return new Node.Constant(-number);
        }
        return value instanceof BigDecimal number
                ? new Node.Constant(number.negate())
                : new Node.Operation(Operator.NEGATE, List.of(operand));
    }

    private Node.Form call(boolean distinct, List<? extends Expression> trees, @Nullable Expression filterTree) {
        String name = meaning(String.class);
        take("(");
        if (distinct) {
            take("distinct");
        }
        List<Node> arguments = trees.size() == 1 ? List.of(onlyArgument(trees.get(0))) : restOfList(trees);
        Node filter = null;
        if (filterTree != null) {
            take("filter", "(", "where");
            filter = node(filterTree);
            take(")");
        }
        return new Node.Call(name, distinct, arguments, filter);
    }

    /** JSqlParser drops some of the brackets around a call's only argument, so all are passed over. */
    private Node onlyArgument(Expression bracketed) {
        Expression tree = bracketed;
        while (tree instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
            tree = list.get(0);
        }
        int end = closing(next - (pieces.get(next - 1).sql().equals("distinct") ? 2 : 1));
        int brackets = 1;
        while (peek().sql().equals("(") && closing(next) + brackets == end) {
            next++;
            brackets++;
        }
        Node argument = node(tree);
        for (; brackets > 0; brackets--) {
            take(")");
        }
        return argument;
    }

    private int closing(int opening) {
        int at = opening;
        for (int open = 1; open > 0; ) {
            String sql = pieces.get(++at).sql();
            open += sql.equals("(") ? 1 : sql.equals(")") ? -1 : 0;
        }
        return at;
    }

    private List<Node> restOfList(List<? extends Expression> trees) {
        List<Node> nodes = new ArrayList<>();
        for (Expression tree : trees) {
            if (!nodes.isEmpty()) {
                take(",");
            }
            nodes.add(node(tree));
        }
        take(")");
        return nodes;
    }

    private Node.Form cast(CastExpression cast) {
        if (cast.keyword == null || cast.keyword.isEmpty()) {
            Node operand = node(cast.getLeftExpression());
            take("::");
            return new Node.Cast(operand, meaning(String.class), false);
        }
        boolean lenient = skip("try_cast");
        skip("cast");
        take("(");
        Node operand = node(cast.getLeftExpression());
        take("as");
        String type = meaning(String.class);
        take(")");
        return new Node.Cast(operand, type, lenient);
    }

    private Node.Form choice(CaseExpression choice) {
        List<Node> operands = new ArrayList<>();
        take("case");
        if (choice.getSwitchExpression() != null) {
            operands.add(node(choice.getSwitchExpression()));
        }
        for (WhenClause clause : choice.getWhenClauses()) {
            take("when");
            operands.add(node(clause.getWhenExpression()));
            take("then");
            operands.add(node(clause.getThenExpression()));
        }
        operands.add(skip("else") ? node(choice.getElseExpression()) : new Node(new Node.Constant(null), end(), end()));
        take("end");
        return new Node.Operation(choice.getSwitchExpression() == null ? Operator.CASE : Operator.CASE_OF, operands);
    }

    private Node.Form chain(BinaryExpression last, Map<String, Operator> level) {
        Deque<BinaryExpression> links = new ArrayDeque<>();
        Expression first = last;
        while (first instanceof BinaryExpression link && level.containsKey(link.getStringExpression())) {
            links.push(link);
            first = link.getLeftExpression();
        }
        // JSqlParser gives || the rank of + and -. In DuckDB it binds less tightly.
        List<Node> texts = new ArrayList<>();
        List<Node> operands = new ArrayList<>(List.of(node(first)));
        List<Operator> operators = new ArrayList<>();
        for (BinaryExpression link : links) {
            take(link.getStringExpression());
            Operator operator = Objects.requireNonNull(level.get(link.getStringExpression()));
            if (operator == Operator.CONCAT) {
                texts.add(joined(operands, operators));
                operands.clear();
                operators.clear();
            } else {
                operators.add(operator);
            }
            operands.add(node(link.getRightExpression()));
        }
        texts.add(joined(operands, operators));
        return joined(texts, Collections.nCopies(texts.size() - 1, Operator.CONCAT))
                .form();
    }

    private static Node joined(List<Node> operands, List<Operator> operators) {
        return operators.isEmpty()
                ? operands.get(0)
                : new Node(
                        new Node.Chain(List.copyOf(operands), List.copyOf(operators)),
                        operands.get(0).start(),
                        operands.get(operators.size()).end());
    }

    private Piece peek() {
        if (next == pieces.size()) {
            throw misplaced(next);
        }
        return pieces.get(next);
    }

    private int end() {
        return pieces.get(next - 1).end();
    }

    private boolean skip(String sql) {
        boolean found = peek().sql().equalsIgnoreCase(sql);
        next += found ? 1 : 0;
        return found;
    }

    private void take(String... sqls) {
        for (String sql : sqls) {
            if (!skip(sql)) {
                throw misplaced(next);
            }
        }
    }

    private <T> T meaning(Class<T> type) {
        Object meaning = peek().meaning();
        if (meaning == null || !type.isInstance(meaning)) {
            throw misplaced(next);
        }
        next++;
        return type.cast(meaning);
    }
}
