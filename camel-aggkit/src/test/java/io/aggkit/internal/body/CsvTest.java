package io.aggkit.internal.body;

import static io.aggkit.internal.body.Steps.TOTALS;
import static io.aggkit.internal.body.Steps.csv;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.internal.input.Body;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
    private static final String ROWS = "[{'city':'Bergen','amount':'1'},{'city':'Graz','amount':'2'}]";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "city,amount\nBergen,1\nGraz,2\n",
                "city,amount\r\nBergen,1\r\nGraz,2",
                "city,amount\rBergen,1\rGraz,2\r",
                "city,amount\r\r\nBergen,1\r\r\nGraz,2\r\r\n",
                "\ufeffcity;amount\nBergen;1\nGraz;2\n",
                "city\tamount\nBergen\t1\nGraz\t2\n",
                "city | amount\nBergen | 1\nGraz | 2\n",
                "\"city\", \"amount\"\n\"Bergen\" , \"1\"\n \"Graz\",2\n",
                "\n\ncity,amount\n,\nBergen,1\n  \n,,,\nGraz,2\n\n",
                "Sales\ncity,amount\nBergen,1\nGraz,2\n",
                "Sales,\n,\ncity,amount\nBergen,1\nGraz,2\n",
                "# Sales, 2031\n\ncity,amount\nBergen,1\nGraz,2\n",
                "Sales, by city\ncity;amount\nBergen;1\nGraz;2\n",
                "\"Sales\" by city\nmade on Monday\n\ncity,amount\nBergen,1\nGraz,2\n",
                "sep=;\ncity;amount\nBergen;1\nGraz;2\n",
                "amount\ncity,amount\nBergen,1\nGraz,2\n",
                "city,amount,,\nBergen,1,,\nGraz,2,,\n",
                "city,amount\nBergen,1,\nGraz,2,\n"
            })
    void savedFormsGiveTheRowsOfTheCleanFile(String text) {
        assertThat(csv("list", text)).isEqualTo(ROWS);
        assertThat(csv("group?select=sum(amount) as total", text)).isEqualTo("[{'total':3}]");
        assertThat(csv("group?select=count(*) as n", text)).isEqualTo("[{'n':2}]");
    }

    @Test
    void shortRowsEndInMissingValues() {
        assertThat(csv("list", "a,b,c\n1\n2,3\n"))
                .isEqualTo("[{'a':'1','b':null,'c':null},{'a':'2','b':'3','c':null}]");
    }

    @Test
    void quotedCellsKeepTheirSpacesAndQuotes() {
        assertThat(Steps.run("list?format=csv", "a,b\n\" x \",\"\"\"\"\"ü\"\n"))
                .isEqualTo(List.of(Map.of("a", " x ", "b", "\"\"ü")));
    }

    @Test
    void aLoneCarriageReturnInQuotesLosesNoCell() {
        assertThat(Steps.run("list?format=csv", "a,b\n1,\"x\ry\"\n2,z\n"))
                .isEqualTo(List.of(Map.of("a", "1", "b", "x\ry"), Map.of("a", "2", "b", "z")));
        assertThat(Steps.run("list?format=csv", "a,b\n2,z\n1,\"x\ry\"\n"))
                .isEqualTo(List.of(Map.of("a", "2", "b", "z"), Map.of("a", "1", "b", "x\ry")));
    }

    @Test
    void withoutAHeaderColumnsAreNumbered() {
        assertThat(csv("group?header=false&by=c1&select=sum(c2) as s", "x;1\nx;2\n"))
                .isEqualTo("[{'c1':'x','s':3}]");
    }

    @Test
    void aColumnWithoutANameIsNumbered() {
        assertThat(csv("list", ",a\n0,x\n")).isEqualTo("[{'c1':'0','a':'x'}]");
    }

    @Test
    void aDeclaredDelimiterNeedNotBeAscii() {
        assertThat(csv("list?delimiter=§", "city§amount\nBergen§1\nGraz§2\n")).isEqualTo(ROWS);
    }

    @Test
    void oneColumnMayHaveDecimalCommas() {
        assertThat(csv("group?select=sum(v) as v", "v\n1,5\n2\n")).isEqualTo("[{'v':3.5}]");
    }

    @Test
    void blankCellsCanBeKeptAndMarkersDropped() {
        assertThat(csv("list?blankIsMissing=false&missing=NA", "a,b,c\n,NA,x\n"))
                .isEqualTo("[{'a':'','b':null,'c':'x'}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Graz,2,5\n", "Graz,2,\nBern,3\n", "\"Graz,2\nBern,3\n", "\"Graz\"x,2\n", "Graz,\"2"})
    void aBrokenRecordIsNamedByItsLine(String broken) {
        String text = "city,amount\n" + "\"Ber\ngen\",1\n".repeat(500) + broken;
        for (int chunkBytes : new int[] {7, 100, 1 << 16}) {
            Pipeline pipeline = Steps.pipeline(TOTALS + "&format=csv", Steps.chunksOf(chunkBytes));
            assertThatThrownBy(() -> pipeline.process(Body.of(text)))
                    .isInstanceOf(AggkitException.class)
                    .hasMessageContaining("line 1002 ");
        }
    }

    @Test
    void aHeaderThatIsTooShortIsNotTakenForATitle() {
        assertThatThrownBy(() -> csv("list", "city,amount\nBergen,1,5\nGraz,2,5\n"))
                .hasMessageContaining("line 2 has 3 cells");
    }

    @Test
    void aBadValueIsNamedByRowAndLineWhicheverThreadMetIt() {
        String text = "Title\ncity,amount\n" + "Bergen,1\n\n".repeat(3000) + "Graz,lots\n" + "Graz,more\n".repeat(100);
        Pipeline pipeline = Steps.pipeline(TOTALS + "&format=csv", Steps.chunksOf(64));
        assertThatThrownBy(() -> pipeline.process(Body.of(text)))
                .hasMessageContaining("row 3001 (line 6003), column amount: 'lots'");
    }

    @Test
    void bothDecimalMarksInOneColumnAreRefusedAcrossChunks() {
        String text = "city;amount\nBergen;1.5\n" + "Bergen;1\n".repeat(2000) + "Graz;2,5\n";
        Pipeline pipeline = Steps.pipeline(TOTALS + "&format=csv", Steps.chunksOf(64));
        assertThatThrownBy(() -> pipeline.process(Body.of(text)))
                .hasMessageContainingAll("row 2002", "'2,5'", "decimalMark");
    }

    @Test
    void aNameThatStandsTwiceMattersOnlyIfItIsUsed() {
        String text = "city,note,note,amount\nBergen,a,b,1\n";
        assertThat(csv(TOTALS, text)).isEqualTo("[{'city':'Bergen','total':1}]");
        assertThatThrownBy(() -> csv("group?by=note", text)).hasMessageContaining("'note' stands twice");
        assertThat(csv("list", text)).isEqualTo("[{'city':'Bergen','note':'a','note_2':'b','amount':'1'}]");
        assertThat(csv("group?by=note_1, note_2&select=count(*) as n", text))
                .isEqualTo("[{'note_1':'a','note_2':'b','n':1}]");
    }

    @Test
    void anUnknownColumnListsTheHeaderUnderTheTitle() {
        assertThatThrownBy(() -> csv("group?by=cty", "Sales\ncity;amount\nBergen;1\n"))
                .hasMessageContainingAll("Did you mean 'city'?", "'city', 'amount'");
    }

    @Test
    void emptyTextHasNoRows() {
        assertThat(csv(TOTALS, "")).isEqualTo("[]");
        assertThat(csv(TOTALS, "\n \n")).isEqualTo("[]");
        assertThat(csv(TOTALS, "city,amount")).isEqualTo("[]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,\"", "a, \""})
    void aChunkMayEndAnywhereInTheParsersBuffer(String start) {
        String before = "k,v\n" + "a,b\n".repeat(511);
        for (int length = 8170; length < 8200; length++) {
            String cell = "x".repeat(length);
            List<?> rows =
                    (List<?>) Steps.run("list?format=csv&where=v <> 'b'", before + "a,b\n" + start + cell + "\"\n");
            assertThat(rows).isEqualTo(List.of(Map.of("k", "a", "v", cell)));
        }
    }
}
