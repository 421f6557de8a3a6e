package io.aggkit.internal.plan;

import static io.aggkit.internal.plan.Engine.column;
import static io.aggkit.internal.plan.Engine.row;
import static io.aggkit.internal.plan.Engine.run;
import static io.aggkit.internal.plan.Engine.xs;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which values are one key, in each of the ways that rows are grouped. */
final class KeysTest {
    @ParameterizedTest
    @ValueSource(strings = {"group?by=x", "runs?by=x", "runs?partitionBy=x&size=99"})
    void spellingsOfOneValueAreOneKey(String operation) {
        String definition = operation + "&select=count(*) as n";
        List<?> rows = xs(7, 7L, 7.0d, "7", new BigDecimal("7.00"), "007", "ü", "u\u0308", null, " ", "null");
        List<Object> expected = List.of(
                row("x", 7, "n", 5L),
                row("x", "007", "n", 1L),
                row("x", "ü", "n", 2L),
                row("x", null, "n", 2L),
                row("x", "null", "n", 1L));
        assertThat(run(definition, rows)).isEqualTo(expected);
        assertThat(Engine.runByRow(definition, rows, () -> true)).isEqualTo(expected);
    }

    @Test
    void countDistinctAgreesWithGroups() {
        assertThat(run("group?select=count(distinct x) as n", xs(7, 7L, 7.0d, "7", "007", "ü", "u\u0308", "")))
                .containsExactly(row("n", 3L));
    }

    @Test
    void aKeyOfSeveralColumnsIsATuple() {
        List<?> rows = List.of(
                row("a", "x", "b", "yz"),
                row("a", "xy", "b", "z"),
                row("a", "x,y", "b", "z"),
                row("a", "x", "b", "y,z"),
                row("a", null, "b", "x"),
                row("a", "x", "b", null),
                row("a", 1, "b", 23),
                row("a", 12, "b", 3));
        assertThat(Engine.runByRow("distinct?by=a, b", rows, () -> true)).isEqualTo(rows);
    }

    @Test
    void aCsvKeyComesOutAsText() {
        assertThat(column("x", run("group?by=x&format=csv", "x\n7\n007\n7.0\n7\n")))
                .containsExactly("7", "007", "7.0");
    }

    @Test
    void blankTextCanBeKept() {
        assertThat(column("x", run("group?by=x&blankIsMissing=false", xs("", null, " ", ""))))
                .containsExactly("", null, " ");
    }

    @Test
    void wholeRowsAreEqualWhateverTheirColumnOrderOrKindOfGap() {
        List<?> rows = List.of(
                row("a", 1, "b", "x"),
                row("b", "x", "a", "1"),
                row("a", 1, "b", null),
                row("a", 1, "b", ""),
                row("a", 1));
        assertThat(run("distinct", rows)).containsExactly(rows.get(0), rows.get(2));
    }

    @Test
    void listedKeysMatchEverySpelling() {
        assertThat(run("group?by=x&keys=8,7,null&select=count(*) as n", xs(7L, "7", null)))
                .containsExactly(row("x", 8L, "n", 0L), row("x", 7L, "n", 2L), row("x", null, "n", 1L));
    }

    @Test
    void listedPivotColumnsAreNamedAsListed() {
        assertThat(run("pivot?on=x&columns=7,ü", xs(new BigDecimal("7.00"), "u\u0308")))
                .containsExactly(row("7", 1L, "ü", 1L));
    }
}
