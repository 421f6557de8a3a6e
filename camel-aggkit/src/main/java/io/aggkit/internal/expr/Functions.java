package io.aggkit.internal.expr;

import static java.util.Map.entry;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** The scalar functions, by name. */
public final class Functions {
    @FunctionalInterface
    private interface Definition {
        Function<Batch, Column> compile(Signature call);
    }

    private static final Map<String, Definition> BY_NAME = Map.ofEntries(
            entry("coalesce", call -> Choices.coalesce(call.oneOrMore())),
            entry("ifnull", call -> Choices.coalesce(call.arity(2, 2).arguments())),
            entry("nullif", call -> Choices.nullIf(call.arity(2, 2).get(0), call.get(1))),
            entry("if", call -> Choices.firstThatHolds(call.arity(3, 3).arguments())),
            entry("greatest", call -> Ordering.extreme(SqlOperator.GREATER, call.oneOrMore())),
            entry("least", call -> Ordering.extreme(SqlOperator.LESS, call.oneOrMore())),
            entry("lower", call -> TextFunctions.map(call, text -> text.toLowerCase(Locale.ROOT))),
            entry("upper", call -> TextFunctions.map(call, TextFunctions::upper)),
            entry("trim", call -> TextFunctions.trim(call, true, true)),
            entry("ltrim", call -> TextFunctions.trim(call, true, false)),
            entry("rtrim", call -> TextFunctions.trim(call, false, true)),
            entry("strip_accents", call -> TextFunctions.map(call, Accents::strip)),
            entry("substring", Substrings::substring),
            entry("substr", Substrings::substring),
            entry("left", Substrings::left),
            entry("right", Substrings::right),
            entry("lpad", call -> Substrings.pad(call, true)),
            entry("rpad", call -> Substrings.pad(call, false)),
            entry("strpos", TextFunctions::position),
            entry("replace", TextFunctions::replace),
            entry("split_part", Separated::splitPart),
            entry("string_split", Separated::split),
            entry("chr", TextFunctions::chr),
            entry("concat", TextFunctions::concat),
            entry("concat_ws", TextFunctions::concatWithSeparator),
            entry("md5", Md5::of),
            entry("starts_with", call -> TextFunctions.test(call, String::startsWith)),
            entry("ends_with", call -> TextFunctions.test(call, String::endsWith)),
            entry("contains", call -> ListFunctions.contains(call, true)),
            entry("list_contains", call -> ListFunctions.contains(call, false)),
            entry("regexp_matches", Regexes::matches),
            entry("regexp_extract", Regexes::extract),
            entry("regexp_replace", Regexes::replace),
            entry("length", call -> ListFunctions.length(call, true)),
            entry("len", call -> ListFunctions.length(call, true)),
            entry("array_length", call -> ListFunctions.length(call, false)),
            entry("list_extract", ListFunctions::item),
            entry("struct_extract", ListFunctions::field),
            entry("abs", call -> NumberFunctions.exact(call, BigDecimal::abs)),
            entry("sign", call -> NumberFunctions.exact(call, number -> BigDecimal.valueOf(number.signum()))),
            entry("round", call -> NumberFunctions.round(call.arity(1, 2), RoundingMode.HALF_UP)),
            entry("trunc", call -> NumberFunctions.round(call.arity(1, 2), RoundingMode.DOWN)),
            entry("floor", call -> NumberFunctions.round(call.arity(1, 1), RoundingMode.FLOOR)),
            entry("ceil", call -> NumberFunctions.round(call.arity(1, 1), RoundingMode.CEILING)),
            entry("ceiling", call -> NumberFunctions.round(call.arity(1, 1), RoundingMode.CEILING)),
            entry("pow", NumberFunctions::power),
            entry("power", NumberFunctions::power),
            entry("sqrt", call -> NumberFunctions.real(call, StrictMath::sqrt)),
            entry("ln", call -> NumberFunctions.real(call, StrictMath::log)),
            entry("log10", call -> NumberFunctions.real(call, StrictMath::log10)),
            entry("exp", call -> NumberFunctions.real(call, StrictMath::exp)),
            entry("year", DateFunctions::part),
            entry("isoyear", DateFunctions::part),
            entry("quarter", DateFunctions::part),
            entry("month", DateFunctions::part),
            entry("week", DateFunctions::part),
            entry("day", DateFunctions::part),
            entry("isodow", DateFunctions::part),
            entry("hour", DateFunctions::part),
            entry("minute", DateFunctions::part),
            entry("second", DateFunctions::part),
            entry("extract", DateFunctions::namedPart),
            entry("date_part", DateFunctions::namedPart),
            entry("date_trunc", DateFunctions::truncate),
            entry("date_diff", DateFunctions::difference),
            entry("time_bucket", DateFunctions::bucket),
            entry("last_day", DateFunctions::lastDay),
            entry("timezone", DateFunctions::timezone),
            entry("strftime", TimeWriter::strftime),
            entry("strptime", call -> TimeReader.strptime(call, false)),
            entry("try_strptime", call -> TimeReader.strptime(call, true)),
            entry("epoch_ms", DateFunctions::epochMillis));

    private Functions() {}

    public static Set<String> names() {
        return BY_NAME.keySet();
    }

    public static Function<Batch, Column> compile(Signature call) {
        return Objects.requireNonNull(BY_NAME.get(call.name())).compile(call);
    }
}
