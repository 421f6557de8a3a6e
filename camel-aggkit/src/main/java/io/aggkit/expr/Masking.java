package io.aggkit.expr;

import io.aggkit.expr.Lexer.Kind;
import io.aggkit.expr.Lexer.Token;
import io.aggkit.value.Conventions;
import io.aggkit.value.Dates;
import io.aggkit.value.Limits;
import io.aggkit.value.NumberColumn;
import io.aggkit.value.Numbers;
import io.aggkit.value.UnusableValue;
import io.aggkit.value.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Prepares one expression for JSqlParser, which reserves hundreds of words, keeps few positions, and takes a
 * condition after {@code then} or in a cast only in a mode of exponential cost. So every name and literal is
 * replaced by a numbered mask, those places get brackets, and nesting is bounded here.
 */
final class Masking {
    private static final String MASK = "t_";

    private static final Set<String> INFIX = Set.of(
            "+", "-", "*", "/", "%", "||", "=", "<>", "!=", "<", "<=", ">", ">=", "div", "like", "ilike", "escape",
            "between");
    private static final Set<String> NEGATABLE = Set.of("like", "ilike", "in", "between");
    private static final Set<String> TYPED_LITERALS = Set.of("date", "time", "timestamp", "timestamptz");
    private static final Set<String> TYPE_WORDS = Set.of("precision", "varying", "with", "without", "time", "zone");

    /**
     * One token as JSqlParser sees it, and the stretch of the option's text that it stands for.
     *
     * @param meaning of a mask: a {@link Node.Form}, or the name of a function or type
     */
    record Piece(String sql, int start, int end, @Nullable Object meaning) {}

    /** An open bracket or {@code case}. */
    private static final class Level {
        private final String opener;
        private final boolean isCall;
        private final int depth;
        private int negations;
        private boolean wrapped;

        Level(String opener, boolean isCall, int depth) {
            this.opener = opener;
            this.isCall = isCall;
            this.depth = depth;
        }

        boolean isCase() {
            return !isCall && opener.equals("case");
        }
    }

    private final Source source;
    private final Lexer lexer;
    private final List<Piece> pieces = new ArrayList<>();
    private final Deque<Level> outer = new ArrayDeque<>();
    private Level level = new Level("", false, 0);
    private int suffixes;

    private Masking(Source source, Lexer lexer) {
        this.source = source;
        this.lexer = lexer;
    }

    /** Takes tokens for as long as they continue one expression. */
    static List<Piece> next(Source source, Lexer lexer) {
        Masking masking = new Masking(source, lexer);
        do {
            masking.operand();
        } while (masking.operator());
        return masking.pieces;
    }

    private void operand() {
        suffixes = 0;
        boolean done = false;
        while (!done) {
            Token token = lexer.peek();
            if (token.is("(")) {
                open("(", false);
                keep();
            } else if (token.is("-") || token.is("+")) {
                keep();
            } else if (token.is("not") && startsOperand(lexer.peek(1))) {
                requireDepth(++level.negations);
                keep();
            } else if (token.is("case") && opensCase()) {
                openCase();
            } else if (token.kind() == Kind.WORD && lexer.peek(1).is("(") && !token.is("interval")) {
                done = openCall();
            } else {
                leaf();
                done = true;
            }
        }
    }

    private static boolean startsOperand(Token token) {
        return token.kind() == Kind.SYMBOL ? token.is("(") || token.is("-") || token.is("+") : token.kind() != Kind.END;
    }

    /** Without a {@code when} after it, {@code case} is a column. */
    private boolean opensCase() {
        for (int ahead = 1; startsOperand(lexer.peek(1)) && lexer.peek(ahead).kind() != Kind.END; ahead++) {
            if (lexer.peek(ahead).is("when")) {
                return true;
            }
        }
        return false;
    }

    private void openCase() {
        open("case", false);
        keep();
        if (lexer.peek().is("when")) {
            keep();
        }
        wrap();
    }

