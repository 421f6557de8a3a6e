package io.aggkit.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules for which DuckDB is no reference, since its columns have types. */
class EvaluationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
                    '0.1' + '0.2'                                      # 0.3
                    9223372036854775807 + 1                            # 9223372036854775808
                    0.3 / 0.1                                          # 3.0
                    1 / 0                                              #
                    1 % 0                                              #
                    1 div 0.0                                          #
                    7.5 div 2                                          # 3
                    round(1234.5, -2000000000)                         # 0
                    '007' = '7'                                        # false
                    '007' = 7                                          # true
                    cast('007' as varchar) = 7                         # false
                    '007' in (1, 2, 3, 7)                              # true
                    '007' in ('1', '2', '3', '7')                      # false
                    7 in ('1', '2', '3', '007')                        # true
                    'u\u0308' = '\u00fc'                               # true
                    'u\u0308' like '_'                                 # true
                    'yes' = true                                       # true
                    '1 Mar 2024' = date '2024-03-01'                   # true
                    '9' < '10'                                         # true
                    lower('9'::varchar) < '10'                         # false
                    coalesce(null, '9'::varchar) < 10                  # false
                    '2 Feb 2024' < '1 Mar 2024'                        # true
                    '9:30' < '1:00 pm'                                 # true
                    greatest('9', '10', null)                          # 10
                    '2024-03-01' - '2024-02-01'                        # 29
                    '2024-01-31' + interval 1 month                    # 2024-02-29
                    '23:30' + interval '1 hour'                        # 00:30:00
                    date_trunc('month', '2024-03-05 10:00')            # 2024-03-01
                    time_bucket('5 minutes', '2024-03-01T10:07+02:00') # 2024-03-01T08:05:00Z
                    day('2024-03-01T00:30+02:00')                      # 29
                    date_diff('minute', '09:30', '10:00')              # 30
                    try_cast('03/04/2024' as date)                     #
                    left('u\u0308ber', 1)                              # \u00fc
                    right('abc', -9999999999) || left('abc', 9999999999) # abc
                    md5('u\u0308') = md5('\u00fc')                     # false
                    md5('ximaz') < 'a'                                 # true
                    strftime('10 Feb 2024', '%m') = 2                  # true
                    strftime('2024-03-01 10:00:00.000000012', '%n')    # 000000012
                    strptime(20240301, '%Y%m%d')                       # 2024-03-01T00:00:00
                    strptime('2024-07-01 PST', '%x %Z')                # 2024-07-01T08:00:00Z
                    strptime('2024-10-Fri', '%G-%V-%a')                # 2024-03-08T00:00:00
                    try_strptime('1.3.24', '%d.%m.%Y')                 #
                    try_strptime('2023 366', '%Y %j')                  #
                    try_strptime('2024 53', '%G %V')                   #
                    try_strptime('2024 Mars', '%Y %Z')                 #
                    try_strptime('2024 +19', '%Y %z')                  #
                    timezone('+02:00', '2024-03-01 10:00')             # 2024-03-01T08:00:00Z
                    '10:30' - '9:00' = interval 90 minute              # true
                    '2024-03-03' - '2024-03-01' = interval 2 day       # true
                    '2024-03-01 00:00:00.000000001' - '2024-03-01' > interval 0 second # true
                    1 -- and a remark                                  # 1
                    """)
    void valuesAreReadByWhatTheyMean(String sql, String expected) {
        Object result = new Table().eval(sql).get(0);

        assertThat(result == null ? null : Values.text(result)).isEqualTo(expected);
    }

    @Test
    void eachRowOfAMixedColumnIsComparedByItsOwnType() {
        Table table = new Table()
                .with("x", 7, "007", true, LocalDate.of(2024, 3, 1), DayOfWeek.MONDAY, null)
                .with("y", "007", "7", "t", "2024/3/1", "MONDAY", "x");

        assertThat(table.eval("x = y")).containsExactly(true, false, true, true, true, null);
    }

    @Test
    void missingDatesGiveNullEvenWhenNoRowHasOne() {
        assertThat(new Table().with("shipped", null, null).eval("shipped - '2024-03-01'"))
                .containsExactly(null, null);
    }

    @Test
    void aLaterPartSeesOnlyTheRowsThatReachIt() {
        Table table = new Table().with("x", "7", "n/a", "3", null).with("y", null, 0, null, 1);

        assertThat(table.eval("x <> 'n/a' and x > 5")).containsExactly(true, false, false, null);
        assertThat(table.eval("x = 'n/a' or x > 5")).containsExactly(true, true, false, null);
        assertThat(table.eval("case x when 'n/a' then 0 else x * 2 end")).containsExactly(14L, 0L, 6L, null);
        assertThat(table.eval("coalesce(y, x + 1)")).containsExactly(8L, 0, 4L, 1);
    }

    @Test
    void dataFollowsTheConventionsAndLiteralNumbersDoNot() {
        Conventions german = new Conventions(true, Set.of(), ',', Dates.of("dd.MM.yyyy"), Limits.DEFAULT);
        Table table = new Table().with("x", "1.234,5").with("d", "03.04.2024");

        assertThat(table.eval("x + 0.5", german)).containsExactly(new BigDecimal("1235.0"));
        assertThat(table.eval("month(d) = 4 and d > '2024-04-01'", german)).containsExactly(true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
                    x + 1                          # n/a        # missing
                    5 < x                          # n/a        # missing
                    x = 5                          # n/a        # missing
                    x in (1, 2, 3, 4)              # n/a        # missing
                    x * 2                          # 1,234      # decimalMark
                    x * x                          # 1e900      # maxDigits
                    year(x)                        # 03/04/2024 # dateFormat
                    x > date '2024-01-01'          # soon       # missing
                    x + interval '9999999999 year' # 2024-01-01 # out of range
                    x - 1                          # 2024-01-01 10:00 # date_diff
                    not x                          # maybe      # neither true nor false
                    cast(x as int)                 # 3000000000 # 32 bits
                    substring('abc', x)            # 1.5        # whole number
                    left('abc', x)                 # 1.5        # whole number
                    lpad(x, 9, '')                 # abc        # empty text
                    rpad(x, 9999999999, '*')       # abc        # maxCellSize
                    x[1]                           # [1, 2]     # string_split
                    array_length(x)                # abc        # not a list
                    (x).sku                        # abc        # no fields
                    regexp_replace('a', 'a', x)    # \\1         # no group 1
                    strftime(x, '%Y')              # soon       # missing
                    strftime('2024-03-01', x)      # %Q         # no specifier
                    strptime(x, '%d.%m.%Y')        # 30.02.2024 # try_strptime
                    try_strptime(x, '%Y %Z')       # 2024 IST   # timeZone
                    last_day(x)                    # 10:00      # without a date
                    timezone(x, '2024-03-01')      # Mars       # not a zone
                    x - '2024-01-01'               # 2024-01-01 10:00 # with an interval
                    x - '2024-01-01' > interval 1 day # 5       # not a date
                    '2024-01-01' - x > interval 1 day # 10:00   # without a date
                    sqrt(x)                        # -1         # no finite number
                    """)
    void aBadValueIsNamedWithItsRowAndColumn(String sql, String value, String advice) {
        Table table = new Table().with("x", null, null, value).with("n", 1, 2, 3);

        assertThatThrownBy(() -> table.eval("case when n > 1 then " + sql + " end"))
                .isInstanceOf(AggkitException.class)
                .hasMessageContainingAll("row 3", "column x", "'" + value + "'", advice);
    }

    @Test
    void patternsAndReplacementsCannotRunAway() {
        Table table = new Table().with("x", "a".repeat(20_000));

        assertThat(table.eval("x like '" + "%a".repeat(40) + "%b'")).containsExactly(false);
        assertThatThrownBy(() -> table.eval("regexp_matches(x, '(.*a){20}b')")).hasMessageContaining("backtrack");
        assertThatThrownBy(() -> table.eval("replace(x, 'a', x)")).hasMessageContaining("maxCellSize");
        assertThatThrownBy(() -> table.eval("regexp_replace(x, 'a(?=a*b)|a', '', 'g')"))
                .hasMessageContaining("backtrack");
        assertThatThrownBy(() -> table.eval("regexp_replace(x, 'a', x, 'g')")).hasMessageContaining("maxCellSize");
        assertThatThrownBy(() -> table.eval("regexp_replace(x, '.+', replace(x, 'a', '\\0'))"))
                .hasMessageContaining("maxCellSize");
        assertThatThrownBy(() -> table.eval("concat_ws(x, string_split(x, ''))"))
                .hasMessageContaining("maxCellSize");
    }

    @Test
    void theStepsOfAPatternAreCountedForEachValue() {
        Table table =
                new Table().with("x", Collections.nCopies(4, "a".repeat(8_000)).toArray());

        assertThat(table.eval("regexp_matches(x, 'a*+b')")).containsOnly(false);
    }

    @Test
    void listsArraysAndJsonArraysHaveItemsAndALength() {
        Table table = new Table()
                .with(
                        "x",
                        List.of(4, 5),
                        new int[] {4, 5},
                        new Integer[] {4, 5},
                        new TreeSet<>(List.of(4, 5)),
                        Json.treeOf(List.of(4, 5)),
                        List.of(Json.treeOf(4), Json.treeOf(5)));

        assertThat(table.eval("x[1]")).containsOnly(4);
        assertThat(table.eval("x[len(x)] + x[-2] + length(x) + array_length(x)"))
                .containsOnly(13L);
        assertThat(table.eval("coalesce(x[0], x[3], x[-3], x[-9999999999])")).containsOnlyNulls();
        assertThat(table.eval("concat_ws('+', x, 6)")).containsOnly("4+5+6");
    }

    public record Line(String sku, List<String> tags) {}

    @Test
    void anItemHasFields() {
        Map<String, Object> line = Map.of("SKU", "a1", "tags", List.of("new", "n/a"));
        Table table = new Table()
                .with(
                        "lines",
                        List.of(line),
                        Json.treeOf(List.of(line)),
                        new Line[] {new Line("a1", List.of("new", "n/a"))},
                        List.of(Map.of("sku", " ")),
                        List.of());
        Conventions marked = new Conventions(true, Set.of("n/a"), '.', Dates.of(null), Limits.DEFAULT);

        assertThat(table.eval("lines[1].sku")).containsExactly("a1", "a1", "a1", null, null);
        assertThat(table.eval("lines[-1].tags[2]")).containsExactly("n/a", "n/a", "n/a", null, null);
        assertThat(table.eval("lines[-1].tags[2]", marked)).containsOnlyNulls();
        assertThatThrownBy(() -> table.eval("lines[1].tag"))
                .hasMessageContainingAll("row 1", "column lines[1]", "Did you mean 'tags'?");
        assertThat(table.eval("lines[1].\"tag\"")).containsOnlyNulls();
    }

    @Test
    void aFormatMayDifferFromRowToRow() {
        Table table = new Table().with("x", "01.03.2024", "03/01/24", "x").with("f", "%d.%m.%Y", "%m/%d/%y", null);

        assertThat(table.eval("strptime(x, f) = date '2024-03-01'")).containsExactly(true, true, null);
        assertThat(table.eval("strftime('2024-12-31', f)")).containsExactly("31.12.2024", "12/31/24", null);
    }

    @Test
    void aTimeWithoutAnOffsetIsInTheZoneOfTheStep() {
        Conventions berlin =
                new Conventions(true, Set.of(), '.', Dates.of(null).inZone("Europe/Berlin"), Limits.DEFAULT);
        Table table = new Table().with("opened", "2024-03-31 01:00").with("closed", "2024-03-31 04:00");

        assertThat(table.eval("closed - opened = interval 3 hour")).containsExactly(true);
        assertThat(table.eval("closed - opened = interval 2 hour", berlin)).containsExactly(true);
        assertThat(table.eval("date '2024-04-01' - opened::date = interval 1 day", berlin))
                .containsExactly(true);
        assertThat(table.eval("strftime(opened, '%H%z ') || strftime(closed, '%H%z')", berlin))
                .containsExactly("01+01 04+02");
        assertThat(table.eval("hour(timezone('UTC', closed::timestamptz))", berlin))
                .containsExactly(2L);
    }

    @Property(tries = 400, seed = "2")
    void arithmeticIsExactAtTheEdgesOfALong(@ForAll("decimals") BigDecimal x, @ForAll("decimals") BigDecimal y) {
        Table table = new Table().with("x", x.toPlainString()).with("y", y.scale() == 0 ? (Object) y.longValue() : y);

        assertThat(number(table, "x + y")).isEqualByComparingTo(x.add(y));
        assertThat(number(table, "x - y")).isEqualByComparingTo(x.subtract(y));
        assertThat(number(table, "-x * y")).isEqualByComparingTo(x.negate().multiply(y));
        assertThat(table.eval("x < y")).containsExactly(x.compareTo(y) < 0);
        if (y.signum() != 0) {
            assertThat(number(table, "x % y")).isEqualByComparingTo(x.remainder(y));
            assertThat(number(table, "x div y")).isEqualByComparingTo(x.divide(y, 0, RoundingMode.DOWN));
        }
    }

    private static BigDecimal number(Table table, String sql) {
        return new BigDecimal(String.valueOf(table.eval(sql).get(0)));
    }

    @Provide
    Arbitrary<BigDecimal> decimals() {
        return Combinators.combine(Arbitraries.longs(), Arbitraries.of(0, 0, 1, 9, 18, 20))
                .as(BigDecimal::valueOf);
    }
}
