package io.aggkit.internal.sql;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.expr.Interval;
import io.aggkit.internal.expr.SqlOperator;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.io.StringReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What the grammar in {@code SqlParser.jj} calls: it makes nodes, bounds the nesting, and words the errors. */
abstract class ParserActions {
    static final String OPERAND = "a column, a value or a function";
    static final String IN_CASE = "an operator or when, then, else or end";
    private static final String NO_OVER = "over follows a function, and takes brackets, as in: sum(x) over ()";
    private static final String NO_ORDER =
            "order by stands inside the brackets of an aggregate, as in: list(x order by y)";
    private static final Pattern CONTINUES =
            Pattern.compile("[-+*/%<>=]|[<>=!]=|<>|\\|\\||//|::|and|or|is|in|div|i?like|escape|between|filter");
    private static final Pattern WORD_START = Pattern.compile("[\\p{L}_@$]");
    private static final Pattern OPERAND_START = Pattern.compile("[-+(\\p{L}_@$]|\\.?\\d");
    private static final Pattern BEYOND_ASCII =
            Pattern.compile("(?=\\P{ASCII})(?:(\\p{L})|(\\p{M}|\\p{N})|(\\p{Z})|(?s:.))");

    int depth;
    /** Is told each item of the outermost list before the next is read. */
    Consumer<Node.Entry> onItem = entry -> {};

    private Lets lets = Lets.NONE;
    private OptionText source = new OptionText("", "", Limits.DEFAULT);

    abstract Token getToken(int ahead);

    /** Reads all tokens at once, and gives each its text without quotes, and its offsets as columns. */
    static SqlParser of(OptionText source, Lets lets) {
        String text = source.text();
        // JavaCC has no classes of Unicode characters, so each class has one stand-in.
        String standIns = BEYOND_ASCII
                .matcher(text)
                .replaceAll(found -> (found.start(1) >= 0
                                ? "\\$"
                                : found.start(2) >= 0 ? "\u00b2" : found.start(3) >= 0 ? " " : "\u00a7")
                        .repeat(found.group().length()));
        SqlParser parser = new SqlParser(new StringReader(standIns));
        ((ParserActions) parser).source = source;
        ((ParserActions) parser).lets = lets;
        Token last = parser.token;
        for (int at = 0; last.equals(parser.token) || last.kind != SqlParserConstants.EOF; ) {
            Token next = parser.token_source.getNextToken();
            next.beginColumn = at;
            at += next.image.length();
            next.endColumn = at;
            next.image = text.substring(next.beginColumn, at);
            if (next.kind == SqlParserConstants.UNCLOSED) {
                throw source.error(next.beginColumn, "This " + next.image.charAt(0) + " is never closed");
            }
            if (isQuoted(next)) {
                String quote = next.image.substring(0, 1);
                next.image = text.substring(next.beginColumn + 1, at - 1).replace(quote + quote, quote);
            }
            if (next.kind != SqlParserConstants.BLANK) {
                last.next = next;
                last = next;
            }
        }
        last.next = last;
        return parser;
    }

    private static boolean isQuoted(Token token) {
        return token.kind == SqlParserConstants.TEXT || token.kind == SqlParserConstants.QUOTED_NAME;
    }

    static String lowerCase(Token token) {
        return isQuoted(token) ? "" : token.image.toLowerCase(Locale.ROOT);
    }

    static boolean is(Token token, String keyword) {
        return lowerCase(token).equals(keyword);
    }

    /** Whether the next token is this word, and an operand follows it. Otherwise the word is a column. */
    boolean isPrefix(String word) {
        return is(getToken(1), word) && startsOperand(getToken(2));
    }

    private static boolean startsOperand(Token token) {
        return isQuoted(token) || OPERAND_START.matcher(token.image).lookingAt();
    }

    /** Without a {@code when} after it, {@code case} is a column. */
    boolean opensCase() {
        for (Token token = getToken(2); isPrefix("case") && token.kind != SqlParserConstants.EOF; token = token.next) {
            if (is(token, "when")) {
                return true;
            }
        }
        return false;
    }

    void enter() {
        int most = source.limits().maxNesting();
        if (++depth > most) {
            throw error(Limits.describe("The nesting", "maxNesting", most));
        }
    }

    <T> T leave(T result) {
        depth--;
        return result;
    }

    /** A node for all that was taken from {@code first} on. */
    Node node(Token first, Node.Form form) {
        return new Node(form, first.beginColumn, getToken(0).endColumn);
    }

    Node.Form field(List<String> path) {
        return lets.formOf(path);
    }

    void endItem(List<Node.Entry> items) {
        onItem.accept(items.get(items.size() - 1));
    }

