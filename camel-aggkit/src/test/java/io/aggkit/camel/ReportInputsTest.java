package io.aggkit.camel;

import static io.aggkit.camel.Routes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Inputs whose shape differs from row to row, from file to file, or from step to step. */
final class ReportInputsTest {
    private static final String ORDERS = "<r><o id='1'><t>x</t><t>y</t></o><o id='2'><t>hello</t></o></r>";
    private static final List<Map<String, Object>> TAGGED =
            List.of(row("t", List.of("smart", "b")), row("t", List.of("art")));

    @TempDir
    Path folder;

    private static String json(String step, Object body) throws Exception {
        return Routes.json(Aggkit.parse(step).apply(body));
    }

    @Test
    void aSingleChildOfXmlIsAListOfOne() throws Exception {
        assertThat(json("map?format=xml&select=array_length(t) as n, t[1] as a, list_contains(t, 'hell') as c", ORDERS))
                .isEqualTo("[{'n':2,'a':'x','c':false},{'n':1,'a':'hello','c':false}]");
        assertThatThrownBy(() -> json("map?format=xml&select=len(t)", ORDERS)).hasMessageContaining("array_length");
    }

    @Test
    void aListIsNotItsText() throws Exception {
        assertThat(json("map?select=contains(t, 'art') as c", TAGGED)).isEqualTo("[{'c':false},{'c':true}]");
        assertThatThrownBy(() -> json("map?where='art' in (t)", TAGGED)).hasMessageContaining("list_contains");
    }

    @Test
    void headersThatDifferInLetterCaseAreOne() throws Exception {
        Files.writeString(folder.resolve("1.csv"), "id,Mail\n1,a\n");
        Files.writeString(folder.resolve("2.csv"), "id,mail\n2,b\n1,a\n");
        assertThat(json("distinct", folder)).isEqualTo("[{'id':'1','Mail':'a'},{'id':'2','Mail':'b'}]");
    }

    @Test
    void theAdviceForAFooterSaysThatItHoldsForAllFiles() throws Exception {
        Files.writeString(folder.resolve("1.csv"), "shop,amount\nA,1\nB,2\nTotal,3\n");
        assertThatThrownBy(() -> json("group?select=sum(amount)", folder))
                .hasMessageContaining("unless all have such a line");
    }

    @Test
    void aProofOutlivesARename() throws Exception {
        Object renamed = Aggkit.parse("map?format=csv&select=amount as a&where=shop = 'A'")
                .apply("shop;amount\nA;1.200\nB;80,50\nA;2.500\n");
        assertThat(json("group?select=sum(a) as s", renamed)).isEqualTo("[{'s':3700}]");
    }
}
