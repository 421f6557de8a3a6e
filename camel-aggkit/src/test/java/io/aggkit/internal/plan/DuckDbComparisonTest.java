package io.aggkit.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.aggkit.internal.aggregate.Aggregates;
import io.aggkit.internal.option.Operation;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Rows, their order, columns, their order, and values are DuckDB's. Only doubles may differ, by rounding. */
final class DuckDbComparisonTest {
    private static DuckDb db;

    @BeforeContainer
    static void open() throws SQLException {
        db = new DuckDb();
    }

    @AfterContainer
    static void close() throws SQLException {
        db.close();
    }

    @Provide
    Arbitrary<Question> questions() {
        return Questions.of(Operation.values());
    }

    @Property(seed = "1", tries = 240)
    void everyOperationGivesTheSameRows(@ForAll("questions") Question question) throws SQLException {
        db.load(question.rows());
        assertSame(
                "result",
                Engine.run(question.definition(), question.rows()),
                question.answer().apply(db));
    }

    @Property(seed = "2", tries = 10)
    void everyAggregateGivesTheSameValue(@ForAll Random random) throws SQLException {
        List<Map<String, Object>> rows = Tables.random(random);
        StringJoiner select = new StringJoiner(", ", "group?by=u&select=", "");
        StringJoiner sql = new StringJoiner(", ", "select u, ", " from t group by u order by min(p)");
        for (Measure whole : Measure.ALL) {
            for (Measure measure : List.of(whole, whole.filtered("k <> 9"))) {
                select.add(measure.call() + " as \"" + measure.call() + "\"");
                sql.add(measure.sqlWhere("true") + " as \"" + measure.call() + "\"");
            }
        }
        db.load(rows);
        assertSame("result", Engine.run(select.toString(), rows), db.query(sql.toString()));
    }

    @Property(seed = "8", tries = 3)
    void everyAggregateGivesTheSameValuesOverAnyFrame(@ForAll Random random) throws SQLException {
        for (Measure measure : Measure.ALL) {
            Dice dice = new Dice(Operation.MAP, random);
            Measure own = dice.oneIn(3) ? measure.filtered("k <> 9") : measure;
            everyOperationGivesTheSameRows(ReportQuestions.map(
                    dice,
                    IntStream.range(0, 3)
                            .mapToObj(number -> ReportQuestions.Windowed.draw(dice, number, own))
                            .toList()));
        }
    }

    @Example
    void noAggregateIsLeftOut() {
        assertThat(Measure.ALL.stream().map(measure -> measure.call().split("\\(")[0]))
                .containsAll(Aggregates.names());
    }

    private static void assertSame(String place, Object actual, Object expected) {
        if (actual instanceof Map<?, ?> row && expected instanceof Map<?, ?> wanted) {
            assertThat(new ArrayList<Object>(row.keySet())).as(place).isEqualTo(new ArrayList<>(wanted.keySet()));
            wanted.forEach((name, value) -> assertSame(place + "." + name, row.get(name), value));
        } else if (actual instanceof List<?> items && expected instanceof List<?> wanted) {
            assertThat(items).as(place).hasSameSizeAs(wanted);
            for (int i = 0; i < wanted.size(); i++) {
                assertSame(place + "[" + i + "]", items.get(i), wanted.get(i));
            }
        } else if (actual instanceof Number number && expected instanceof Double wanted) {
            assertThat(number.doubleValue()).as(place).isCloseTo(wanted, within(1e-10 * (1 + Math.abs(wanted))));
        } else if (actual instanceof Number && expected instanceof Number) {
            assertThat(new BigDecimal(actual.toString())).as(place).isEqualByComparingTo(expected.toString());
        } else {
            assertThat(actual).as(place).isEqualTo(expected);
        }
    }
}