    Node operation(Token first, SqlOperator operator, Node... operands) {
        return node(first, new Node.Operation(operator, List.of(operands)));
    }

    /** {@code list[1]} and {@code item.name} are calls. */
    Node part(Token first, String function, Node whole, Node place) {
        return node(first, new Node.Call(function, false, List.of(whole, place), null, null, null));
    }

    Node negated(Token sign, Node operand) {
        Object value = operand.form() instanceof Node.Constant constant ? constant.value() : null;
        Object negative = value instanceof Long whole
                ? (Object) (-whole)
                : value instanceof BigDecimal decimal ? decimal.negate() : null;
        return negative != null
                ? node(sign, new Node.Constant(negative))
                : operation(sign, SqlOperator.NEGATE, operand);
    }

    Node.Constant number(Token token) {
        try {
            Conventions sql = new Conventions(true, Set.of(), '.', Dates.of(null), source.limits());
            NumberColumn number = new NumberColumn(1);
            number.set(0, Objects.requireNonNull(Numbers.parse(token.image, sql)));
            return new Node.Constant(number.get(0));
        } catch (UnusableValue e) {
            throw source.error(token.beginColumn, Values.quote(token.image) + " " + e.getMessage());
        }
    }

    Node.Constant interval(Token first, String text) {
        return new Node.Constant(source.at(first.beginColumn, () -> Interval.parse(text)));
    }

    void requireLast() {
        if (!is(getToken(1), "last")) {
            throw error("Missing values always come last. To have them first, sort by 'x is null desc, x'");
        }
    }

    private void require(boolean holds, String what) {
        if (!holds) {
            throw error(expectation(what));
        }
    }

    void require(String keyword, String what) {
        require(is(getToken(1), keyword), what);
    }

    /** For a token that no rule takes. */
    AggkitException unexpected() {
        return startsOperand(getToken(1)) ? outOfPlace() : error(expectation(OPERAND));
    }

    void requireWord(String what) {
        require(WORD_START.matcher(lowerCase(getToken(1))).lookingAt(), what);
    }

    void requireName(boolean mayBeText, String what) {
        if (mayBeText ? !isQuoted(getToken(1)) : getToken(1).kind != SqlParserConstants.QUOTED_NAME) {
            requireWord(what);
        }
    }

    void requireTest() {
        require(
                lowerCase(getToken(1)).matches("null|true|false")
                        || (is(getToken(1), "distinct") && is(getToken(2), "from")),
                "null, true, false or distinct from");
    }

    void requireAfterOperand(String keyword, String what) {
        if (!is(getToken(1), keyword)) {
            throw misplaced(what, "");
        }
    }

    void requireEnd(String what) {
        if (getToken(1).kind != SqlParserConstants.EOF) {
            throw misplaced(what, "; a name with spaces or symbols needs double quotes");
        }
    }

    private AggkitException misplaced(String what, String advice) {
        Token next = getToken(1);
        if (is(next, "over") || is(next, "within") || (is(next, "order") && is(next.next, "by"))) {
            return error(is(next, "over") ? NO_OVER : NO_ORDER);
        }
        boolean continues =
                CONTINUES.matcher(lowerCase(is(next, "not") ? next.next : next)).matches();
        return continues || (what.equals(IN_CASE) && lowerCase(next).matches("when|then|else|end"))
                ? outOfPlace()
                : error(expectation(what) + advice);
    }

    private AggkitException outOfPlace() {
        Token shown = getToken(getToken(1).kind == SqlParserConstants.EOF ? 0 : 1);
        return source.error(
                shown.beginColumn, quoted(shown) + " cannot stand here. Check the order of the words, or add brackets");
    }

    private String expectation(String what) {
        String found = getToken(1).kind == SqlParserConstants.EOF ? "the text ends" : "found " + quoted(getToken(1));
        return "Expected " + what + ", but " + found;
    }

    private String quoted(Token token) {
        return Values.quote(source.text().substring(token.beginColumn, token.endColumn));
    }

    private AggkitException error(String problem) {
        return source.error(getToken(1).beginColumn, problem);
    }

    /** Operands with the operators between them. */
    static final class Links {
        private final List<Node> operands = new ArrayList<>();
        private final List<SqlOperator> operators = new ArrayList<>();

        void add(Node operand) {
            operands.add(operand);
        }

        Links by(SqlOperator operator) {
            operators.add(operator);
            return this;
        }

        Node joined() {
            Node first = operands.get(0);
            return operators.isEmpty()
                    ? first
                    : new Node(
                            new Node.Chain(operands, operators),
                            first.start(),
                            operands.get(operators.size()).end());
        }
    }
}
