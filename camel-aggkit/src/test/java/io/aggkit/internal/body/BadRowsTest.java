package io.aggkit.internal.body;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.Exploring;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Origin;
import io.aggkit.internal.input.BadRow;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.stage.RowChecks;
import io.aggkit.internal.stage.Sifting;
import io.aggkit.internal.stage.Stage;
import io.aggkit.internal.value.Conventions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

final class BadRowsTest {
    private static final String SUM = "group?select=count(*) as n, sum(amount) as total";
    /** Each reads every row's amount. */
    private static final List<String> STEPS = List.of(
            "group?by=shop&select=count(*) as n, sum(amount) as total",
            "group?by=shop&select=count(*) as n, max(amount) as most, min_by(id::int, amount) as least",
            "group?by=shop&partitionBy=shop&select=list(row_number()) as places, sum(amount - lag(amount, 2)) as rise",
            "group?where=row_number() + amount > 40&select=list(id::int) as ids, max(row_number()) as n",
            "group?sortInput=amount desc, id&select=list(id::int) as ids",
            "group?sortInput=shop&by=ntile(3) as third&select=count(*) as n, sum(amount) as total",
            "group?sortInput=shop, id&select=list(lag(amount) + amount + row_number()) as sums",
            "runs?size=3&select=avg(amount) as mean&outputType=StreamList",
            "map?let=amount * 2 as twice&select=id::int as id, twice, sum(twice) over (partition by shop rows unbounded preceding) as s",
            "map?select=amount / sum(id) over () as share, rank() over (partition by shop order by id) as r&having=r > 0",
            "map?select=id::int as id, max(amount) over (order by id rows 2 preceding) as most&orderBy=most, id",
            "map?select=amount * row_number() over () as n, lag(n) over (partition by shop) as before",
"map?select=lead(amount) over (partition by shop) + 0 as next",
            "map?sortInput=shop&select=sum(amount) over (rows unbounded preceding) as s, count(*) over () as n",
            "group?unnest=string_split(concat('1 ', amount, ' 2'), ' ') as part&by=rollup(shop)&select=sum(part) as s",
            "group?by=shop&select=list(id::int order by amount) as ids",
            "distinct?byAny=amount % 7, id % 5&select=count(*) as n",
            "pivot?by=id % 3 as rest&on=shop&select=count(distinct amount + 0)");

    private final List<BadRow> rejects = new ArrayList<>();

    private String run(String step, Object body, int chunkBytes) {
        rejects.clear();
        return json(Steps.pipeline(step, Steps.chunksOf(chunkBytes))
                .process(Body.of(body).rejectingTo(rejects::add)));
    }

    private String run(String step, Object body) {
        return run(step, body, 1 << 16);
    }

    private static String json(Object result) {
        List<Object> rows = new ArrayList<>();
        (result instanceof Iterator<?> lazy ? lazy : ((List<?>) result).iterator()).forEachRemaining(rows::add);
        return Json.write(rows).replace('"', '\'');
    }

    private List<Object> bodies() {
        return rejects.stream().map(row -> row.original().body()).toList();
    }

