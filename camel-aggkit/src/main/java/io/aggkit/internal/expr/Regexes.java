package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.value.Values;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Regular expressions. A pattern is a literal, never data. */
final class Regexes {
    /** Java would read it as a set of its letters. */
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:\\^?[a-z]{4,6}:]");

    private Regexes() {}

    static Function<Batch, Column> matches(Signature call) {
        Pattern pattern = pattern(call.arity(2, 2), 0);
        return batch -> {
            RegexSearch search = new RegexSearch(pattern);
            return ScalarFunction.apply(
                    List.of(Operand.of(call.get(0), batch)),
                    (arguments, row) -> search.first(arguments.get(0).text(row)));
        };
    }

    /** Gives empty text if nothing matches. */
    static Function<Batch, Column> extract(Signature call) {
        Pattern pattern = pattern(call.arity(2, 3), 0);
        int group = call.size() > 2 ? call.fixedCount(2, 0) : 0;
        if (group > pattern.matcher("").groupCount()) {
            throw new AggkitException("The regular expression has no group " + group);
        }
        return batch -> {
            RegexSearch search = new RegexSearch(pattern);
            return ScalarFunction.apply(
                    List.of(Operand.of(call.get(0), batch)),
                    (arguments, row) -> search.first(arguments.get(0).text(row))
                            ? Objects.requireNonNullElse(search.match().group(group), "")
                            : "");
        };
    }

    static Function<Batch, Column> replace(Signature call) {
        String options = call.arity(3, 4).size() > 3 ? call.fixedText(3) : "";
        Pattern pattern = pattern(call, flags(options));
        if ((pattern.flags() & Pattern.LITERAL) == 0
                && POSIX_CLASS.matcher(pattern.pattern()).find()) {
            throw new AggkitException("In Java's syntax, a class such as [:digit:] is written \\p{Digit}");
        }
        int groups = pattern.matcher("").groupCount();
        boolean all = options.indexOf('g') >= 0;
        Setting<Replacement> replacement = new Setting<>(call.get(2), text -> Replacement.of(text, groups));
        return batch -> {
            RegexSearch search = new RegexSearch(pattern);
            List<Operand> operands = ScalarFunction.operands(List.of(call.get(0), call.get(2)), batch);
            Operand texts = operands.get(0);
            IntFunction<Replacement> replacements = replacement.in(operands.get(1));
            StringBuilder result = new StringBuilder();
            return ScalarFunction.applyToText(operands, (arguments, row) -> {
                String text = texts.text(row);
                Replacement by = replacements.apply(row);
                int kept = 0;
                result.setLength(0);
                for (boolean found = search.first(text); found; found = all && search.next()) {
                    MatchResult match = search.match();
                    result.append(text, kept, match.start());
                    TextFunctions.requireRoom(call, texts, text, result.length() + by.length(match));
                    by.append(text, match, result);
                    kept = match.end();
                }
                TextFunctions.requireRoom(call, texts, text, (long) result.length() + text.length() - kept);
                return result.append(text, kept, text.length()).toString();
            });
        };
    }

    /** As in DuckDB, a later option undoes an earlier one, and m does not change what ^ and $ match. */
    private static int flags(String options) {
        int flags = 0;
        for (int at = 0; at < options.length(); at++) {
            char option = options.charAt(at);
            flags = switch (option) {
                case 'g', ' ' -> flags;
                case 'i' -> flags | Pattern.CASE_INSENSITIVE;
                case 'c' -> flags & ~Pattern.CASE_INSENSITIVE;
                case 'l' -> flags | Pattern.LITERAL;
                case 's' -> flags | Pattern.DOTALL;
                case 'm', 'n', 'p' -> flags & ~Pattern.DOTALL;
                default ->
                    throw new AggkitException("A regular expression has no option " + Values.quote(option)
                            + ". The options are g, i, c, l, s, m, n and p");
            };
        }
        return flags;
    }

    private static Pattern pattern(Signature call, int flags) {
        try {
            return Pattern.compile(Values.composed(call.fixedText(1)), Pattern.UNICODE_CASE | flags);
        } catch (PatternSyntaxException e) {
            throw new AggkitException(
                    Values.quote(e.getPattern()) + " is not a regular expression: " + e.getDescription(), e);
        }
    }
}
