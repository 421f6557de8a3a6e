package io.aggkit.internal.body;

import static io.aggkit.internal.body.Steps.csv;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.testing.ChildJvm;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers, dates and names as other countries and programs spell them. */
class SpellingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1234,5 | | 1234.5
            0,125 | | 0.125
            .097 | | 0.097
            +1.5e3 | | 1500
            \u22125 | | -5
            1 234,5 | | 1234.5
            1\u202f234\u202f567 | | 1234567
            1'234.50 | | 1234.50
            \u00a012\u00a0 | | 12
            1,234 | &decimalMark=. | 1234
            1,234 | &decimalMark=, | 1.234
            1.234.567,8 | &decimalMark=, | 1234567.8
            12,34,567.8 | &decimalMark=. | 1234567.8
            """)
    void numbers(String cell, String options, String sum) {
        assertThat(csv("group?select=sum(v) as v" + Objects.toString(options, ""), "k;v\na;" + cell))
                .isEqualTo("[{'v':" + sum + "}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1,234 |
            1.234 |
            $1.234 |
            1.5 | &decimalMark=,
            1,5 | &decimalMark=.
            """)
    void numbersThatReadTwoWaysNameTheOption(String cell, String options) {
        for (String step : List.of("group?select=sum(v)", "group?select=max(v)", "list?orderBy=v")) {
            assertThatThrownBy(() -> csv(step + Objects.toString(options, ""), "k;v\na;" + cell))
                    .hasMessageContainingAll(cell, "decimalMark");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2031-10-01;2031-9-30;2031/11/2",
                "1 Oct 2031;30 september 2031;Nov 2, 2031",
                "2031-10-01T00:30Z;2031-10-01T01:00+02:00;2031-09-30 23:00:00-05:00"
            })
    void datesSortByMeaning(String secondFirstThird) {
        String[] days = secondFirstThird.split(";");
        String text = "n;day\n2;" + days[0] + "\n1;" + days[1] + "\n3;" + days[2];
        assertThat(csv("group?sortInput=day&select=string_agg(n, '') as n", text))
                .isEqualTo("[{'n':'123'}]");
    }

    @Test
    void dayFirstDatesNeedTheirFormat() {
        String text = "day\n03.04.2031\n04.03.2031\n";
        assertThatThrownBy(() -> csv("group?select=min(day)", text))
                .hasMessageContainingAll("03.04.2031", "dateFormat");
        assertThat(csv("group?select=min(day) as d&dateFormat=dd.MM.yyyy", text))
                .isEqualTo("[{'d':'04.03.2031'}]");
    }

    @Test
    void headersAndKeysMatchWhateverTheirCaseSpacesAndAccents() {
        String text = " GRO\u0308SSE\u00a0,n\nK\u00f6ln\u00a0,1\n Ko\u0308ln,2\n\u00a0,\u00a0\nVoil\u00e0,4\n";
        assertThat(csv("group?by=gr\u00f6sse as k&select=sum(N) as n", text))
                .isEqualTo("[{'k':'K\u00f6ln','n':3},{'k':'Voil\u00e0','n':4}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Report;;\nFrom;2031;\n", "# made by a tool; v2; x\n# do not edit\n"})
    void notesAboveTheHeaderAreSkippedThoughTheStepNamesNoColumn(String notes) {
        assertThat(csv("list", notes + "k;v;w\na;1;2\nb;3;4\n"))
                .isEqualTo("[{'k':'a','v':'1','w':'2'},{'k':'b','v':'3','w':'4'}]");
    }

    @Test
    void noResultDependsOnTheMachine() {
        List<String> foreign = List.of(
                "-Duser.language=tr",
                "-Duser.country=TR",
                "-Duser.timezone=Pacific/Kiritimati",
                "-Dfile.encoding=ISO-8859-9");
        try (ChildJvm child = ChildJvm.start(foreign, SpellingsTest.class)) {
            assertThat(child.awaitExit()).as("%s", child.lines()).isZero();
            assertThat(child.lines()).containsExactly("true");
        }
    }

    public static void main(String[] arguments) {
        String text = "CITY;DAY;PRICE\n\u0130zmir;1 APRIL 2031;1,5\nIlion;2031-03-31T23:30:00Z;2\n";
        String step =
                "group?format=csv&outputFormat=csv&by=LOWER(city) = 'ilion' as i&select=MIN(month(day)) as m, avg(price) as p, first(city) as c";
        Object result = Steps.run(step, text.getBytes(StandardCharsets.UTF_8));
        System.out.println(result.equals("i,m,p,c\nfalse,4,1.5,\u0130zmir\ntrue,3,2.0,Ilion\n") ? true : result);
    }
}
