package io.aggkit.runner;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class TableTest {
    @Test
    void textGoesLeftAndPlainNumbersRight() throws IOException {
        assertThat(lines(List.of("north", new BigDecimal("1E+3")), Arrays.asList(null, 7), List.of("x", 1e7)))
                .containsExactly(
                        "c1           c2", "-----  --------", "north      1000", "              7", "x      10000000");
    }

    @Test
    void rowsMayHaveDifferentColumns() throws IOException {
        assertThat(lines(Map.of("a", "x"), Map.of("b", "y"), Map.of("a", "z")))
                .containsExactly("a  b", "-  -", "x", "   y", "z");
    }

    @Test
    void controlCharactersAreSpelledOut() throws IOException {
        assertThat(lines(Map.of("a\tb", "x\n\033[2J"))).contains("a\\tb", "x\\n\\u001b[2J");
    }

    @Test
    void nestedValuesStayInOneCell() throws IOException {
        assertThat(lines(Map.of("rows", List.of(Map.of("n", new BigDecimal("1E+2"))))))
                .contains("[{n: 100}]");
    }

    @Test
    void wideAndCombiningCharactersKeepTheColumns() throws IOException {
        String decomposed = "u" + (char) 0x308;
        assertThat(lines(List.of("東京", "a"), List.of(decomposed, "b")))
                .containsExactly("c1    c2", "----  --", "東京  a", decomposed + "     b");
    }

    @Test
    void singleValuesMakeOneColumnAndNoRowsMakeNothing() throws IOException {
        assertThat(lines("a")).containsExactly("value", "-----", "a");
        assertThat(lines()).isEmpty();
    }

    private static List<String> lines(Object... rows) throws IOException {
        var table = new Table();
        Arrays.stream(rows).forEach(table::add);
        var out = new StringWriter();
        table.writeTo(out);
        return out.toString().lines().toList();
    }
}
