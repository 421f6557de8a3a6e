package io.aggkit.internal.sql;

import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.value.Limits;
import java.util.List;

/** Compiles the SQL in an option. What is wrong gives an {@link AggkitException} with the option and the place. */
public final class Sql {
    private Sql() {}

    private interface Rule<T> {
        T apply(SqlParser parser, ExprCompiler compiler) throws ParseException;
    }

    public static Expr expression(String option, String text, Scope scope, Limits limits) {
        return read(
                new OptionText(option, text, limits),
                scope,
                (parser, compiler) -> compiler.compile(parser.Condition()));
    }

    /** Reads {@code a, sum(b) as total}. */
    public static List<Item> items(String option, String text, Scope scope, Limits limits) {
        return read(
                new OptionText(option, text, limits),
                scope,
                (parser, compiler) ->
                        parser.Items().stream().map(compiler::item).toList());
    }

    /** Reads {@code a, b desc}. */
    public static List<Item> order(String option, String text, Scope scope, Limits limits) {
        return read(
                new OptionText(option, text, limits),
                scope,
                (parser, compiler) ->
                        parser.Order().stream().map(compiler::sort).toList());
    }

    /** The {@linkplain Item#canonical canonical} text of each expression of a list that compiles. */
    public static List<String> canonical(String text, Limits limits) {
        try {
            return ParserActions.of(new OptionText("", text, limits)).Items().stream()
                    .map(entry -> entry.node().canonical())
                    .toList();
        } catch (ParseException e) {
            throw new IllegalArgumentException(text, e);
        }
    }

    private static <T> T read(OptionText source, Scope scope, Rule<T> rule) {
        SqlParser parser = ParserActions.of(source);
        try {
            return rule.apply(parser, new ExprCompiler(source, scope));
        } catch (ParseException e) {
            throw parser.unexpected();
        } catch (StackOverflowError e) {
            // maxNesting can be raised past what a thread's stack holds.
            throw source.error(
                    0, "The expression nests too deeply for this thread's stack, whatever maxNesting allows");
        }
    }
}
