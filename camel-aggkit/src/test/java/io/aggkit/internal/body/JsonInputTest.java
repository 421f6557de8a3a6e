package io.aggkit.internal.body;

import static io.aggkit.internal.body.Steps.TOTALS;
import static io.aggkit.internal.body.Steps.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.internal.input.Body;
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
        assertThat(pipeline.process(Body.of(text))).isEqualTo("[{\"city\":\"Graz\",\"total\":30.0}]");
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
            assertThatThrownBy(() -> pipeline.process(Body.of((ROW + "\n\n").repeat(100) + broken)))
                    .isInstanceOf(AggkitException.class)
                    .hasMessageContaining("line 201 ");
        }
    }

    @Test
    void anArrayThatIsCutShortOrFollowedByMoreIsRefused() {
        assertThatThrownBy(() -> json(TOTALS + "&format=json", "[\n" + ROW + ",\n" + ROW))
                .hasMessageContaining("line 3");
        assertThatThrownBy(() -> json(TOTALS + "&format=json", "[" + ROW + "]\n{}"))
                .hasMessageContaining("line 2");
    }

    @Test
    void oneObjectIsARowOnlyIfItIsFlat() {
        assertThat(json("list?format=json", "{\"a\": 1}")).isEqualTo("[{'a':1}]");
        assertThatThrownBy(() -> json(TOTALS + "&format=json", ROW))
                .hasMessageContainingAll("path", "'more.a'", "format=jsonl");
        assertThat(json("group?select=count(*) as n&format=jsonl", ROW)).isEqualTo("[{'n':1}]");
    }

    @Test
    void aPathNamesTheArraysOfRowsHoweverLongTheTextIs() {
        String page = "{\"tags\": [1], \"Data\": {\"items\": [" + "{\"v\": 1},".repeat(9999)
                + "{\"v\": 1}]}, \"next\": null}\n";
        String sum = "group?select=sum(v) as v&maxRecordSize=100&format=json";
        assertThat(json(sum + "&path=data.items", page + page)).isEqualTo("[{'v':20000}]");
        assertThat(json(sum + "l&path=data.items", page + page)).isEqualTo("[{'v':20000}]");
        assertThatThrownBy(() -> json(sum, page)).hasMessageContainingAll("path", "'tags', 'Data.items'");
        assertThatThrownBy(() -> json(sum + "&path=items", page)).hasMessageContaining("Did you mean 'Data.items'?");
        assertThatThrownBy(() -> json(sum + "&path=data.items", page + "{\"error\": 1}"))
                .hasMessageContaining("no array at path");
    }

    @Test
    void arraysMayFollowEachOtherButAreNoRowsOfJsonLines() {
        String pages = "[{\"v\": 1}]\n[]\n[{\"v\": 2}, {\"v\": NaN}]";
        assertThat(json("group?select=sum(v) as v&missing=NaN&format=json", pages))
                .isEqualTo("[{'v':3}]");
        assertThatThrownBy(() -> json("group?select=sum(v)&format=json", pages))
                .hasMessageContainingAll("'NaN'", "missing");
        assertThatThrownBy(() -> json("list?format=jsonl", pages)).hasMessageContainingAll("line 1", "format=json");
        assertThat(json("list?format=jsonl", "[1, {}]")).isEqualTo("[[1,{}]]");
    }

    @Test
    void aSuggestionIsCloseAndMayBeNested() {
        String row = "{\"customer\": {\"address\": {\"city\": 1}}, \"cost\": 2}";
        assertThatThrownBy(() -> json("group?by=city&select=count(*)&format=jsonl", row))
                .hasMessageContaining("Did you mean 'customer.address.city'?");
        assertThatThrownBy(() -> json("group?by=code&select=count(*)&format=jsonl", row))
                .hasMessageNotContaining("Did you mean");
    }
}