    /** Gives true if the call has no arguments, and so is complete. */
    private boolean openCall() {
        Token name = lexer.peek();
        open(name.keyword(), true);
        if (name.is("cast") || name.is("try_cast")) {
            keep();
            keep();
            wrap();
            return false;
        }
        mask(lexer.take(), name.keyword());
        keep();
        if (name.is("count") && lexer.peek(1).is(")")) {
            lexer.skip("*");
        }
        if (lexer.peek().is(")")) {
            close();
            return true;
        }
        if (lexer.peek().is("distinct") && startsOperand(lexer.peek(1))) {
            keep();
        } else if (name.is("extract") && lexer.peek(1).is("from")) {
            Token unit = lexer.take();
            mask(unit, new Node.Constant(unit.text()));
            respell(",");
        }
        return false;
    }

    private void leaf() {
        if (lexer.peek().kind() == Kind.SYMBOL || lexer.peek().kind() == Kind.END) {
            throw lexer.expected("a column, a value or a function");
        }
        Token token = lexer.take();
        Kind after = lexer.peek().kind();
        if (token.kind() == Kind.TEXT) {
            mask(token, new Node.Constant(token.text()));
        } else if (token.kind() == Kind.NUMBER) {
            mask(token, new Node.Constant(number(token)));
        } else if (token.is("null") || token.is("true") || token.is("false")) {
            mask(token, new Node.Constant(token.is("null") ? null : token.is("true")));
        } else if (after == Kind.TEXT && TYPED_LITERALS.contains(token.keyword())) {
            Token text = lexer.take();
            Node literal = new Node(new Node.Constant(text.text()), text.start(), text.end());
            mask(token, new Node.Cast(literal, token.keyword(), false));
        } else if (token.is("interval") && (after == Kind.TEXT || after == Kind.NUMBER)) {
            String amount = lexer.take().text();
            String spelled = Interval.isUnit(lexer.peek().keyword())
                    ? amount + " " + lexer.take().text()
                    : amount;
            mask(token, new Node.Constant(source.at(token.start(), () -> Interval.parse(spelled))));
        } else {
            List<String> path = new ArrayList<>(List.of(token.text()));
            while (lexer.skip(".")) {
                if (!lexer.peek().isName()) {
                    throw lexer.expected("a name");
                }
                path.add(lexer.take().text());
            }
            mask(token, new Node.Field(List.copyOf(path)));
        }
    }

    private @Nullable Object number(Token token) {
        try {
            Conventions sql = new Conventions(true, Set.of(), '.', Dates.of(null), source.limits());
            NumberColumn number = new NumberColumn(1);
            number.set(0, Objects.requireNonNull(Numbers.parse(token.text(), sql)));
            return number.get(0);
        } catch (UnusableValue e) {
            throw source.error(token.start(), Values.quote(token.text()) + " " + e.getMessage());
        }
    }

    /** Takes what follows an operand. Gives true if another operand is due, and false at the expression's end. */
    private boolean operator() {
        while (true) {
            Token token = lexer.peek();
            if (token.is("::")) {
                requireDepth(level.negations + ++suffixes);
                keep();
                type();
            } else if (token.is("not") && NEGATABLE.contains(lexer.peek(1).keyword())) {
                keep();
            } else if (token.is("is")) {
                if (test()) {
                    return true;
                }
            } else if (!closes(token)) {
                return infix(token);
            }
        }
    }

    /** Gives true for {@code is distinct from}, which needs another operand. */
    private boolean test() {
        keep();
        if (lexer.peek().is("not")) {
            keep();
        }
        boolean distinct = lexer.peek().is("distinct") && lexer.peek(1).is("from");
        if (distinct) {
            keep();
        } else if (!Set.of("null", "true", "false").contains(lexer.peek().keyword())) {
            throw lexer.expected("null, true, false or distinct from");
        }
        keep();
        return distinct;
    }

