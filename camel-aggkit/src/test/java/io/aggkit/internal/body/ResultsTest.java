package io.aggkit.internal.body;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.Plan;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResultsTest {
    record Total(String shopName, long total) {}

    @Test
    void csvKeepsFormulasAsTextAndNumbersAsTheyAre() {
        List<Object> cells =
                List.of("=1+1", "@SUM(A1)", " -2+3", "\t=x", "a;=b", "-5", "+4930123", -5, new BigDecimal("1E+3"));
        assertThat(Steps.run("list?outputFormat=csv", cells))
                .isEqualTo("value\n'=1+1\n'@SUM(A1)\n' -2+3\n\"'\t=x\"\n\"a;=b\"\n-5\n+4930123\n-5\n1000\n");
        assertThat(Steps.run("list?outputFormat=csv&formulaGuard=false", List.of("=1+1")))
                .isEqualTo("value\n=1+1\n");
    }

    @Test
    void headersThatPivotMakesFromDataAreGuardedToo() {
        assertThat(Steps.run("pivot?on=value&outputFormat=csv", List.of("=cmd", "b")))
                .isEqualTo("'=cmd,b\n1,1\n");
    }

    @Test
    void csvHasTheColumnsOfAllRowsAndAHeaderWithoutRows() {
        assertThat(Steps.run("list?outputFormat=csv", List.of(Map.of("a", 1), Map.of("b", List.of(2)))))
                .isEqualTo("a,b\n1,\n,[2]\n");
        assertThat(Steps.run(Steps.TOTALS + "&outputFormat=csv", List.of())).isEqualTo("city,total\n");
    }

    @Test
    void lazyTextEqualsWholeText() throws IOException {
        List<Integer> rows = IntStream.range(0, 2000).boxed().toList();
        for (String format : List.of("csv", "json", "jsonl")) {
            String step = "runs?size=2&select=sum(value) as s&outputFormat=" + format;
            try (InputStream lazy = (InputStream) Steps.run(step + "&outputType=StreamList", rows)) {
                assertThat(new String(lazy.readAllBytes(), UTF_8)).isEqualTo(Steps.run(step, rows));
            }
        }
    }

    @Test
    void aStreamListReadsOnlyAsFarAsItIsAsked() throws IOException {
        AtomicBoolean closed = new AtomicBoolean();
        Stream<Long> endless = Stream.iterate(0L, n -> n + 1).onClose(() -> closed.set(true));
        Iterator<?> result = (Iterator<?>) Steps.run("list?size=2&outputType=StreamList", endless);
        assertThat(result.next()).isEqualTo(List.of(0L, 1L));
        ((Closeable) result).close();
        assertThat(closed).isTrue();
        assertThatThrownBy(() -> result.forEachRemaining(row -> {})).hasMessageContaining("closed before its end");
    }

    @Test
    void aStreamListThatFailedNeverLooksFinished() {
        Stream<Object> rows = Stream.concat(Stream.generate(() -> 1).limit(1000), Stream.of("x"));
        Iterator<?> result = (Iterator<?>) Steps.run("runs?size=1&select=sum(value)&outputType=StreamList", rows);
        assertThatThrownBy(() -> result.forEachRemaining(row -> {})).hasMessageContaining("row 1001");
        assertThatThrownBy(result::hasNext).hasMessageContaining("row 1001");
    }

    @Test
    void aResultIsAnOrdinaryListOfOrdinaryMaps() {
        @SuppressWarnings("unchecked")
        List<Map<String, Object>> rows =
                (List<Map<String, Object>>) Steps.run("group?by=value&select=count(*) as n", List.of("b", "a"));
        rows.get(0).put("extra", true);
        rows.sort(Comparator.comparing(row -> (String) row.get("value")));
        rows.get(0).remove("n");
        assertThat(rows).containsExactly(Map.of("value", "a"), Map.of("value", "b", "n", 1L, "extra", true));
    }

    @Test
    void outputClassMapsColumnsToComponents() {
        Plan plan = Plan.of(Definition.parse("group?by=value as shop_name&select=count(*) as TOTAL"));
        assertThat(new Pipeline(plan, Total.class, Parallelism.of(1)).process(Body.of(List.of("a", "a"))))
                .isEqualTo(List.of(new Total("a", 2)));
        Plan mistyped = Plan.of(Definition.parse("group?by=value as shopName&select=count(*) as totl"));
        assertThatThrownBy(() -> new Pipeline(mistyped, Total.class, Parallelism.of(1)))
                .hasMessageContainingAll("outputClass", "'total'", "'totl'");
    }

    record Figures(int small, double mean, BigDecimal exact) {}

    @Test
    void outputClassWidensNumbersButLosesNoDigits() {
        Plan plan =
                Plan.of(Definition.parse("group?select=sum(value) as small, avg(value) as mean, sum(value) as exact"));
        Pipeline pipeline = new Pipeline(plan, Figures.class, Parallelism.of(1));
        assertThat(pipeline.process(Body.of(List.of(1, 2))))
                .isEqualTo(List.of(new Figures(3, 1.5, BigDecimal.valueOf(3))));
        for (List<?> unfit : List.of(List.of(1L << 40), List.of(0.5), List.of())) {
            assertThatThrownBy(() -> pipeline.process(Body.of(unfit))).hasMessageContaining("does not fit");
        }
    }
}
