package io.aggkit.expr;

import io.aggkit.expr.Lexer.Kind;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Compiles the SQL in an option. What is wrong gives an {@link AggkitException} with the option and the place. */
public final class Sql {
    private static final String QUOTING = "; a name with spaces or symbols needs double quotes";

    private final Source source;
    private final Lexer lexer;
    private final Compiler compiler;

    private Sql(String option, String text, Scope scope, Limits limits) {
        source = new Source(option, text, limits);
        lexer = new Lexer(source);
        compiler = new Compiler(source, scope);
    }

    public static Expr expression(String option, String text, Scope scope, Limits limits) {
        Sql sql = new Sql(option, text, scope, limits);
        Node node = sql.parse();
        sql.requireEnd("an operator");
        return sql.compile(node);
    }

    /** Reads {@code a, sum(b) as total}. */
    public static List<Item> items(String option, String text, Scope scope, Limits limits) {
        Sql sql = new Sql(option, text, scope, limits);
        List<Item> items = new ArrayList<>();
        do {
            Node node = sql.parse();
            String name = sql.lexer.skip("as") ? sql.alias() : sql.nameOf(node);
            sql.requireEndOfItem("an operator, as or a comma");
            items.add(new Item(name, sql.compile(node), node.canonical(), false));
        } while (sql.lexer.skip(","));
        return List.copyOf(items);
    }

    /** Reads {@code a, b desc}. */
    public static List<Item> order(String option, String text, Scope scope, Limits limits) {
        Sql sql = new Sql(option, text, scope, limits);
        List<Item> items = new ArrayList<>();
        do {
            Node node = sql.parse();
            if (node.form() instanceof Node.Constant) {
                throw sql.source.error(
                        node.start(),
                        "A sort takes columns and expressions, not a position or another fixed value. Name the column;"
                                + " a name such as \"2024\" needs double quotes");
            }
            boolean descending = sql.descending();
            sql.requireEndOfItem("an operator, asc, desc or a comma");
            items.add(new Item(sql.nameOf(node), sql.compile(node), node.canonical(), descending));
        } while (sql.lexer.skip(","));
        return List.copyOf(items);
    }

    private Node parse() {
        return withinStack(() -> Parser.next(source, lexer));
    }

    private Expr compile(Node node) {
        return withinStack(() -> compiler.compile(node));
    }

    /** maxNesting can be raised past what a thread's stack holds. */
    private <T> T withinStack(Supplier<T> step) {
        try {
            return step.get();
        } catch (StackOverflowError e) {
            throw source.error(
                    0, "The expression nests too deeply for this thread's stack, whatever maxNesting allows");
        }
    }

    private String nameOf(Node node) {
        return node.form() instanceof Node.Field field
                ? String.join(".", field.path())
                : source.text().substring(node.start(), node.end());
    }

    private String alias() {
        if (!lexer.peek().isName() && lexer.peek().kind() != Kind.TEXT) {
            throw lexer.expected("a name (one such as \"2024\" needs double quotes)");
        }
        return lexer.take().text();
    }

    private boolean descending() {
        boolean descending = !lexer.skip("asc") && lexer.skip("desc");
        if (lexer.skip("nulls") && !lexer.skip("last")) {
            throw source.error(
                    lexer.peek().start(),
                    "Missing values always come last. To have them first, sort by 'x is null desc, x'");
        }
        return descending;
    }

    private void requireEndOfItem(String expected) {
        if (!lexer.peek().is(",")) {
            requireEnd(expected);
        }
    }

    private void requireEnd(String expected) {
        if (lexer.peek().kind() != Kind.END) {
            throw new AggkitException(lexer.expected(expected).getMessage() + QUOTING);
        }
    }
}
