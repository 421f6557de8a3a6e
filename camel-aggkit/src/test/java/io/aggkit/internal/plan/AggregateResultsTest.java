package io.aggkit.internal.plan;

import static io.aggkit.internal.plan.Engine.column;
import static io.aggkit.internal.plan.Engine.row;
import static io.aggkit.internal.plan.Engine.run;
import static io.aggkit.internal.plan.Engine.xs;
import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.internal.aggregate.Fold;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The edges of single aggregates: no rows, overflow, exactness, order and ties. */
final class AggregateResultsTest {
    private static Object total(String aggregate, Object... values) {
        return column("t", run("group?select=" + aggregate + " as t", xs(values)))
                .get(0);
    }

    @Test
    void noRowsCountZeroAndHaveNoSum() {
        assertThat(run("group?select=count(*) as n, count(distinct x) as d, sum(x) as s, max(x, 2) as m", List.of()))
                .containsExactly(row("n", 0L, "d", 0L, "s", null, "m", null));
    }

    @Test
    void sumsDoNotOverflow() {
        assertThat(total("sum(x)", Long.MAX_VALUE, Long.MAX_VALUE, 2)).hasToString("18446744073709551616");
        assertThat(total("sum(x)", Long.MIN_VALUE, -1)).hasToString("-9223372036854775809");
        assertThat(total("sum(x)", Long.MAX_VALUE, "0.5")).hasToString("9223372036854775807.5");
        assertThat(total("sum(x)", Long.MAX_VALUE, 1, -Long.MAX_VALUE)).isEqualTo(1L);
        assertThat(total("sum(x * x)", 4_000_000_000L)).hasToString("16000000000000000000");
    }

    @Test
    void decimalsAreExact() {
        assertThat(total("sum(x)", "0.1", "0.2")).isEqualTo(new BigDecimal("0.3"));
        assertThat(total("sum(x)", 0.1, 0.2)).isEqualTo(new BigDecimal("0.3"));
        assertThat(total("sum(x)", ".097", "1e3")).isEqualTo(new BigDecimal("1000.097"));
        assertThat(total("sum(x)", "1,5", "2,25")).isEqualTo(new BigDecimal("3.75"));
        assertThat(total("median(x)", "0.1", "0.2")).isEqualTo(0.15);
        assertThat(total("var_samp(x)", 1_000_000_000_001L, 1_000_000_000_002L, 1_000_000_000_003L))
                .isEqualTo(1.0);
    }

    @Test
    void statisticsReachTheRangeOfADouble() {
        assertThat(total("stddev_pop(x)", "1e200", "-1e200")).isEqualTo(1e200);
        assertThat(total("stddev_pop(x)", "1e-200", "-1e-200")).isEqualTo(1e-200);
        assertThat(total("avg(x)", 1e300, 1e300)).isEqualTo(1e300);
    }

    @Test
    void theMedianOfManyEqualValuesIsFound() {
        assertThat(total(
                        "median(x)",
                        IntStream.range(0, 10_001).mapToObj(i -> i * 7 % 3 - 1).toArray()))
                .isEqualTo(0.0);
        assertThat(total(
                        "quantile_cont(x, 0.25)",
                        IntStream.rangeClosed(0, 1000).mapToObj(i -> -i).toArray()))
                .isEqualTo(-750.0);
    }

    @Test
    void aDeclaredMarkMakesTheOtherAThousandsSeparator() {
        assertThat(run("group?select=sum(x) as t&decimalMark=,", xs("1.234,5", "1,234")))
                .containsExactly(row("t", new BigDecimal("1235.734")));
    }

    @Test
    void markersAndBlanksAreSkipped() {
        assertThat(run(
                        "group?select=sum(x) as s, count(x) as n, list(x) as l&missing=NA,n/a",
                        xs("NA", "2", " ", "n/a")))
                .containsExactly(row("s", 2L, "n", 1L, "l", Arrays.asList(null, "2", null, null)));
    }

    @Test
    void orderFollowsMeaning() {
        assertThat(total("max(x)", "9", "10")).isEqualTo(10L);
        assertThat(total("max(cast(x as varchar))", "9", "10")).isEqualTo("9");
        assertThat(total("min(x)", "1 Apr 2024", "2 Feb 2024")).isEqualTo("2 Feb 2024");
        assertThat(total("max(x)", "\uFB01", "😀")).isEqualTo("😀");
        assertThat(total("max(distinct x, 2)", "2024-01-02", "2024-01-03", "2024-01-03"))
                .isEqualTo(List.of("2024-01-03", "2024-01-02"));
    }

    @Test
    void tiesGoToTheEarlierRow() {
        assertThat(total("mode(x)", "b", "a", "a", "b")).isEqualTo("b");
        assertThat(total("max_by(row_number(), x)", 1, "5.0", 5)).isEqualTo(2L);
        assertThat(total("min_by(row_number(), x, 2)", 3, 3, 1, 3)).isEqualTo(List.of(3L, 1L));
    }

    @Test
    void aFilterShieldsTheArgumentFromBadValues() {
        assertThat(total("sum(x) filter (where regexp_matches(x, '^[0-9]+$'))", "1", "many", "2"))
                .isEqualTo(3L);
    }

    @Test
    void callsThatDifferOnlySlightlyAreKeptApart() {
        String select = "count(x) as a, count(distinct x) as b, count(x) filter (where x = 'p') as c,"
                + " count(x) filter (where x = 'P') as d, string_agg(x, ' ') as e, string_agg(x, '  ') as f";
        assertThat(run("group?select=" + select, xs("p", "p", "q")))
                .containsExactly(row("a", 3L, "b", 2L, "c", 2L, "d", 0L, "e", "p p q", "f", "p  p  q"));
    }

    @Test
    void columnsThatDifferInLetterCaseAreKeptApart() {
        assertThat(run(
                        "group?by=k&select=sum(x) as small, sum(X) as large, max(K) as other",
                        List.of(row("k", 1, "K", 2, "x", 3, "X", 4))))
                .containsExactly(row("k", 1, "small", 3L, "large", 4L, "other", 2L));
    }

    @Test
    void aFoldRunsInInputOrderFromItsFirstRow() {
        Definition definition = Definition.parse("group?select=trail")
                .withFold("trail", new Fold(first -> first + ":", (state, next) -> state + "" + next, null));
        Object result =
                new Pipeline(Plan.of(definition), null, Parallelism.of(2)).process(Body.of(List.of("a", "b", "c")));
        assertThat(result).isEqualTo(List.of(row("trail", "a:abc")));
    }
}
