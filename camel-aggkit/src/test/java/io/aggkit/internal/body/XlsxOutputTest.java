package io.aggkit.internal.body;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class XlsxOutputTest {
    private static final String SHEET = "xl/worksheets/sheet1.xml";
    private static final String WRITE = "distinct?outputFormat=xlsx";

    private static Object readBack(Object workbook) {
        return Steps.run("distinct?format=xlsx", workbook);
    }

    private static Object again(String options, Object value) {
        return ((Map<?, ?>) ((List<?>) readBack(Steps.run(WRITE + options, List.of(Map.of("v", value))))).get(0))
                .get("v");
    }

    @Test
    void cellsAreTypedBelowABoldAndFrozenHeader() throws IOException {
        Object book = Steps.run(
                "group?by=k&select=sum(v) as total, max(d::date) as day, bool_or(v > 1) as any&format=csv&outputFormat=xlsx",
                "k,v,d\n=1+1,1.50,2024-03-01\n007,123456789012,2024-03-02\n");
        assertThat(Workbooks.part(book, SHEET))
                .contains("ySplit=\"1\" topLeftCell=\"A2\" activePane=\"bottomLeft\" state=\"frozen\"")
                .contains("<c r=\"A1\" s=\"1\" t=\"inlineStr\"><is><t>k</t>")
                .contains("<c r=\"A2\" t=\"inlineStr\"><is><t>=1+1</t>", "<c r=\"A3\" t=\"inlineStr\"><is><t>007</t>")
                .contains("<c r=\"B2\" t=\"n\"><v>1.50</v>", "t=\"n\"><v>45352.0</v>", "t=\"b\"><v>1</v>")
                .containsPattern("<c r=\"B3\" s=\"\\d\" t=\"n\"><v>123456789012</v>")
                .doesNotContain("<f>");
        assertThat(Workbooks.part(book, "xl/styles.xml"))
                .contains("<b/>", "formatCode=\"yyyy-mm-dd\"", "formatCode=\"0\"");
    }

    @Test
    void whatACellCannotHoldIsText() throws IOException {
        assertThat(again("", 999_999_999_999_999L)).isEqualTo(999_999_999_999_999L);
        assertThat(again("", 1_000_000_000_000_001L)).isEqualTo("1000000000000001");
        assertThat(again("", new BigDecimal("0.1234567890123456"))).isEqualTo("0.1234567890123456");
        assertThat(again("", new BigDecimal("2.50000000000000000000"))).isEqualTo(new BigDecimal("2.5"));
        assertThat(again("", new BigDecimal("1e400"))).isEqualTo("1" + "0".repeat(400));
        assertThat(again("", Double.NaN)).isEqualTo("NaN");
        assertThat(again("", LocalDate.of(1899, 12, 31))).isEqualTo("1899-12-31");
        assertThat(again("", List.of(1, "a"))).isEqualTo("[1,\"a\"]");
        assertThat(Workbooks.part(Steps.run(WRITE, List.of(Map.of("v", 1 / 3.0))), SHEET))
                .contains("t=\"n\"><v>0.3333333333333333</v>");
    }

    @Test
    void aMomentIsWrittenInTheZoneOfTheStep() {
        Instant moment = Instant.parse("2031-03-04T23:30:00Z");
        assertThat(again("", moment)).isEqualTo(LocalDateTime.of(2031, 3, 4, 23, 30));
        assertThat(again("&timeZone=Europe/Berlin", moment)).isEqualTo(LocalDateTime.of(2031, 3, 5, 0, 30));
    }

    private static Object anyValue(Random random) {
        List<String> scraps = List.of(
                "a", " ", "\n", "\r", "\u0001", "_x0041_", "_x0041", "_", "<&\"", "\ud83d\ude00", "\uffff", "=", "0");
        LocalDate day = LocalDate.of(1900, 1, 1).plusDays(random.nextInt(2_900_000));
        LocalTime clock = LocalTime.ofNanoOfDay(random.nextInt(86_400_000) * 1_000_000L);
        return switch (random.nextInt(8)) {
            case 0 -> random.nextLong() % 1_000_000_000_000_000L;
            case 1 -> BigDecimal.valueOf(random.nextInt() * 10L + 1, 1 + random.nextInt(12));
            case 2 -> day;
            case 3 -> day.atTime(clock);
            case 4 -> clock;
            case 5 -> random.nextBoolean();
            case 6 -> null;
            default ->
                String.join(
                                "x",
                                random.ints(2, 0, scraps.size())
                                        .mapToObj(scraps::get)
                                        .toList())
                        + scraps.get(random.nextInt(scraps.size()));
        };
    }

    @Test
    void anyRowsAreReadBackAsTheyWereWrittenWholeOrStreamed() {
        Random random = new Random(3);
        List<Map<String, Object>> rows = new ArrayList<>();
        for (long id = 0; id < 1200; id++) {
            Map<String, Object> row = new LinkedHashMap<>(Map.of("id", id));
            row.put("any", anyValue(random));
            row.put("day", id % 97 == 0 ? null : LocalDate.ofEpochDay(id));
            rows.add(row);
        }
        for (String type : List.of("List", "StreamList")) {
            Object book = Steps.run(WRITE + "&by=id&outputType=" + type, rows);
            assertThat(Steps.run("distinct?by=id&format=xlsx", book)).isEqualTo(rows);
        }
    }

    @Test
    void aStreamedWorkbookReadsItsInputAsItIsAsked() throws IOException {
        AtomicInteger taken = new AtomicInteger();
        Stream<Map<String, Integer>> endless = Stream.generate(() -> Map.of("id", taken.incrementAndGet()));
        try (InputStream book = (InputStream) Steps.run(WRITE + "&by=id&sorted=true&outputType=StreamList", endless)) {
            assertThat(book.readNBytes(20_000)).hasSize(20_000).startsWith('P', 'K');
        }
        assertThat(taken.get()).isLessThan(50_000);
    }

    @Test
    void theHeaderHasAllColumnsAlsoWithoutRowsUnlessItIsTurnedOff() throws IOException {
        assertThat(readBack(Steps.run(WRITE, List.of(Map.of("a", 1), Map.of("b", 2)))))
                .hasToString("[{a=1, b=null}, {a=null, b=2}]");
        Object empty = Steps.run(WRITE + "&format=csv", "k,v\n");
        assertThat(Steps.run("distinct?format=xlsx&outputFormat=csv", empty)).isEqualTo("k,v\n");
        assertThat(readBack(Steps.run(WRITE, List.of()))).isEqualTo(List.of());
        assertThat(Workbooks.part(Steps.run(WRITE + "&outputHeader=false", List.of(Map.of("a", 1))), SHEET))
                .contains("<c r=\"A1\" t=\"n\"><v>1</v>")
                .doesNotContain("frozen");
    }

    @Test
    void whatASheetCannotHoldIsRefused() {
        List<Integer> tooMany = IntStream.range(0, 1_048_576).boxed().toList();
        assertThatThrownBy(() -> Steps.run(WRITE, tooMany))
                .isInstanceOf(AggkitException.class)
                .hasMessageContainingAll("more rows than the 1048576", "outputFormat=csv");
        assertThatThrownBy(() -> Steps.run(WRITE, List.of(Collections.nCopies(16_385, 1))))
                .hasMessageContaining("16385 columns");
        assertThat(again("", "x".repeat(32_767))).isEqualTo("x".repeat(32_767));
        assertThatThrownBy(() -> again("", "x".repeat(32_768)))
                .hasMessageContainingAll("row 2", "column 'v'", "32768 characters");
    }
}
