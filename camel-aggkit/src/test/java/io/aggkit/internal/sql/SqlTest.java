package io.aggkit.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import io.aggkit.AggkitException;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.sql.Scope.AggregateCall;
import io.aggkit.internal.sql.Scope.PositionCall;
import io.aggkit.internal.value.Limits;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest {
    private final Table table =
            new Table().with("a", 1).with("b", 2).with("Unit Price", "2.50").with("customer.address.city", "Oslo");

    @Test
    void anItemIsNamedByItsAliasOrItsText() {
        assertThat(table.items("a,\"Unit Price\", customer.address.city, SUM( a )+1 , b AS \"b, \"\"c\"\"\", a as 'x'"))
                .extracting(Item::name)
                .containsExactly("a", "Unit Price", "customer.address.city", "SUM( a )+1", "b, \"c\"", "x");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "first",
                "rows",
                "days",
                "select",
                "from",
                "order",
                "end",
                "case",
                "date",
                "interval",
                "desc",
                "as",
                "in",
                "filter",
                "over",
                "left",
                "current_date",
                "distinct",
                "größe",
                "@timestamp",
                "t_1"
            })
    void anyWordCanBeAColumnOrAnAlias(String word) {
        table.with(word, 5);

        assertThat(table.items(word + ", first(" + word + ") as " + word))
                .extracting(Item::name)
                .containsExactly(word, word);
        assertThat(table.eval("case when a < " + word + " then 2 * " + word + " end"))
                .containsExactly(10L);
    }

    @Test
    void noKeywordIsReserved() {
        Stream.of(SqlParserConstants.tokenImage)
                .map(image -> image.replace("\"", ""))
                .filter(word -> word.matches("[a-z_]+"))
                .forEach(word -> assertThat(table.with("a." + word, 5).items("a." + word + " as " + word))
                        .extracting(Item::name)
                        .containsExactly(word));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            SUM(a) OVER(PARTITION BY b,a ORDER BY a DESC)          # sum(a) over (partition by b, a order by a desc
            sum(a) over (rows between 2 preceding and current row) # rows=2, precedes=true] Bound[rows=0
            sum(a) over (order by rows rows unbounded preceding)   # order by rows rows Bound[rows=null, precedes=true]
            list(distinct a order by b desc, a) filter (where b)   # list(distinct a order by b desc, a) filter (where b)
            * exclude (a, "Unit Price")                            # * exclude [a, Unit Price]
            """)
    void theGrammarTakesWindowsOrderedCallsAndStars(String sql, String canonical) throws ParseException {
        assertThat(ParserActions.of(new OptionText("select", sql, Limits.DEFAULT), Lets.NONE)
                        .Items())
                .singleElement()
                .extracting(entry -> entry.node().canonical())
                .asString()
                .contains(canonical);
    }

    @Test
    void canonicalTextIgnoresSpacingAndTheCaseOfKeywords() {
        List<Item> items = table.items("SUM(a+1) FILTER(WHERE b!=2), sum( (a + 1) ) filter (where \"b\" <> 2)");

        assertThat(items).extracting(Item::canonical).containsOnly("sum(a + 1) filter (where b <> 2)");
        assertThat(table.items("'a', 'A', a, (a + b) * 2, a + b * 2, a - (b - 1), a - b - 1, 1, '1', 1.0"))
                .extracting(Item::canonical)
                .doesNotHaveDuplicates();
    }

    @Test
    void aKeyIsFoundInsideAnExpressionAndAtTheStartOfAChain() {
        table.keys.addAll(table.items("a + b"));

        assertThat(table.eval("2 * (a+b)")).containsExactly(200L);
        assertThat(table.eval("a + b - 1 - b")).containsExactly(97L);
        assertThat(table.eval("a + b * 2")).containsExactly(5L);
    }

    @Test
    void aggregatesGoToTheScope() {
        table.items("count(*), rows(), count(distinct a), count(*) filter (where a > 1), "
                + "max_by(a, b, 2) filter (where b = 1), count(distinct (a)) filter (where true), last((a))");

        assertThat(table.aggregates)
                .extracting(
                        AggregateCall::name,
                        AggregateCall::distinct,
                        call -> call.arguments().size(),
                        call -> call.filter() != null)
                .containsExactly(
                        tuple("count", false, 0, false),
                        tuple("rows", false, 0, false),
                        tuple("count", true, 1, false),
                        tuple("count", false, 0, true),
                        tuple("max_by", false, 3, true),
                        tuple("count", true, 1, true),
                        tuple("last", false, 1, false));
    }

    @Test
    void positionsAndHeadersGoToTheScope() {
        table.items("row_number(), lag(a), LAG(a, 3), ntile(4)");

        assertThat(table.positions)
                .extracting(PositionCall::kind, PositionCall::n)
                .containsExactly(
                        tuple(PositionCall.Kind.ROW_NUMBER, 0),
                        tuple(PositionCall.Kind.LAG, 1),
                        tuple(PositionCall.Kind.LAG, 3),
                        tuple(PositionCall.Kind.NTILE, 4));
        assertThat(table.eval("header('region')")).containsExactly("header region");
    }

    @Test
    void literalsAreConstants() {
        assertThat(table.items("-3, 0.50, -1e3, 'it''s', TRUE, chr(13) || chr(10), a, null"))
                .extracting(item -> item.expr().constant().orElse("none"))
                .containsExactly(-3L, new BigDecimal("0.50"), -1000L, "it's", true, "\r\n", "none", "none");
    }

    @Test
    void aSortHasDirections() {
        assertThat(Sql.order("orderBy", "a, b DESC nulls last, a + b asc", table, Limits.DEFAULT))
                .extracting(Item::name, Item::descending)
                .containsExactly(tuple("a", false), tuple("b", true), tuple("a + b", false));
        assertThatThrownBy(() -> Sql.order("orderBy", "a, 2 desc", table, Limits.DEFAULT))
                .hasMessageContainingAll("orderBy", "position 4", "Name the column");
        assertThatThrownBy(() -> Sql.order("orderBy", "a nulls first", table, Limits.DEFAULT))
                .hasMessageContaining("always come last");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
                    a + summ(b)                # 5  # Did you mean 'sum'?
                    1 + "Unit Prize"           # 5  # Did you mean 'Unit Price'?
                    Unit Price                 # 6  # double quotes
                    a +                        # 4  # the text ends
                    a,, b                      # 3  # found ','
                    lower(a                    # 8  # ')'
                    a)                         # 2  # found ')'
                    a = 'x                     # 5  # never closed
                    a < b < 3                  # 7  # '<' cannot stand here
                    a; b                       # 2  # found ';'
                    case when a then b         # 19 # end
                    sum(a) over ()             # 8  # map step
                    sum(a) over                # 8  # takes brackets
                    lower(a order by b)        # 1  # no aggregate
                    rank()                     # 1  # needs over
                    grouping(a)                # 1  # rollup
                    rollup(a)                  # 1  # option by
                    lower(a, b)                # 1  # takes 1 argument, not 2
                    lower(distinct a)          # 1  # no aggregate
                    lag(a, b)                  # 1  # whole number
                    ntile(0)                   # 1  # whole number
                    cast(a as intger)          # 1  # Did you mean 'integer'?
                    date_trunc('mnth', a)      # 1  # Did you mean 'month'?
                    regexp_matches(a, b)       # 1  # single quotes
                    regexp_matches(a, '(')     # 1  # not a regular expression
                    regexp_extract(a, 'x', 1)  # 1  # no group 1
                    2 * interval '1 day'       # 5  # An interval can
                    time_bucket('0 days', a)   # 1  # positive
                    regexp_replace(a, b, '')   # 1  # single quotes
                    regexp_replace(a, 'x', '\\1') # 1 # no group 1
                    regexp_replace(a, 'x', '\\n') # 1 # a backslash takes
                    regexp_replace(a, 'x', '', 'gx') # 1 # no option 'x'
                    regexp_replace(a, '[[:digit:]]', '') # 1 # \\p{Digit}
                    strftime(a, '%Y-%Q')       # 1  # no specifier %Q
                    strftime(a, '%-Y')         # 1  # no specifier %-Y
                    strftime(a, '')            # 1  # empty format
                    try_strptime(a, '%Y%')     # 1  # no specifier %.
                    strptime(a, '%Y-%V')       # 1  # %V goes with %G
                    strptime(a, '%G-%m-%d')    # 1  # %V goes with %G
                    timezone('Europe/Berln', a) # 1 # Did you mean 'Europe/Berlin'?
                    a[1                        # 4  # ']'
                    a[1].                      # 6  # a name
                    a > interval 1 day         # 1  # closed - opened
                    a + b > interval 1 day     # 1  # closed - opened
                    a - b between 1 and interval 1 day # 15 # An interval can
                    a - b > interval 1 month   # 9  # differ in length
                    a + 1e999999999            # 5  # maxDigits
                    """)
    void aFaultIsNamedWithItsOptionAndPlace(String sql, int position, String advice) {
        assertThatThrownBy(() -> table.items(sql))
                .isInstanceOf(AggkitException.class)
                .hasMessageContainingAll("In select, at position " + position + " ", advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
                    (                    # )
                    abs(                 # )
                    (1 +                 # )
                    not                  #
                    cast(                # as int)
                                         # ::int
                    case when            # then 1 end
                    case when true then  # end
                    case                 # when 1 then 1 end
                    a in (               # )
                    """)
    void nestingWorksUpToTheLimit(String before, String after) {
        String open = before == null ? "" : before + " ";
        String close = after == null ? "" : " " + after;
        int most = Limits.DEFAULT.maxNesting();

        assertThat(table.eval(open.repeat(most) + "a" + close.repeat(most))).doesNotContainNull();
        assertThatThrownBy(() -> table.compile(open.repeat(most - 1) + "a < a < a" + close.repeat(most - 1)))
                .isInstanceOf(AggkitException.class);
        assertThatThrownBy(() -> table.compile(open.repeat(most + 1) + "a" + close.repeat(most + 1)))
                .hasMessageContaining("maxNesting=" + most);
    }

    @Test
    void eachItemAndFieldCountsAsNesting() {
        assertThatThrownBy(() -> table.compile("a" + "[1].b".repeat(20_000))).hasMessageContaining("maxNesting");
    }

    @Test
    void aLongChainTakesNoStack() {
        assertThat(table.eval("a" + " + a".repeat(20_000))).containsExactly(20_001L);
        assertThat(table.eval("a = 0 or ".repeat(20_000) + "a = 1")).containsExactly(true);
    }

    @Property(tries = 3000, seed = "1")
    void anyTextGivesAResultOrOurOwnError(@ForAll("scraps") String sql) {
        Throwable thrown = catchThrowable(() -> table.eval(sql));

        if (thrown != null) {
            assertThat(thrown).isInstanceOf(AggkitException.class).hasMessageStartingWith("In ");
        }
    }

    @Provide
    Arbitrary<String> scraps() {
        Arbitrary<String> operand = Arbitraries.of(
                "a",
                "b",
                "1",
                "0",
                "2.5",
                "'x'",
                "null",
                "true",
                "(a",
                "a)",
                "(a, b)",
                "-a",
                "not a",
                "count(*)",
                "sum(a",
                "round(a",
                "case when a",
                "case a",
                "a end",
                "cast(a",
                "int)",
                "interval 1 day",
                "date '2024-01-01'",
                "1e900",
                "substring(a",
                "a::date",
                "chr(-1)",
                "a[1]",
                "a[b",
                "a]",
                "lpad(a",
                "strftime(a",
                "string_split(a",
                "'%d'",
                "'10:00'");
        Arbitrary<String> operator = Arbitraries.of(
                "+",
                "-",
                "*",
                "/",
                "%",
                "div",
                "||",
                "=",
                "<",
                ",",
                "and",
                "or",
                "in",
                "in (",
                "not in (",
                "like",
                "escape",
                "between",
                "is",
                "is not distinct from",
                "when",
                "then",
                "else",
                "as",
                "::",
                "filter (where",
                "from",
                ".");
        Arbitrary<String> nearlySql =
                operand.flatMap(last -> operand.flatMap(left -> operator.map(sign -> left + " " + sign))
                        .list()
                        .ofMaxSize(4)
                        .map(parts -> String.join(" ", parts) + " " + last));
        return Arbitraries.oneOf(
                nearlySql,
                nearlySql,
                nearlySql,
                Arbitraries.strings().ofMaxLength(12),
                Arbitraries.strings().ascii().ofMaxLength(12));
    }
}