    private boolean closes(Token token) {
        if (level.isCase() ? token.is("end") : token.is(")") && !level.wrapped && !outer.isEmpty()) {
            close();
            return true;
        }
        if (token.is("as") && level.wrapped && level.isCall) {
            unwrap();
            keep();
            type();
            if (!lexer.peek().is(")")) {
                throw lexer.expected("')'");
            }
            close();
            return true;
        }
        return false;
    }

    private boolean infix(Token token) {
        String word = token.keyword();
        if (INFIX.contains(word)) {
            keep();
        } else if (token.is("==") || token.is("//")) {
            respell(token.is("==") ? "=" : "div");
        } else if (token.is("and") || token.is("or") || (token.is(",") && !outer.isEmpty() && !level.wrapped)) {
            level.negations = 0;
            keep();
        } else if (level.opener.equals("substring") && (token.is("from") || token.is("for"))) {
            respell(",");
        } else if (level.isCase() && (token.is("when") || token.is("then") || token.is("else"))) {
            level.negations = 0;
            unwrap();
            keep();
            wrap();
        } else if (token.is("in") || token.is("filter")) {
            keep();
            if (!lexer.peek().is("(")) {
                throw lexer.expected("'('");
            }
            open(word, false);
            keep();
            if (token.is("filter")) {
                if (!lexer.peek().is("where")) {
                    throw lexer.expected("where");
                }
                keep();
            }
        } else {
            requireEnd(token);
            return false;
        }
        return true;
    }

    private void requireEnd(Token token) {
        if (token.is("over")) {
            throw source.error(
                    token.start(),
                    "There is no over. Leave it out: row_number, lag and ntile follow the input, which sortInput orders"
                            + " and partitionBy divides");
        }
        if ((token.is("order") && lexer.peek(1).is("by")) || token.is("within")) {
            throw source.error(
                    token.start(), "A call takes no order by. Order the rows with sortInput, or use min_by or max_by");
        }
        if (!outer.isEmpty()) {
            throw lexer.expected(
                    "an operator or " + (level.isCase() ? "when, then, else or end" : level.wrapped ? "as" : "')'"));
        }
    }

    private void type() {
        if (lexer.peek().kind() != Kind.WORD) {
            throw lexer.expected("a type");
        }
        Token first = lexer.take();
        StringBuilder type = new StringBuilder(first.keyword());
        while (TYPE_WORDS.contains(lexer.peek().keyword())) {
            type.append(' ').append(lexer.take().keyword());
        }
        if (lexer.peek().is("(")) {
            do {
                type.append(lexer.take().text());
            } while (lexer.peek().kind() == Kind.NUMBER || lexer.peek().is(","));
            if (!lexer.skip(")")) {
                throw lexer.expected("')'");
            }
            type.append(')');
        }
        mask(first, type.toString());
    }

    private void open(String opener, boolean isCall) {
        requireDepth(level.negations + 1);
        outer.push(level);
        level = new Level(opener, isCall, level.depth + level.negations + 1);
    }

    private void close() {
        if (level.wrapped) {
            unwrap();
        }
        level = outer.pop();
        keep();
    }

    private void requireDepth(int more) {
        int most = source.limits().maxNesting();
        if (level.depth + more > most) {
            throw source.error(
                    lexer.peek().start(),
                    String.valueOf(
                            Limits.exceeded("The nesting", "maxNesting", most).getMessage()));
        }
    }

    private void wrap() {
        level.wrapped = true;
        pieces.add(new Piece("(", lexer.peek().start(), lexer.peek().start(), null));
    }

    private void unwrap() {
        level.wrapped = false;
        pieces.add(new Piece(")", lexer.taken(), lexer.taken(), null));
    }

    private void keep() {
        respell(lexer.peek().keyword());
    }

    private void respell(String sql) {
        Token token = lexer.take();
        pieces.add(new Piece(sql, token.start(), token.end(), null));
    }

    /** The mask stands for all that was taken from {@code first} on. */
    private void mask(Token first, Object meaning) {
        pieces.add(new Piece(MASK + pieces.size(), first.start(), lexer.taken(), meaning));
    }
}
