package io.aggkit.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.internal.option.CommaList;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The text form, and the faults that are found before any row is read. */
final class DefinitionTest {
    @Test
    void valuesAreTakenAsTyped() {
        Definition definition = Definition.parse("group?by=n%10&where=a + b >= 2 and c = '?'&having=RAW(x = 'R&D')");
        assertThat(definition.options())
                .isEqualTo(
                        Map.of(Option.BY, "n%10", Option.WHERE, "a + b >= 2 and c = '?'", Option.HAVING, "x = 'R&D'"));
    }

    @Test
    void equalDefinitionsHaveOneText() {
        assertThat(Definition.parse("distinct?fill=TRUE&by= id &limit=05"))
                .hasToString("distinct?by=id&fill=true&limit=5");
        assertThat(Definition.parse("list?")).hasToString("list");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "R&D", "f(a)&b", "(a&b)", "RAW(a)", "a=b", "{a}&b", "a\nb&c"})
    void theTextFormReadsBack(String value) {
        Definition definition =
                Definition.of(Operation.GROUP).with(Option.KEYS, value).with(Option.LIMIT, "1");
        assertThat(Definition.parse(definition.toString())).isEqualTo(definition);
    }

    @Test
    void listEntriesCanBeQuoted() {
        List<String> entries = List.of("Q1", "a, b", "it's", " c ");
        assertThat(Definition.parse("group?keys=Q1 , \"a, b\",'it''s',' c '").list(Option.KEYS))
                .isEqualTo(entries);
        assertThat(CommaList.split(Option.KEYS, CommaList.join(entries))).isEqualTo(entries);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gruop?by=a                                   | 'gruop';'group'
            group?selct=count(*)                         | 'selct';'select'
            group?by=a&by=b                              | by;twice
            group?where=a = 'R&D'                        | RAW(
            group?keep=last                              | keep;distinct
            distinct?keep=lats                           | keep;'lats';last
            distinct?fill=yes                            | fill;true or false
            list?size=0                                  | size;'0'
            list?limit=99999999999                       | limit;99999999999
            group?select=count(*), sumn(a)               | select;11;'sum'
            group?where=lowr(a) = 'x'                    | where;1;'lower'
            group?where=a > > 1                          | where;position
            group?where=sum(a) > 1                       | where;sum;having
            group?where=ntile(2) = 1                     | where;ntile
            group?by=region&select=regoin                | select;regoin;'region'
            group?select=sum(max(a))                     | select;max
            group?select=sum(a, b)                       | select;sum;not 2
            group?select=quantile_cont(a, 2)             | select;0 to 1
            group?select=max(a, 0)                       | select;from 1
            group?select=string_agg(a, b)                | select;fixed text
            group?select=sum(a) as total&orderBy=totl    | orderBy;'totl';'total'
            group?select=sum(a) as total&having=totl > 1 | having;'totl';'total'
            group?by=a&select=sum(b) as a                | two columns;'a'
            group?by=a&orderBy=2                         | orderBy;Name the column
            distinct?by='id'                             | by;'id';double quotes
            pivot?by=a&on=2024                           | on;2024;double quotes
            runs?size=2&partitionBy=1                    | partitionBy;fixed value
            group?by=a,b&keys=x                          | keys;one column
            group?by=a&keys=x,x                          | keys;twice
            group?by=a&keys=x,,y                         | keys;empty
            group?by=a&keys=x&others=x                   | others;'x'
            group?by=a&others=rest                       | others;keys
            group?by=a&keys=x&sorted=true                | sorted;keys
            group?sorted=true                            | sorted;by
            group?partitionBy=a                          | partitionBy;'by'
            pivot?by=a&columns=x                         | columns;on
            pivot?by=a&on=b&columns=a                    | two columns;'a'
            unpivot?by=name                              | nameColumn
            runs?select=count(*)                         | startWhen;size
            """, quoteCharacter = '`')
    void aFaultNamesTheOptionAndTheWayOut(String definition, String words) {
        assertThatThrownBy(() -> Plan.of(Definition.parse(definition)))
                .isInstanceOf(AggkitException.class)
                .hasMessageContainingAll(words.split(";"));
    }
}
