package io.aggkit.internal.body;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Exploring;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.object.Json;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

final class ManyFilesTest {
    private static final String SUM = "group?select=sum(amount) as total";
    private static final String NAMES = "group?select=list(filename()) as files";

    @TempDir
    Path folder;

    private record Sale(int id, String shop, LocalDate day, BigDecimal amount) {}

    static LongStream seeds() {
        return Exploring.seeds(40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aTableCutIntoDressedFilesGivesTheResultOfTheOneTable(long seed) throws IOException {
        Random dice = new Random(seed);
        List<Sale> sales = new ArrayList<>();
        List<Path> files = new ArrayList<>();
        for (int number = 1, count = 1 + dice.nextInt(12); number <= count; number++) {
            int first = sales.size();
            for (int row = 0, rows = dice.nextInt(30); row < rows; row++) {
                // The first row proves how the file's other dates read.
                LocalDate day = LocalDate.of(2031, 1 + dice.nextInt(12), row == 0 ? 25 : 1 + dice.nextInt(28));
                String shop = List.of("Hill", "Süd", "Quay").get(dice.nextInt(3));
                sales.add(new Sale(sales.size(), shop, day, BigDecimal.valueOf(dice.nextInt(9999), 2)));
            }
            files.add(dress("day-" + number, sales.subList(first, sales.size()), dice));
        }
        Collections.shuffle(files, dice);
        for (String step : List.of(
                "group?by=shop&select=sum(amount) as total, list(id::int) as ids, max(day::date) as latest",
                "runs?by=month(day) as month&select=count(*) as n, max(row_number()) as place",
                "group?by=shop&sortInput=amount, id&select=sum(amount - lag(amount)) as rise, first(id::int) as id")) {
            assertThat(Steps.json(step, seed % 2 == 0 ? files : folder))
                    .as(step)
                    .isEqualTo(Steps.json(step, sales));
        }
    }

    private Path dress(String name, List<Sale> sales, Random dice) throws IOException {
        String format = List.of("csv", "csv", "tsv", "jsonl").get(dice.nextInt(4));
        String delimiter = format.equals("tsv") ? "\t" : dice.nextBoolean() ? ";" : "|";
        char mark = dice.nextBoolean() ? ',' : '.';
        DateTimeFormatter dates = DateTimeFormatter.ofPattern(
                List.of("dd/MM/yyyy", "MM/dd/yyyy", "yyyy-MM-dd").get(dice.nextInt(3)), Locale.ROOT);
        List<String> columns = new ArrayList<>(List.of("id", "shop", "day", "amount"));
        Collections.shuffle(columns, dice);
        StringBuilder text = new StringBuilder(format.equals("jsonl") ? "" : String.join(delimiter, columns) + "\n");
        for (Sale sale : sales) {
            Map<String, String> row = Map.of(
                    "id", String.valueOf(sale.id),
                    "shop", sale.shop,
                    "day", dates.format(sale.day),
                    "amount", sale.amount.toString().replace('.', mark));
            text.append(
                    format.equals("jsonl")
                            ? Json.write(row)
                            : String.join(
                                    delimiter, columns.stream().map(row::get).toList()));
            text.append('\n');
        }
        boolean packed = dice.nextInt(3) == 0;
        Path file = folder.resolve(name + "." + format + (packed ? ".gz" : ""));
        try (OutputStream out =
                packed ? new GZIPOutputStream(Files.newOutputStream(file)) : Files.newOutputStream(file)) {
            out.write(text.toString().getBytes(dice.nextBoolean() ? StandardCharsets.UTF_8 : StandardCharsets.UTF_16));
        }
        return file;
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void numbersInNamesOrderByValue() {
        List<String> names = List.of(
                "a/z.csv",
                "a-1/a.csv",
                "day-02.csv",
                "day-2.csv",
                "day-2a.csv",
                "day-10.csv",
                "day-99999999999999999999.csv",
                "day-x.csv");
        for (int one = 0; one < names.size(); one++) {
            for (int other = 0; other < names.size(); other++) {
                assertThat(Integer.signum(NameOrder.compare(names.get(one), names.get(other))))
                        .as("%s and %s", names.get(one), names.get(other))
                        .isEqualTo(Integer.compare(one, other));
            }
        }
    }

    @Test
    void aFolderIsItsOwnFilesWithData() throws IOException {
        for (String name :
                List.of("b.csv", "a.csv", ".a.csv", "a.csv.camelLock", "~$a.csv", ".camel/c.csv", "old/c.csv")) {
            write(name, "amount\n1\n");
        }
        write("_SUCCESS", "");
        assertThat(Steps.json(NAMES, folder.toFile())).isEqualTo("[{'files':['a.csv','b.csv']}]");
    }

    @Test
    void anEmptyFolderHasNoRowsButOneOfFoldersIsRefused() throws IOException {
        assertThat(Steps.json("group?select=count(*) as n", folder)).isEqualTo("[{'n':0}]");
        write("2031/a.csv", "amount\n1\n");
        assertThatThrownBy(() -> Steps.run(SUM, folder)).hasMessageContaining("holds only folders");
    }

    @Test
    void filesComeInAnyKindOfList() throws IOException {
        Path a = write("a.csv", "amount\n1\n");
        Path b = write("b.json", "[{\"amount\": 2}]");
        try (Stream<Path> stream = Files.list(folder)) {
            for (Object body : List.of(stream, new File[] {b.toFile(), a.toFile()}, Set.of(a, b), List.of(folder))) {
                assertThat(Steps.json(NAMES, body)).isEqualTo("[{'files':['a.csv','b.json']}]");
            }
        }
        assertThat(Steps.json(NAMES, a)).isEqualTo("[{'files':['a.csv']}]");
        assertThatThrownBy(() -> Steps.run(SUM, List.of(a, "b.json"))).hasMessageContaining("item 2 is none");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            b.csv   | shop,amont~A,2~          | sum(amount)                    | b.csv: There is no column 'amount'
            b.jsonl | {"shop":"A"}~            | sum(amount)                    | b.jsonl: There is no column 'amount'
            b.csv   | shop,amount~A,2~~B,lots~ | sum(amount)                    | b.csv: In row 2 (line 4), column amount
            b.csv   | shop,amount~A,2~~B,lots~ | sum(amount)&sortInput=shop     | b.csv: In row 2 (line 4), column amount
            b.csv   | shop,amount~A,2~~B,lots~ | count(*)&sortInput=amount      | b.csv: In row 2 (line 4), column amount
            b.csv   | shop,amount~A,2~B,3,4~   | sum(amount)                    | b.csv: The record at line 3 has 3 cells
            b.csv   | shop,amount~A,2~Total,2~ | sum(amount)                    | b.csv: Line 3, 'Total'
            b.csv   | shop;amount~A;2,5~B;2.5~ | sum(amount)                    | b.csv: In row 2 (line 3), column amount
            b.csv   | shop,amount~A,$2~        | sum(amount)                    | b.csv: The column amount has two currencies
            b.md    | Read me~                 | sum(amount)                    | b.md: Neither a file name
            """)
    void aFaultNamesItsFile(String name, String text, String select, String message) throws IOException {
        write("a.csv", "shop,amount\nZ,1\nZ,€1\n");
        write(name, text.replace('~', '\n'));
        write("c.csv", "shop,amount\nA,1\n");
        assertThatThrownBy(() -> Steps.run("group?select=" + select, folder)).hasMessageStartingWith(message);
    }

    @Test
    void filesOfOneNameAreToldApartByTheirFolders() throws IOException {
        List<Path> files = List.of(write("2031/a.csv", "amount\nx\n"), write("2030/a.csv", "amount\n1\n"));
        assertThat(Steps.json(NAMES, files)).isEqualTo("[{'files':['a.csv','a.csv']}]");
        assertThatThrownBy(() -> Steps.run(SUM, files)).hasMessageStartingWith("2031/a.csv: In row 1 (line 2)");
    }

    @Test
    void textThatIsReadApartFromItsFileIsReadOnlyAsAllFilesProve() throws IOException {
        write("a.csv", "day\n25/03/2031\n");
        write("b.csv", "day\n26/03/2031\n03/04/2031\n");
        String late = "group?select=month(last(day)) as month";
        String sorted = "group?sortInput=day&select=last(month(day)) as month";
        assertThat(Steps.json(late, folder)).isEqualTo("[{'month':4}]");
        assertThat(Steps.json(sorted, folder)).isEqualTo("[{'month':4}]");

        write("a.csv", "day\n25/03/2031\n05/06/2031\n");
        write("b.csv", "day\n03/26/2031\n03/04/2031\n");
        assertThat(Steps.json("group?select=last(month(day)) as month", folder)).isEqualTo("[{'month':3}]");
        assertThatThrownBy(() -> Steps.run("group?select=list(month(lag(day)))", folder))
                .hasMessageContaining("Set dateFormat");
        assertThatThrownBy(() -> Steps.run(late, folder)).hasMessageContaining("Set dateFormat");
        assertThatThrownBy(() -> Steps.run(sorted, folder)).hasMessageStartingWith("a.csv: In row 2 (line 3)");
    }

    @Test
    void eachFileSettlesItsOwnThousands() throws IOException {
        write("a.csv", "id;amount\n1;0,5\n2;1.000\n");
        write("b.csv", "id,amount\n3,0.5\n4,1.000\n");
        assertThat(Steps.json(SUM, folder)).isEqualTo("[{'total':1002.000}]");
        assertThatThrownBy(() -> Steps.run(SUM + "&sortInput=id", folder)).hasMessageContaining("Set decimalMark");
    }

    @Test
    void wholeRowsAreTheSameInAnyOrderOfColumns() throws IOException {
        write("a.csv", "shop,amount\nA,1\n");
        write("b.csv", "amount,shop\n1,A\n");
        write("c.csv", "amount,note,shop\n2,x,B\n");
        try (InputStream text = (InputStream) Steps.run("distinct?outputFormat=csv&outputType=StreamList", folder)) {
            assertThat(text).hasContent("shop,amount,note\nA,1,\nB,2,x\n");
        }
    }

    @Test
    void aStreamedResultHasOneFileOpenAtATime() throws IOException {
        List<String> events = new ArrayList<>();
        List<FileList.Member> files = Stream.of("a.csv", "b.csv", "c.csv")
                .map(name -> new FileList.Member(name, () -> {
                    events.add("open " + name);
                    Reader text = new StringReader("n\n" + "1\n".repeat(5000)) {
                        @Override
                        public void close() {
                            events.add("close " + name);
                        }
                    };
                    return new Body(text, Envelope.NONE, name, null, null);
                }))
                .toList();
        Iterator<?> rows = (Iterator<?>) Steps.run("list?outputType=StreamList", files);
        assertThat(events).contains("open a.csv").doesNotContain("open b.csv");
        IntStream.range(0, 5001).forEach(row -> rows.next());
        ((Closeable) rows).close();
        assertThat(events.stream().distinct())
                .containsExactly("open a.csv", "close a.csv", "open b.csv", "close b.csv");
    }
}
