package io.aggkit.internal.sql;

import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.value.Limits;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Compiles the SQL in an option. What is wrong gives an {@link AggkitException} with the option and the place. */
public final class Sql {
    private Sql() {}

    interface Rule<T> {
        T apply(SqlParser parser) throws ParseException;
    }

    /**
     * The keys of {@code by}.
     *
     * @param rolledUp how many of the last ones stand in {@code rollup(...)}
     */
    public record KeyList(List<Item> items, int rolledUp) {}

    /**
     * One key of a look-up.
     *
     * @param own over the rows of the input
     * @param other the SQL for it over the rows of the other table
     * @param otherColumns the columns of that table which only repeat what the input's rows have
     */
    public record Match(Item own, String other, List<String> otherColumns) {}

    /** One list of {@code unnest}, and the path that names its item from then on. */
    public record Unnested(Expr list, List<String> path) {}

    public static Expr expression(String option, String text, Scope scope, Limits limits) {
        OptionText source = new OptionText(option, text, limits);
        return parse(source, scope.lets(), parser -> new ExprCompiler(source, scope).compile(parser.Condition()));
    }

    /** Reads {@code a, sum(b) as total}. */
    public static List<Item> items(String option, String text, Scope scope, Limits limits) {
        return list(new OptionText(option, text, limits), scope, ListCompiler::items);
    }

    /** As {@link #items}, but an alias serves the items after it. */
    public static List<Item> select(String option, String text, Scope scope, Limits limits) {
        return list(new OptionText(option, text, limits), scope, ListCompiler::select);
    }

    /** As {@link #items}, but the last may be {@code rollup(...)}. */
    public static KeyList keys(String option, String text, Scope scope, Limits limits) {
        return list(new OptionText(option, text, limits), scope, ListCompiler::keys);
    }

    /** Reads {@code sku = code, shop}. */
    public static List<Match> matches(String option, String text, Scope scope, Limits limits) {
        return list(new OptionText(option, text, limits), scope, ListCompiler::matches);
    }

    /** Reads {@code lines, string_split(tags, ',') as tag}, and tells of each before it compiles the next. */
    public static List<Unnested> unnested(
            String option, String text, Scope scope, Limits limits, Consumer<Unnested> each) {
        return list(new OptionText(option, text, limits), scope, (lists, entries) -> lists.unnested(entries, each));
    }

    /** Reads {@code a, b desc}. */
    public static List<Item> order(String option, String text, Scope scope, Limits limits) {
        OptionText source = new OptionText(option, text, limits);
        return parse(source, scope.lets(), parser -> new ExprCompiler(source, scope).sorts(parser.Order()));
    }

    /** The {@linkplain Item#canonical canonical} text of each expression of a list that compiles. */
    public static List<String> canonical(String text, Lets lets, Limits limits) {
        return parse(new OptionText("", text, limits), lets, SqlParser::Items).stream()
                .map(entry -> entry.node().canonical())
                .toList();
    }

    private static <T> T list(OptionText source, Scope scope, BiFunction<ListCompiler, List<Node.Entry>, T> compile) {
        return parse(source, scope.lets(), parser -> compile.apply(new ListCompiler(source, scope), parser.Items()));
    }

    static <T> T parse(OptionText source, Lets lets, Rule<T> rule) {
        SqlParser parser = ParserActions.of(source, lets);
        try {
            return rule.apply(parser);
        } catch (ParseException e) {
            throw parser.unexpected();
        } catch (StackOverflowError e) {
            // maxNesting can be raised past what a thread's stack holds.
            throw source.error(
                    0, "The expression nests too deeply for this thread's stack, whatever maxNesting allows");
        }
    }
}
