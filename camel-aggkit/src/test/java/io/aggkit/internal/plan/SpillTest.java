package io.aggkit.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.internal.column.ColumnList;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.spill.MemoryBudget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** However little memory there is, and however many threads, the result is the same: in order, in value and in Java type. */
final class SpillTest {
    private static final Path FOLDER = Path.of("target", "spill");

    @Provide
    Arbitrary<Question> questions() {
        return Questions.of(Operation.values());
    }

    @Provide
    Arbitrary<Question> windows() {
        return Questions.of(Operation.MAP);
    }

    /** All sizes are so small that a few rows take each way that millions would. */
    private static Parallelism tiny(Random random) {
        long limit = List.of(1L, 4_000L, 40_000L, Long.MAX_VALUE).get(random.nextInt(4));
        return new Parallelism(
                ForkJoinPool.commonPool(),
                random.nextInt(1, 4),
                random.nextInt(20, 400),
                new MemoryBudget(limit, FOLDER, random.nextInt(1, 4)));
    }

    private static void assertLikeTheHeap(String definition, List<Map<String, Object>> rows, Random random) {
        Parallelism small = tiny(random);
        String csv = Tables.csv(rows, "\n");
        assertThat(Engine.run(definition + "&format=csv", csv, small))
                .as("%s, %s", definition, small)
                .isEqualTo(Engine.run(definition + "&format=csv", csv));
        assertThat(Engine.run(definition, rows.iterator(), small))
                .as("%s, objects, %s", definition, small)
                .isEqualTo(Engine.run(definition, rows));
    }

    private static String optionsOf(Question question) {
        return question.definition().contains("?") ? question.definition() : question.definition() + "?header=true";
    }

    @Property(seed = "17", tries = 300)
    void everyOperationGivesTheSameRows(@ForAll("questions") Question question, @ForAll Random random) {
        assertLikeTheHeap(optionsOf(question), question.rows(), random);
    }

    @Property(seed = "18", tries = 120)
    void everyWindowFunctionGivesTheSameValues(@ForAll("windows") Question question, @ForAll Random random) {
        assertLikeTheHeap(optionsOf(question), question.rows(), random);
    }

    private static List<Map<String, Object>> manyRows(Random random) {
        List<Map<String, Object>> rows = new ArrayList<>();
        while (rows.size() < 300) {
            rows.addAll(Tables.random(random));
        }
        return rows;
    }

    @Property(seed = "19", tries = 24)
    void everyAggregateGivesTheSameValuesForFewKeysAndMany(@ForAll Random random) {
        List<Map<String, Object>> rows = manyRows(random);
        String by = List.of("", "&by=u", "&by=n, g", "&by=d").get(random.nextInt(4));
        String select = IntStream.range(0, 6)
                .mapToObj(number ->
                        Measure.ALL.get(random.nextInt(Measure.ALL.size())).call() + " as m" + number)
                .collect(Collectors.joining(", "));
        assertLikeTheHeap("group?select=" + select + by, rows, random);
        assertLikeTheHeap("pivot?on=b&select=" + select + by, rows, random);
    }

    @Property(seed = "20", tries = 40)
    void sortsAreStableWhateverTheRunsAndTheLimit(@ForAll Random random) {
        List<Map<String, Object>> rows = manyRows(random);
        String order = List.of("n", "d desc", "s, n desc", "g desc, k", "n::varchar", "date '2030-01-01' + n desc")
                .get(random.nextInt(6));
        String limit = List.of("", "&limit=1", "&limit=7", "&limit=200").get(random.nextInt(4));
        for (String step : List.of(
                "list?orderBy=",
                "map?orderBy=",
                "list?sortInput=",
                "distinct?by=g, k&sortInput=",
                "distinct?by=n&keep=last&sortInput=")) {
            assertLikeTheHeap(step + order + limit, rows, random);
        }
    }

    @Property(seed = "21", tries = 30)
    void theBestRowOfEachKeyIsTheOneThatASortGives(@ForAll Random random, @ForAll boolean last) {
        List<Map<String, Object>> rows = manyRows(random);
        String order = List.of("n", "d desc", "k desc, d").get(random.nextInt(3));
        String distinct = "distinct?by=g, b&keep=" + (last ? "last" : "first");
        assertThat(Engine.run(distinct + "&sortInput=" + order, rows.iterator(), tiny(random)))
                .isEqualTo(Engine.run(distinct, Engine.run("list?orderBy=" + order, rows)));
    }

    @Property(seed = "22", tries = 40)
    void aLazyResultAndATextAreTheSame(@ForAll("questions") Question question, @ForAll Random random) {
        String csv = Tables.csv(question.rows(), "\n");
        String lazy = optionsOf(question) + "&format=csv&outputType=StreamList";
        if (!question.closesOutOfOrder()) {
            assertThat(Engine.run(lazy, csv, tiny(random))).isEqualTo(Engine.run(lazy, csv));
        }
        String text = optionsOf(question) + "&format=csv&outputFormat="
                + List.of("csv", "json", "jsonl").get(random.nextInt(3));
        assertThat(Engine.pipeline(text, tiny(random)).process(Body.of(csv)))
                .isEqualTo(Engine.pipeline(text, Parallelism.of(1)).process(Body.of(csv)));
    }

    @Property(seed = "23", tries = 20)
    void aFaultNamesTheEarliestRowOfAnyPartition(@ForAll Random random) {
        StringBuilder csv = new StringBuilder("k,v,w\n");
        int bad = random.nextInt(100, 380);
        for (int row = 1; row <= 400; row++) {
            csv.append(row % 50)
                    .append(row == bad || row == bad + 7 ? ",word," : ",1,")
                    .append(row == 399 ? "x" : "1")
                    .append('\n');
        }
        Parallelism threads =
                new Parallelism(ForkJoinPool.commonPool(), 3, 50, new MemoryBudget(Long.MAX_VALUE, FOLDER, 2));
        assertThatThrownBy(() -> Engine.run("group?format=csv&by=k&select=max(v), sum(w)", csv.toString(), threads))
                .hasMessageContaining("row " + bad + " (line " + (bad + 1) + ")");
    }

    @Example
    @SuppressWarnings("unchecked")
    void aChangeToARowOnDiskStays() {
        Parallelism small = Parallelism.of(1).with(new MemoryBudget(1, FOLDER, 1));
        List<Map<String, Object>> rows = (List<Map<String, Object>>)
                Engine.pipeline("list?format=csv", small).process(Body.of("k\n" + "a\n".repeat(50)));
        assertThat(rows)
                .isInstanceOfSatisfying(
                        ColumnList.class, list -> assertThat(list.isOnDisk()).isTrue());
        rows.forEach(row -> row.put("k", "b"));
        assertThat(rows).hasSize(50).containsOnly(Map.of("k", "b"));
    }
}
