package io.aggkit.internal.plan;

import static io.aggkit.internal.plan.Engine.column;
import static io.aggkit.internal.plan.Engine.row;
import static io.aggkit.internal.plan.Engine.run;
import static io.aggkit.internal.plan.Engine.xs;
import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The edges of the six operations. */
final class OperationsTest {
    record Customer(int id, String name, Integer visits) {}

    @ParameterizedTest
    @ValueSource(
            strings = {
                "distinct?by=a",
                "group?by=a&orderBy=a",
                "group?by=a&sorted=true",
                "pivot?by=a&on=b",
                "pivot?on=b",
                "unpivot?by=a",
                "list?sortInput=a",
                "list?size=2",
                "runs?startWhen=a > lag(a)",
                "group?by=ntile(2)"
            })
    void emptyInputGivesNoRowsAndNoError(String definition) {
        assertThat(run(definition, List.of())).isEmpty();
        assertThat(run(definition + "&format=csv", "")).isEmpty();
    }

    @Test
    void listedGroupsExistWithoutRows() {
        assertThat(run("group?by=q&keys=Q2,Q1", List.of()))
                .containsExactly(row("q", "Q2", "rows", List.of()), row("q", "Q1", "rows", List.of()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "distinct?by=id&fill=true",
                "distinct?by=id&keep=last&fill=true",
                "distinct?by=id&select=sum(n) as n",
                "group?by=id&sortInput=n desc",
                "pivot?on=id&select=rows()",
                "unpivot?by=id",
                "list?orderBy=n desc",
                "runs?size=1"
            })
    void inputRowsAreNeverChanged(String definition) {
        List<Map<String, Object>> rows = Arrays.asList(
                row("id", 1, "n", 1, "a", ""), row("id", 1, "n", 2, "a", "x", "b", 3), row("id", 1, "n", null));
        String before = rows.toString();
        assertThat(run(definition, rows)).isNotEmpty();
        assertThat(rows).hasToString(before);
    }

    @Test
    void fillKeepsZeroAndFalseAndTakesNestedObjectsWhole() {
        List<?> rows = List.of(
                row("id", 1, "n", 0, "ok", false, "mail", " ", "home", row("city", null)),
                row("id", 1, "n", 5, "ok", true, "mail", "m", "home", row("city", "Ulm"), "phone", "p"));
        assertThat(run("distinct?by=id&fill=true", rows))
                .containsExactly(
                        row("id", 1, "n", 0, "ok", false, "mail", "m", "home", row("city", null), "phone", "p"));
    }

    @Test
    void recordsKeepTheirTypeThroughDistinct() {
        List<Customer> rows = List.of(new Customer(1, null, 2), new Customer(1, "Acme", 3));
        assertThat(run("distinct?by=id&fill=true&select=sum(visits) as visits", rows))
                .containsExactly(new Customer(1, "Acme", 5));
    }

    @Test
    void aRowWithoutItsKeyIsNobodysDuplicate() {
        assertThat(run("distinct?by=x", xs(null, 1, null, 1))).isEqualTo(xs(null, 1, null));
    }

    @Test
    void aRowWithoutItsKeyKeepsItsValues() {
        List<?> rows = List.of(row("id", null, "n", 4), row("id", null, "n", 4), row("id", 1, "n", 1));
        assertThat(column("n", run("distinct?by=id&fill=true", rows))).containsExactly(4, 4, 1);
    }

    @Test
    void aColumnIsNamedByItsAliasOrAsWritten() {
        assertThat(run(
                        "group?by=\"Unit Price\"&select=SUM( n ), count(*) as \"How many\"",
                        List.of(row(" unit price", 2, "N", 3))))
                .containsExactly(row("Unit Price", 2, "SUM( n )", 3L, "How many", 1L));
    }

    @Test
    void aPivotCellWithoutRowsIsNullOrACountOfZero() {
        List<?> rows = List.of(row("a", "p", "q", "Q1", "v", 2), row("a", "r", "q", null, "v", 3));
        assertThat(run("pivot?by=a&on=q&select=sum(v) as s, count(*) as n", rows))
                .containsExactly(
                        row("a", "p", "Q1_s", 2L, "Q1_n", 1L, "null_s", null, "null_n", 0L),
                        row("a", "r", "Q1_s", null, "Q1_n", 0L, "null_s", 3L, "null_n", 1L));
    }

    @Test
    void singleValuesAndListsHaveColumnNames() {
        assertThat(run("group?select=sum(value) as t", List.of(1, 2))).containsExactly(row("t", 3L));
        assertThat(run("group?select=sum(c2) as t", List.of(List.of(1, 2), List.of(3, 4))))
                .containsExactly(row("t", 6L));
    }

    @Test
    void aRunEndsAtWhicheverRuleComesFirst() {
        assertThat(column(
                        "rows",
                        run(
                                "runs?startWhen=value = 'S'&endWhen=value = 'E'&size=3",
                                List.of("a", "S", "E", "S", "b", "c", "d", "E", "E"))))
                .containsExactly(
                        List.of("a"), List.of("S", "E"), List.of("S", "b", "c"), List.of("d", "E"), List.of("E"));
    }

    @Test
    void aFixedKeyWithANameLabelsEveryGroup() {
        assertThat(run("group?by='shop' as source, x&select=count(*) as n", xs("a", "a")))
                .containsExactly(row("source", "shop", "x", "a", "n", 2L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "runs?by=value div 3",
                "list?size=3",
                "group?by=value div 3&sorted=true",
                "distinct?by=value&sorted=true"
            })
    void aLazyResultDoesNotWaitForTheEndOfItsInput(String definition) {
        Iterator<Integer> input = IntStream.range(0, 10_000).iterator();
        Iterator<?> result = (Iterator<?>) Engine.pipeline(definition + "&outputType=StreamList", Parallelism.of(1))
                .process(Body.of(input));
        assertThat(result.next()).isNotNull();
        assertThat(input).hasNext();
    }

    @Test
    void sortingAndTilesSpanManyBatches() {
        List<Integer> rows = IntStream.range(0, 10_000).boxed().toList();
        assertThat(run(
                        "group?by=ntile(3) as third&select=first(value) as top, count(*) as n&sortInput=value desc",
                        rows))
                .containsExactly(
                        row("third", 1L, "top", 9999, "n", 3334L),
                        row("third", 2L, "top", 6665, "n", 3333L),
                        row("third", 3L, "top", 3332, "n", 3333L));
    }
}
