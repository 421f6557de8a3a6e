package io.aggkit.rows;

import static io.aggkit.rows.Steps.TOTALS;
import static io.aggkit.rows.Steps.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.value.AggkitException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonInputTest {
    private static final String ROW = "{\"city\":\"Graz\",\"amount\":0.1,\"more\":{\"a\":[1]}}";

    @ParameterizedTest
    @ValueSource(strings = {"json", "jsonl"})
    void valuesMayFollowEachOtherAndSpanLines(String format) {
        String text = (ROW.replace(",", ",\r\n") + "\r\n\r\n").repeat(300);
        Pipeline pipeline = Steps.pipeline(TOTALS + "&outputFormat=json&format=" + format, Steps.chunksOf(50));
        assertThat(pipeline.process(Source.of(text))).isEqualTo("[{\"city\":\"Graz\",\"total\":30.0}]");
    }

    @Test
    void anExactNameWinsOverALooseOne() {
        String text = "{\"City\":\"a\",\"city\":\"b\"}\n{\"city\":\"b\",\"CITY\":\"a\"}\n{\" City \":\"b\"}\n{}";
        assertThat(json("group?format=jsonl&by=city&select=count(*) as n", text))
                .isEqualTo("[{'city':'b','n':3},{'city':null,'n':1}]");
    }

    @Test
    void nestedFieldsListsAndSingleValuesHaveColumns() {
        assertThat(json(
                        "group?format=json&by=to.city as c&select=count(*) as n",
                        "[{\"to\":{\"City\":\"a\"}},{\"to\":null}]"))
                .isEqualTo("[{'c':'a','n':1},{'c':null,'n':1}]");
        assertThat(json("group?format=json&select=sum(c2) as s", "[[1,2],[3,4]]"))
                .isEqualTo("[{'s':6}]");
        assertThat(json("group?format=json&select=sum(value) as s", "[1,2,null]"))
                .isEqualTo("[{'s':3}]");
    }

    @Test
    void anUnknownColumnListsAlsoTheFieldsThatWereSkipped() {
        assertThatThrownBy(() -> json("group?format=jsonl&by=cty&select=sum(amount)", ROW))
                .hasMessageContainingAll("Did you mean 'city'?", "'more'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"city\":\"Gr", "{\"city\":\"Graz\"\n" + ROW, "oops\n", "}", ROW + ROW, "{\"city\":1,}"})
    void brokenJsonIsNamedByItsLine(String broken) {
        for (int chunkBytes : new int[] {9, 1 << 16}) {
            Pipeline pipeline = Steps.pipeline(TOTALS + "&format=jsonl", Steps.chunksOf(chunkBytes));
            assertThatThrownBy(() -> pipeline.process(Source.of((ROW + "\n\n").repeat(100) + broken)))
                    .isInstanceOf(AggkitException.class)
                    .hasMessageContaining("line 201 ");
        }
    }

    @Test
    void anArrayThatIsCutShortOrFollowedByMoreIsRefused() {
        assertThatThrownBy(() -> json(TOTALS + "&format=json", "[\n" + ROW + ",\n" + ROW))
                .hasMessageContaining("line 3");
        assertThatThrownBy(() -> json(TOTALS + "&format=json", "[" + ROW + "]\n[]"))
                .hasMessageContaining("line 2");
    }

    @Test
    void oneObjectIsARowNotABody() {
        assertThatThrownBy(() -> json(TOTALS + "&format=json", ROW)).hasMessageContainingAll("single row", "strategy");
    }
}