    static LongStream seeds() {
        return Exploring.seeds(48);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aTableWithBadRowsGivesTheResultOfTheCleanOneAndExactlyThose(long seed) {
        Random dice = new Random(Digests.mix(seed, 0));
        String format = List.of("csv", "jsonl", "json", "objects").get((int) (seed % 4));
        String end = dice.nextBoolean() ? "\n" : "\r\n";
        double share = List.of(0.02, 0.2, 0.5).get(dice.nextInt(3));
        List<Object> clean = new ArrayList<>();
        List<Object> mixed = new ArrayList<>();
        List<Object> bad = new ArrayList<>();
        List<Long> lines = new ArrayList<>();
        long line = format.startsWith("json") ? 1 : 2;
        for (int id = 0, rows = 30 + dice.nextInt(120); id < rows; id++) {
            boolean isBad = dice.nextDouble() < share;
            Object row = rowOf(format, id, isBad, end, dice);
            mixed.add(row);
            (isBad ? bad : clean).add(row);
            if (isBad) {
                lines.add(row instanceof String ? line : 0);
            }
            line += row.toString().lines().count();
        }
        for (String step : STEPS) {
            String options = format.equals("objects") ? step : step + "&format=" + format;
            String expected = json(Steps.run(options, bodyOf(format, clean, end)));
            assertThat(run(options, bodyOf(format, mixed, end), seed % 8 < 4 ? 64 : 1 << 16))
                    .as(step)
                    .isEqualTo(expected);
            assertThat(bodies()).as(step).isEqualTo(bad);
            assertThat(rejects.stream().map(BadRow::line)).as(step).isEqualTo(lines);
        }
    }

    private static Object rowOf(String format, int id, boolean isBad, String end, Random dice) {
        String shop = List.of("Hill", "Süd", "Quay").get(dice.nextInt(3));
        boolean isBroken = isBad && dice.nextBoolean() && (format.equals("csv") || format.equals("jsonl"));
        String amount = isBad && !isBroken ? "lots" : String.valueOf(dice.nextInt(99));
        if (format.equals("objects")) {
            return Map.of("id", id, "shop", shop, "amount", amount);
        }
        if (format.equals("csv")) {
            String note = isBroken
                    ? pick(dice, "x,y", "\"a" + end + "b\",y", "\"12\" pipe\"", "\"a\"b")
                    : pick(dice, "", "\"a,b\"", "\"a" + end + "1,2,3" + end + "b\"");
            return id + "," + shop + "," + amount + "," + note;
        }
        String gap = pick(dice, "", "", end + "  ");
        String text =
                "{" + gap + "\"id\":" + id + "," + gap + "\"shop\":\"" + shop + "\",\"amount\":\"" + amount + "\"}";
        if (!isBroken) {
            return text;
        }
        String flat = text.replace(end + "  ", "");
        return pick(
                dice,
                flat.substring(0, 1 + dice.nextInt(flat.length() - 1)),
                flat + flat,
                flat + " größer",
                "\u001a" + flat,
                "{" + end + "  \"id\" 1," + end + "  \"parts\": [" + end + "    " + flat + end + "  ]" + end + "}");
    }

    private static String pick(Random dice, String... choices) {
        return choices[dice.nextInt(choices.length)];
    }

    private static Object bodyOf(String format, List<Object> rows, String end) {
        Stream<String> texts = rows.stream().map(Object::toString);
        return switch (format) {
            case "csv" -> texts.collect(Collectors.joining(end, "id,shop,amount,note" + end, end));
            case "jsonl" -> texts.collect(Collectors.joining(end));
            case "json" -> texts.collect(Collectors.joining("," + end, "[", "]"));
            default -> rows;
        };
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            group?by=k&keys=a,b&select=count(*) as n             | a,1~c,2~b,3                | [{'k':'a','n':1},{'k':'b','n':1}] | c,2
            pivot?on=k&columns=a&select=sum(v)                   | a,1~c,2                    | [{'a':1}]                | c,2
            group?select=max(v) as v, count(*) as n              | a,lots~a,2~a,10            | [{'v':10,'n':2}]         | a,lots
            group?select=max(v) filter (where k <> 'b') as v     | b,x~a,lots~a,2             | [{'v':2}]                | a,lots
            group?select=min(v) as v                             | a,p~a,q~a,r~a,s~a,t~a,7    | [{'v':'p'}]              | a,7
            group?where=k = 'a'&select=sum(v) as v               | a,1~b,lots~a,x             | [{'v':1}]                | a,x
            group?sortInput=k&where=row_number() < 3&select=sum(v) as v | c,4~b,x~d,y~a,1     | [{'v':5}]                | b,x
            group?select=max(v::date) as v&dateFormat=dd/MM/yyyy | a,03/04/2031~a,12/25/2031  | [{'v':'2031-04-03'}]     | a,12/25/2031
            group?select=sum(v) as v                             | a,1~# a note~a,2           | [{'v':3}]                | # a note
            group?select=sum(v) as v                             | a,1~b,2~Total,3            | [{'v':3}]                | Total,3
            group?select=sum(v) as v&comment=#                   | a,x~~# a note~k,v~a,2      | [{'v':2}]                | a,x
            group?select=sum(v) as v&escape=\\                   | "a\\"b",x~a,2              | [{'v':2}]                | "a\\"b",x
            group?select=sum(lag(v)) as v                        | a,x~a,1~a,2                | [{'v':1}]                | a,x
            group?select=sum(ln(v - lag(v))) as v                | a,1~a,x~a,2                | [{'v':0.0}]              | a,x
            group?select=count(v) as n                           | a,1,2                      | [{'n':0}]                | a,1,2
            """)
    void setsAside(String step, String rows, String result, String rejected) {
        assertThat(run(step + "&format=csv", "k,v\n" + rows.replace('~', '\n'))).isEqualTo(result);
        assertThat(bodies()).containsExactly(rejected);
        assertThat(rejects.get(0).original().csvHeader()).isEqualTo("k,v");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sum(w)               | csv   | k,v~a,1                 | There is no column 'w'
            sum(w)               | jsonl | {"v":1}~{               | There is no column 'w'
            sum(v)               | csv   | k;v~a;1,234             | Set decimalMark
            sum(v)               | csv   | k;v~a;1,5~a;2.5         | another decimal mark
            sum(v)               | csv   | k,v~a,$1~a,€2           | two currencies
            max(v::date)         | csv   | k,v~a,03/04/2031        | Set dateFormat
            sum(v)               | csv   | k,v~a,1~"b,2~c,3        | quote that does not close
            sum(v)               | csv   | k,v~a,1~"b,2~c,"3"~d,4  | quote that does not close
            sum(v)               | csv   | k,v~"a"b,"1~2"~d,4      | text after a closing quote
            sum(v)               | json  | [{"v":1},{"v"},{"v":2}] | is not JSON
            sum(v)               | jsonl | [{"v":1},{"v":2}]       | Set format=json
            sum(lag(v)) filter (where row_number() > 1) | csv | k,v~a,x~a,1~a,2 | column lag(v)
            sum(v)&by=k&maxGroups=1 | csv | k,v~a,1~b,2            | maxGroups
            sum(v)&by=k&sorted=true | csv | k,v~a,1~b,2~a,3        | sorted=true needs
            """)
    void aFaultOfTheWholeInputStillFails(String select, String format, String text, String message) {
        assertThatThrownBy(() -> run("group?format=" + format + "&select=" + select, text.replace('~', '\n')))
                .isInstanceOf(AggkitException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aCutOffGzipFails() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write("{\"amount\":1}\n".repeat(1000).getBytes(StandardCharsets.UTF_8));
        }
        byte[] cut = Arrays.copyOf(packed.toByteArray(), packed.size() - 12);
        assertThatThrownBy(() -> run(SUM + "&format=jsonl", cut)).hasMessageContaining("cut short");
    }

    @Test
    void aTextOfOnlyBrokenLinesLacksNoColumn() {
        assertThat(run(SUM + "&format=jsonl", "oops\n{\"amount\":")).isEqualTo("[{'n':0,'total':null}]");
        assertThat(bodies()).containsExactly("oops", "{\"amount\":");
    }

    @Test
    void aRowKnowsItsFileAndLine(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("a.csv"), "Sales\n\nshop;amount\nA;1\nB;2;3\n");
        Files.writeString(folder.resolve("b.jsonl"), "{\"amount\":2}\n\n{\"amount\":\"x\"}\n");
        assertThat(run(SUM + "&sortInput=amount", folder)).isEqualTo("[{'n':2,'total':3}]");
        assertThat(rejects.stream()
                        .map(row -> row.file() + " " + row.line() + " "
                                + row.original().csvHeader()))
                .containsExactly("a.csv 5 shop;amount", "b.jsonl 3 null");
        assertThat(rejects.get(0).problem()).startsWith("a.csv: The record at line 5 has 3 cells");
        assertThat(rejects.get(1).problem()).startsWith("b.jsonl: In row 2 (line 3), column amount: 'x'");
    }

