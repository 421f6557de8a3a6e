package io.aggkit.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.internal.exec.Parallelism;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Work on a value that repeats is done once for a batch. That must not show. */
final class RepeatedValuesTest {
    private static final String DEFINITION =
            "map?select=upper(t) as u, length(replace(t, 'a', day)) as n, left(t, 9) as l,"
                    + " strftime(last_day(day), '%d.%m.') as due, day > '2024-02-10' as late, rank() over (order by t, day) as r,"
                    + " avg(length(t) / 7) over (rows 3 preceding) as mean";

    @Property(seed = "11", tries = 12)
    void aFileGivesWhatItsRowsGiveAsMaps(@ForAll Random random) {
        List<String> texts = Stream.generate(() -> random.ints(random.nextInt(26), 0, 40)
                        .mapToObj(letter -> letter == 0 ? "ü" : letter == 1 ? "b" : "a")
                        .collect(Collectors.joining()))
                .limit(List.of(3, 60, 900).get(random.nextInt(3)))
                .toList();
        List<Map<String, Object>> rows = Stream.generate(() -> Engine.row(
                        "t", texts.get(random.nextInt(texts.size())),
                        "day",
                                LocalDate.of(2024, 1, 1)
                                        .plusDays(random.nextInt(90))
                                        .toString()))
                .limit(2500)
                .toList();
        String csv = rows.stream()
                .map(row -> row.get("t") + "," + row.get("day"))
                .collect(Collectors.joining("\n", "t,day\n", ""));
        assertThat(Engine.run(DEFINITION + "&format=csv", csv, new Parallelism(ForkJoinPool.commonPool(), 2, 20_000)))
                .isEqualTo(Engine.run(DEFINITION, rows));
    }
}
