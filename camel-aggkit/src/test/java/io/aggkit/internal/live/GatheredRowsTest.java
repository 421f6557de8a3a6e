package io.aggkit.internal.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.AggkitException;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Rows that are added together give what they give one by one, at the same times and in the same order. */
final class GatheredRowsTest {
    private static final String STEP =
            "group?by=k&select=sum(v) as v, avg(v) as mean, count(*) as n, list(v) as vs, last(v) as z";

    /** A size that is never reached has each row go its own way. */
    private static final String ONE_BY_ONE = "&completionSize=1000000";

    private static final List<String> RULES = List.of(
            "&completionManual=true",
            "&completionTimeout=5ms",
            "&maxAge=7ms",
            "&emit=3ms&maxAge=20ms",
            "&maxAge=9ms&maxGroups=4");

    private static final List<Object> KEYS = List.of("a", "b", "7", 7, 7L, "\u00e9", "e\u0301", " ", 1.5);
    private static final List<Object> ODD_VALUES = List.of(
            0.25,
            Double.NaN,
            new BigDecimal("1.10"),
            new BigDecimal("1e5000"),
            Long.MAX_VALUE,
            "2,5",
            "3.5",
            "x",
            "",
            true);

    @Property(tries = 60)
    void messagesThatAreGatheredFailAndCountAsSingleOnes(@ForAll long seed) {
        String step = STEP + RULES.get(Math.floorMod(seed, RULES.size()));

        assertThat(history(step, seed, 1)).isEqualTo(history(step + ONE_BY_ONE, seed, 1));
    }

    @Property(tries = 60)
    void theRowsOfAKeyInABatchCountAsSingleOnes(@ForAll long seed) {
        String step = STEP + RULES.get(Math.floorMod(seed, RULES.size())) + "&batch=true";

        assertThat(history(step, seed, 30)).isEqualTo(history(step + ONE_BY_ONE, seed, 30));
    }

    private static List<String> history(String step, long seed, int rowsInMessage) {
        Random random = new Random(seed);
        List<String> history = new ArrayList<>();
        Map<String, Object> reused = new HashMap<>();
        try (LocalRig rig = new LocalRig(Definition.parse(step), null)) {
            for (int message = 0; message < 3000 / (rowsInMessage + 9); message++) {
                try {
                    rig.send(Body.of(
                            rowsInMessage == 1
                                    ? fill(reused, random, 8)
                                    : Stream.generate(() -> fill(new HashMap<>(), random, 60))
                                            .limit(rowsInMessage)
                                            .toList()));
                } catch (AggkitException e) {
                    history.add(message + ": " + e.getMessage());
                }
                if (random.nextInt(20) == 0) {
                    rig.advance(Duration.ofMillis(random.nextInt(6)));
                    history.add(rig.engine.status().rowsIn() + " " + rig.delivered());
                }
            }
            rig.flush();
            history.add(rig.delivered().toString());
        }
        return history;
    }

    private static Map<String, Object> fill(Map<String, Object> row, Random random, int oddOneIn) {
        row.put("k", KEYS.get(random.nextInt(KEYS.size())));
        row.put(
                "v",
                random.nextInt(oddOneIn) == 0
                        ? ODD_VALUES.get(random.nextInt(ODD_VALUES.size()))
                        : random.nextInt(100));
        if (random.nextInt(4 * oddOneIn) == 0) {
            row.remove(random.nextBoolean() ? "k" : "v");
        }
        return row;
    }
}