    @Test
    void aLongJsonArrayKeepsTheTextOfItsRows() {
        String padding = "{\"amount\":1,\"note\":\"größe\"},".repeat(3000);
        String text = "{\"old\":[" + padding + "1],\"items\":[" + padding + "{ \"amount\": \"ß\" }," + padding
                + "{\"amount\":[]}]}";
        assertThat(run(SUM + "&format=json&path=items", text)).isEqualTo("[{'n':6000,'total':6000}]");
        assertThat(bodies()).containsExactly("{ \"amount\": \"ß\" }", "{\"amount\":[]}");
    }

    @Test
    void aListOfMessagesLosesItsBadOnes() {
        List<String> messages = List.of("{\"amount\":1}", "{\"amount\":\"x\",\"id\":7}", "{\"amount\":2}");
        assertThat(run(SUM + "&format=json", messages)).isEqualTo("[{'n':2,'total':3}]");
        assertThat(bodies()).containsExactly(messages.get(1));
        assertThat(run(SUM + "&format=json", List.of("{\"amount\"", "{\"amount\":\"x\"}", "{\"amount\":2}")))
                .isEqualTo("[{'n':1,'total':2}]");
        assertThat(bodies()).containsExactly("{\"amount\"", "{\"amount\":\"x\"}");
    }

