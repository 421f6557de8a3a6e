package io.aggkit.internal.plan;

import static io.aggkit.internal.plan.Engine.row;
import static io.aggkit.internal.plan.Engine.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.internal.exec.Parallelism;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value that cannot be used is an error that says where it is and what would help. */
final class BadValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            group?select=sum(x)                        | 1;2;many              | row 3;column x;'many';missing
            group?select=median(x)&where=x is not null | ;2;many               | row 3;column x;'many';missing
            group?select=avg(x) filter (where id > 1)  | no;2;many             | row 3;column x;'many'
            group?select=sum(x)&sortInput=id desc      | 1;2;many;4            | row 3;column x;'many'
            group?select=sum(x)                        | 1;1,234               | row 2;column x;'1,234';decimalMark
            group?select=sum(x)                        | 1.5;2;2,5             | row 3;column x;'2,5';decimalMark
            group?select=sum(x)&sortInput=id           | 1.5;2;2,5             | row 3;column x;'2,5';decimalMark
            list?sortInput=x                           | 1.5;2;2,5             | row 3;column x;'2,5';decimalMark
            group?select=max(x)                        | 1;2;many              | row 3;column x;'many';missing;cast
            group?select=max(distinct x)               | 1;1;1;many            | row 4;column x;'many';missing;cast
            list?sortInput=x                           | 1;2;many              | row 3;column x;'many';missing;cast
            group?select=min(x)                        | 2024-01-01;03/04/2024 | row 2;column x;'03/04/2024';dateFormat
            group?select=bool_or(x)                    | true;perhaps          | row 2;column x;'perhaps'
            group?by=x&keys=a,b                        | a;c                   | row 2;column x;'c';others
            pivot?on=x&columns=a,b                     | a;c                   | row 2;column x;'c';others
            group?by=x&sorted=true                     | a;b;a                 | row 3;'a';sorted;runs
            distinct?by=x&sorted=true                  | 10;9;10               | row 3;'10';sorted;runs
            group?by=x&sorted=true                     | ;a;b;                 | row 4;sorted;runs
            group?by=x&sorted=true                     | 7;007;7               | row 3;sorted;runs
            group?by=x&orderBy=x                       | 1;many                | column x;'many';cast
            pivot?by=id&on=x                           | id                    | two columns;'id'
            pivot?on=x&maxPivotColumns=2               | a;b;c                 | maxPivotColumns
            group?by=x&maxGroups=2                     | a;b;c                 | maxGroups
            group?by=y                                 | a                     | 'y';id;x
            distinct?by=x&orderBy=y                    | a                     | 'y';id;x
            """)
    void isNamedHoweverTheRowsCome(String definition, String values, String words) {
        List<Map<String, Object>> rows = new ArrayList<>();
        StringBuilder csv = new StringBuilder("id,x\n");
        for (String value : values.split(";", -1)) {
            rows.add(row("id", rows.size() + 1, "x", value));
            csv.append(rows.size()).append(",\"").append(value).append("\"\n");
        }
        Parallelism chunks = new Parallelism(ForkJoinPool.commonPool(), 3, 4);
        List<Runnable> ways = List.of(
                () -> run(definition, rows),
                () -> run(definition + "&format=csv", csv.toString(), chunks),
                () -> Engine.runByRow(definition, rows, () -> true));
        assertThat(ways)
                .allSatisfy(way -> assertThatThrownBy(way::run)
                        .isInstanceOf(AggkitException.class)
                        .hasMessageContainingAll(words.split(";")));
    }
}
