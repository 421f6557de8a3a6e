package io.aggkit.internal.body;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.AggkitException;
import io.aggkit.Exploring;
import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Json;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A table in any mix of forms gives the clean result, or an error whose option leads to it. */
final class DressedTablesTest {
    private static final List<String> STEPS = List.of(
            "group?select=count(*) as n",
            "group?by=month(day) as month&select=sum(amount) + 0.000 as total, count(*) as n",
            "group?by=replace(shop, '\"', '') as shop&select=max(amount) + 0.000 as most, min(day::date) as since");

    static LongStream seeds() {
        return Exploring.seeds(400);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void givesTheCleanResultOrNamesWhatSettlesIt(long seed) throws IOException {
        DressedTable table = new DressedTable(Digests.mix(seed, 0));
        for (String step : STEPS) {
            assertThat(followingHints(step, table, seed))
                    .as("%s on%n%.1500s", step, table.text)
                    .isEqualTo(Steps.json(step, table.sales));
        }
    }

    private static String followingHints(String step, DressedTable table, long seed) {
        Map<String, String> unset = new LinkedHashMap<>(table.truth);
        StringBuilder options = new StringBuilder("&format=csv");
        while (true) {
            try {
                Object rows = Steps.pipeline(step + options, Steps.chunksOf(seed % 2 == 0 ? 64 : 1 << 16))
                        .process(Body.of(table.bytes));
                return Json.write(rows).replace('"', '\'');
            } catch (AggkitException e) {
                String named = unset.keySet().stream()
                        .filter(option -> e.getMessage().matches("(?s).*[Ss]et " + option + ".*"))
                        .findFirst()
                        .orElseThrow(() -> new AssertionError(
                                options + " gave " + e.getMessage() + String.format("%n%.1500s", table.text)));
                options.append('&').append(named).append('=').append(unset.remove(named));
            }
        }
    }
}