    @Test
    void aCursorThatReusesItsRowLosesNoBadOne() {
        Map<String, Object> row = new HashMap<>();
        Stream<Object> cursor = Stream.of("x", "1", "y", "2").map(amount -> {
            row.put("amount", amount);
            return row;
        });
        assertThat(run(SUM, cursor)).isEqualTo("[{'n':2,'total':3}]");
        assertThat(bodies()).containsExactly(Map.of("amount", "x"), Map.of("amount", "y"));
    }

    @Test
    void aWordThatHasCountedAlreadyTurnsNoNumberAway() {
        Iterator<?> cursor = Stream.of("lots", "1", "2")
                .map(amount -> Map.of("amount", amount))
                .iterator();
        assertThatThrownBy(() -> run("group?select=max(amount)&outputType=StreamList", cursor))
                .hasMessageContaining("has no order with text");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 100})
    void theWorkIsLinearInTheRows(int oneIn) {
        int size = 10_000;
        AtomicLong evaluated = new AtomicLong();
        Stage.Stateless doubling = batch -> {
            evaluated.addAndGet(batch.size());
            Batch twice = batch.select(
                    IntStream.range(0, 2 * batch.size()).map(row -> row / 2).toArray());
            return twice.withColumns(twice.numbers(twice.column(0), "v"));
        };
        Projection projection = new Projection(List.of(Input.Field.of(List.of("value"))), Conventions.DEFAULT);
        Object[] values = IntStream.range(0, size)
                .mapToObj(row -> row % oneIn == 0 ? "x" : "1")
                .toArray();
        AtomicLong passed = new AtomicLong();
        new Sifting(new RowChecks(), true, rejects::add)
                .start(
                        List.of(doubling),
                        projection,
                        good -> passed.addAndGet(good.prepared().size()))
                .accept(projection.keepingBadRows(true).project(values, Envelope.NONE, Origin.after(0)));
        assertThat(rejects).hasSize(size / oneIn);
        assertThat(passed).hasValue(2L * (size - size / oneIn));
        assertThat(evaluated).hasValueLessThan(6L * size);
    }
}
