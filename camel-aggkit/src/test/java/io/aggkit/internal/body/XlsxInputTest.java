package io.aggkit.internal.body;

import static io.aggkit.internal.body.Workbooks.number;
import static io.aggkit.internal.body.Workbooks.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.internal.body.Workbooks.Stored;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class XlsxInputTest {
    private static final String SUM = "group?select=sum(v) as v&format=xlsx";
    private static final Object[][] THREE = {row("k", "v"), row("a", 1), row("b", 2)};

    private static List<Object> valuesOf(Workbooks book, Object... cells) {
        Object[][] rows = Stream.concat(Stream.of("v"), Stream.of(cells))
                .map(cell -> row(cell.equals("v") ? "k" : "key", cell))
                .toArray(Object[][]::new);
        List<?> result = (List<?>) Steps.run(
                "group?select=rows() as all&format=xlsx", book.sheet("S", rows).bytes());
        return ((List<?>) ((Map<?, ?>) result.get(0)).get("all"))
                .stream().<Object>map(one -> ((Map<?, ?>) one).get("v")).toList();
    }

    private static void assertRefused(String step, Object body, String... words) {
        assertThatThrownBy(() -> Steps.run(step, body))
                .isInstanceOf(AggkitException.class)
                .hasMessageContainingAll(words);
    }

    @Test
    void numbersAreAsStoredToFifteenDigitsWhateverTheirFormat() {
        Workbooks book = new Workbooks();
        assertThat(valuesOf(
                        book,
                        number("0.30000000000000004"),
                        number("1.1000000000000001"),
                        number("1.2345678901234567E+17"),
                        number("1E-20"),
                        number("-0.0"),
                        book.number("1234.5678", "0"),
                        book.number("0.125", 9),
                        book.number("7", "000"),
                        book.number("12.5", "#,##0.00 \"days\";[Red]-0.00"),
                        book.number("3", "0.0 kWh"),
                        book.number("4", "General\\ \\m"),
                        book.number("1.25", 46)))
                .containsExactly(
                        new BigDecimal("0.3"),
                        new BigDecimal("1.1"),
                        123_456_789_012_346_000L,
                        new BigDecimal("1E-20"),
                        0L,
                        new BigDecimal("1234.5678"),
                        new BigDecimal("0.125"),
                        7L,
                        new BigDecimal("12.5"),
                        3L,
                        4L,
                        new BigDecimal("1.25"));
        assertRefused(SUM, Workbooks.of(row("v"), row(number("1E+999999999"))), "maxDigits");
    }

    @Test
    void datesAndTimesAreKnownByTheirFormat() {
        Workbooks book = new Workbooks();
        assertThat(valuesOf(
                        book,
                        book.number("45352", 14),
                        book.number("45352", 31),
                        book.number("45352", "[$-407]d. mmmm yyyy;@"),
                        book.number("59", "DD/MM/YYYY"),
                        book.number("61", "mmm"),
                        book.number("45352.75", 14),
                        book.number("45352", 22),
                        book.number("45352.999999999", "yyyy-mm-dd hh:mm"),
                        book.number("0.39583333333333331", 20),
                        book.number("0.000017361111111", "mm:ss.00"),
                        book.number("-1", 14),
                        book.number("3000000", 14)))
                .containsExactly(
                        LocalDate.of(2024, 3, 1),
                        LocalDate.of(2024, 3, 1),
                        LocalDate.of(2024, 3, 1),
                        LocalDate.of(1900, 2, 28),
                        LocalDate.of(1900, 3, 1),
                        LocalDateTime.of(2024, 3, 1, 18, 0),
                        LocalDateTime.of(2024, 3, 1, 0, 0),
                        LocalDateTime.of(2024, 3, 2, 0, 0),
                        LocalTime.of(9, 30),
                        LocalTime.of(0, 0, 1, 500_000_000),
                        -1L,
                        3_000_000L);
        Workbooks mac = new Workbooks().with("<workbookPr date1904='1'/>");
        assertThat(valuesOf(mac, mac.number("43890", 14), mac.number("0", 14)))
                .containsExactly(LocalDate.of(2024, 3, 1), LocalDate.of(1904, 1, 1));
    }

    @Test
    void textsTruthsAndFormulasAreWhatIsStored() {
        Workbooks book = new Workbooks();
        assertThat(valuesOf(
                        book,
                        "007",
                        " a_x000D_b_x005F_x0041_",
                        new Stored("t='inlineStr'", "<is><r><t>in</t></r><r><t>line</t></r></is>"),
                        true,
                        new Stored("", "<f>1+1</f><v>2</v>"),
                        new Stored("", "<f>1-1</f><v>0</v>"),
                        new Stored(book.number("0", 14).attributes(), "<f>TODAY()</f><v>45352</v>"),
                        new Stored("t='str'", "<f>A1</f><v>12</v>"),
                        new Stored("t='str'", "<f>A1</f><v></v>"),
                        new Stored("t='b'", "<f>A1=1</f><v>0</v>"),
                        "  "))
                .containsExactly(
                        "007",
                        " a\rb_x0041_",
                        "inline",
                        true,
                        2L,
                        0L,
                        LocalDate.of(2024, 3, 1),
                        "12",
                        null,
                        false,
                        null);
    }

    @Test
    void anErrorCellIsNoNumberUnlessItIsNamedAsMissing() {
        byte[] book = Workbooks.of(
                row("k", "v"), row(), row("a", new Stored("t='e'", "<f>1/0</f><v>#DIV/0!</v>")), row("b", 2));
        assertRefused(SUM, book, "line 3", "'#DIV/0!' is not a number");
        assertThat(Steps.json(SUM + "&missing=#DIV/0!", book)).isEqualTo("[{'v':2}]");
    }

    @Test
    void aFormulaThatWasNeverCalculatedIsAnErrorIfItIsUsed() {
        for (String stored : List.of("", "<v/>", "<v>0</v>")) {
            byte[] book = new Workbooks()
                    .with(stored.isEmpty() ? "" : "<calcPr fullCalcOnLoad='1'/>")
                    .sheet("S", row("k", "v"), row("a", new Stored("", "<f>1+1</f>" + stored)), row("b", 2))
                    .bytes();
            assertRefused(SUM, book, "B2", "never calculated");
            assertThat(Steps.json(SUM + "&where=k='b'", book)).isEqualTo("[{'v':2}]");
            assertThat(Steps.json("group?select=count(k) as n&format=xlsx", book))
                    .isEqualTo("[{'n':2}]");
        }
    }

    @Test
    void aSheetIsNamedOrNumberedUnlessOnlyOneHasData() {
        byte[] several = new Workbooks()
                .sheet("March", THREE)
                .sheet("Notes")
                .sheet("April", row("v"), row(10))
                .sheet("1", "hidden", row("v"), row(20))
                .bytes();
        assertRefused(SUM, several, "several sheets", "'March' (1), 'April' (3), '1' (4, hidden)");
        assertThat(Steps.json(SUM + "&sheet=april", several)).isEqualTo("[{'v':10}]");
        assertThat(Steps.json(SUM + "&sheet=3", several)).isEqualTo("[{'v':10}]");
        assertThat(Steps.json(SUM + "&sheet=1", several)).isEqualTo("[{'v':20}]");
        assertThat(Steps.json("distinct?format=xlsx&sheet=Notes", several)).isEqualTo("[]");
        assertRefused(SUM + "&sheet=Marhc", several, "Did you mean 'March'?", "'Notes' (2)");
        assertRefused(SUM + "&sheet=5", several, "no sheet '5'");
        assertRefused(SUM + "&sheet=0", several, "no sheet '0'");
        byte[] one = new Workbooks()
                .sheet("Lists", "hidden", row("v"), row(20))
                .sheet("Blank", row(" "))
                .sheet("March", THREE)
                .bytes();
        assertThat(Steps.json(SUM, one)).isEqualTo("[{'v':3}]");
        assertRefused("distinct?format=csv&sheet=1", "v\n1", "Option sheet is for xlsx");
        assertRefused(SUM + "&path=a", one, "Option path is for JSON and XML");
    }

    private static String outcome(Supplier<Object> reading) {
        try {
            return reading.get().toString();
        } catch (AggkitException e) {
            return e.getMessage();
        }
    }

    private static Object[][] dressedTable(Random random) {
        List<Object[]> rows = new ArrayList<>();
        if (random.nextBoolean()) {
            rows.add(row("Sales in March"));
            rows.addAll(random.nextBoolean() ? List.<Object[]>of(row()) : List.of());
        }
        Object[] header = row("k", "v", random.nextBoolean() ? "note" : random.nextBoolean() ? "k" : null);
        rows.add(header);
        int sum = 0;
        for (int left = random.nextInt(5) == 0 ? 505 + random.nextInt(20) : 1 + random.nextInt(8); left > 0; left--) {
            int value = 1 + random.nextInt(99);
            sum += value;
            rows.add(row("shop " + random.nextInt(3), value, random.nextBoolean() ? "x" : null));
            switch (random.nextInt(left > 20 ? 2000 : 30)) {
                case 0 -> rows.add(row());
                case 1 -> rows.add(header);
                case 2 -> rows.add(row("Subtotal", sum));
                case 3 -> rows.addAll(List.of(row("Total", sum), header));
                default -> {}
            }
        }
        if (random.nextInt(3) == 0) {
            rows.add(row("Total", sum));
        }
        if (random.nextInt(4) == 0) {
            rows.addAll(List.of(row(), row("Printed by the till")));
        }
        return rows.toArray(Object[][]::new);
    }

    private static String exported(Object[][] rows) {
        int width = Stream.of(rows).anyMatch(row -> row.length == 3 && row[2] != null) ? 3 : 2;
        return Stream.of(rows)
                .map(row -> IntStream.range(0, width)
                        .mapToObj(place -> place < row.length && row[place] != null ? row[place].toString() : "")
                        .collect(Collectors.joining(",", "", "\n")))
                .collect(Collectors.joining());
    }

    @Test
    void aSheetGivesTheResultOrTheErrorOfItsCsvExport() {
        Random random = new Random(1);
        List<String> steps = List.of("distinct?", "group?select=sum(v), count(*)&", "group?by=k&where=k <> 'Total'&");
        List<String> options =
                List.of("", "", "footerLines=0&", "footerLines=1&", "footerLines=2&", "headerLine=3&", "header=false&");
        int results = 0;
        for (int round = 0; round < 150; round++) {
            Object[][] rows = dressedTable(random);
            String step = steps.get(random.nextInt(steps.size())) + options.get(random.nextInt(options.size()));
            String ofSheet = outcome(() -> Steps.run(step + "format=xlsx", Workbooks.of(rows)));
            assertThat(ofSheet)
                    .as("%s%n%s", step, exported(rows))
                    .isEqualTo(outcome(() -> Steps.run(step + "format=csv", exported(rows))));
            results += ofSheet.startsWith("[") ? 1 : 0;
        }
        assertThat(results).isBetween(40, 110);
    }

    @Test
    void aLateCellBeyondTheHeaderIsKept() {
        Object[][] rows = IntStream.rangeClosed(0, 200)
                .mapToObj(n -> n == 0 ? row("k", "v") : n < 200 ? row("a", n) : row("b", n, null, "late"))
                .toArray(Object[][]::new);
        assertThat(Steps.json("distinct?by=k&format=xlsx", Workbooks.of(rows)))
                .isEqualTo("[{'k':'a','v':1},{'k':'b','v':200,'c4':'late'}]");
        assertRefused("group?by=c9&header=false&format=xlsx", Workbooks.of(rows), "no column 'c9'");
    }

    @Test
    void rowsNeedNoNumbersAndAWorkbookNoStyles() {
        Map<String, String> parts =
                new Workbooks().sheet("S", row("k", "v"), row("a", "x")).parts();
        parts.remove("xl/styles.xml");
        parts.computeIfPresent("[Content_Types].xml", (name, xml) -> xml.replaceAll("<[^<]*styles[^>]*>", ""));
        parts.computeIfPresent("xl/worksheets/sheet1.xml", (name, xml) -> xml.replaceAll(" r='\\w+'", ""));
        assertRefused(SUM, Workbooks.zip(parts), "row 1 (line 2)", "'x' is not a number");
    }

    private static String sumOfFile(String name, String contentType, Object body) {
        return Steps.pipeline("group?select=sum(v) as v", Parallelism.of(1))
                .process(new Body(body, Envelope.NONE, name, contentType, null))
                .toString();
    }

    @Test
    void theNameOrTheContentTypeTellsAWorkbookAlsoIfItIsPacked() throws IOException {
        byte[] book = Workbooks.of(THREE);
        ByteArrayOutputStream gzip = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(gzip)) {
            out.write(book);
        }
        assertThat(List.of(
                        sumOfFile("A.XLSX", null, book),
                        sumOfFile("a.xlsm", "application/octet-stream", book),
                        sumOfFile(null, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", book),
                        sumOfFile("a.xlsx.gz", null, gzip.toByteArray()),
                        sumOfFile("export.zip", null, Workbooks.zip(Map.of("a.xlsx", book))),
                        sumOfFile("a.xlsx.zip", null, Workbooks.zip(Map.of("a.xlsx", book))),
                        sumOfFile("converted.xlsx", "text/csv", "v\n3")))
                .containsOnly("[{v=3}]");
        assertRefused("distinct?format=csv", book, "format=xlsx");
    }

    @Test
    void whatIsNoWorkbookIsToldWhatItIs() {
        assertRefused(SUM, Arrays.copyOf(HexFormat.of().parseHex("d0cf11e0a1b11ae1"), 512), ".xls", "encrypted");
        assertRefused(SUM, "k,v\na,1\n".getBytes(ISO_8859_1), "no xlsx workbook");
        assertRefused(SUM, new byte[0], "no xlsx workbook");
        assertRefused(SUM, Workbooks.zip(Map.of("xl/workbook.bin", "")), ".xlsb");
        assertRefused(SUM, new String(Workbooks.of(THREE), ISO_8859_1), "the body is text");
        assertRefused(
                SUM,
                new Workbooks()
                        .with("<x xmlns='http://purl.oclc.org/ooxml/spreadsheetml/main'/>")
                        .bytes(),
                "Strict");
        assertThatThrownBy(
                        () -> Steps.pipeline(SUM, Parallelism.of(1)).read(Body.of(Workbooks.of(THREE)), 0, batch -> {}))
                .hasMessageContaining("batch=true");
    }

    @Test
    void aDamagedWorkbookNeverGivesAnotherResult() {
        Random random = new Random(2);
        byte[] book = Workbooks.of(THREE);
        for (int round = 0; round < 200; round++) {
            byte[] damaged =
                    Arrays.copyOf(book, random.nextInt(4) == 0 ? 1 + random.nextInt(book.length) : book.length);
            damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(8));
            assertThat(outcome(() -> Steps.run(SUM, damaged))).matches("\\[\\{v=3}]|(?s)The .*workbook.*|The sheet .*");
        }
        Map<String, String> parts = new Workbooks().sheet("S", THREE).parts();
        parts.computeIfPresent("xl/worksheets/sheet1.xml", (name, xml) -> xml.substring(0, xml.indexOf("<row r='3'")));
        assertRefused(SUM, Workbooks.zip(parts), "The sheet 'S', after row 2, is cut short");
        parts.remove("xl/sharedStrings.xml");
        assertRefused(SUM, Workbooks.zip(parts), "its texts are missing");
    }

    @Test
    void aWorkbookThatUnpacksToTooMuchIsRefused() {
        Map<String, String> parts = new Workbooks().sheet("S", THREE).parts();
        parts.put("xl/padding.xml", " ".repeat(100_000));
        byte[] book = Workbooks.zip(parts);
        assertThat(Steps.json(SUM, book)).isEqualTo("[{'v':3}]");
        assertRefused(SUM + "&maxWorkbookSize=100000", book, "maxWorkbookSize=100000");

        // The size of the last part, as the zip's directory states it.
        int size = new String(book, ISO_8859_1).lastIndexOf("PK\1\2") + 24;
        ByteBuffer.wrap(book).order(ByteOrder.LITTLE_ENDIAN).putInt(size, 100_000_000);
        assertRefused(SUM, book, "maxWorkbookSize=67108864");
        ByteBuffer.wrap(book).order(ByteOrder.LITTLE_ENDIAN).putInt(size, 10);
        assertRefused(SUM, book, "the size or the checksum of xl/padding.xml");
    }

    @Test
    void theLimitsOfCellsAndColumnsHold() {
        assertRefused("distinct?format=xlsx&maxColumns=1", Workbooks.of(THREE), "line 1", "maxColumns=1");
        byte[] wordy = Workbooks.of(row("k"), row("x".repeat(300_000)));
        assertRefused("distinct?format=xlsx&maxCellSize=50", wordy, "line 2", "maxCellSize=50");
        assertRefused("distinct?format=xlsx&maxRecordSize=100000", wordy, "maxRecordSize=100000");
    }
}
