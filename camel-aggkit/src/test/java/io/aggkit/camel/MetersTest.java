package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Aggkit;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class MetersTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private final MeterRegistry meters = new SimpleMeterRegistry();
    private AggkitComponent aggkit;

    @BeforeEach
    void start() throws Exception {
        routes.context().getRegistry().bind("meters", meters);
        aggkit = routes.context().getComponent("aggkit", AggkitComponent.class);
        aggkit.setTemporary(true);
        routes.context().addRoutes(Aggkit.merge("all").from("direct:a").to("direct:in"));
        routes.start(route -> {
            route.from("direct:in")
                    .to(
                            "aggkit:group:totals?by=k&select=count(*) as n&where=k <> 'x'&messageId=id&completionSize=2&maxAge=1h");
            route.from("aggkit:group:totals").delay(20).syncDelayed();
        });
    }

    @Test
    void theMetersFollowTheRowsAndGoWithTheContext() {
        List<String> keys = List.of("a", "a", "x", "b");
        IntStream.of(0, 0, 1, 2, 3).forEach(id -> routes.send(Map.of("id", id, "k", keys.get(id))));
        aggkit.advanceClock(Duration.ofMinutes(2));
        System.gc();

        assertThat(Stream.of("rows.in", "duplicates", "filtered.rows")
                        .map(name -> meters.get("aggkit.live." + name)
                                .tag("name", "totals")
                                .functionCounter()
                                .count()))
                .containsExactly(4.0, 1.0, 1.0);
        assertThat(meters.get("aggkit.live.open.groups").gauge().value()).isEqualTo(1);
        assertThat(meters.get("aggkit.live.fault").gauge().value()).isZero();
        assertThat(meters.get("aggkit.live.oldest.group").timeGauge().value(TimeUnit.MINUTES))
                .isBetween(2.0, 10.0);
        assertThat(meters.get("aggkit.live.commit").functionTimer().count()).isGreaterThanOrEqualTo(4);
        assertThat(meters.get("aggkit.live.delivery").functionTimer().count()).isEqualTo(1);
        assertThat(meters.get("aggkit.live.delivery").functionTimer().totalTime(TimeUnit.MILLISECONDS))
                .isGreaterThanOrEqualTo(20);

        routes.context().stop();
        assertThat(meters.getMeters()).isEmpty();
    }

    @Test
    void eachFigureOfTheManualHasItsMeter() throws IOException {
        List<String> shown = new ArrayList<>();
        String kind = "live";
        for (String line : Files.readAllLines(Path.of("../docs/monitoring.md"))) {
            kind = line.startsWith("## Merges") ? "merge" : kind;
            if (line.startsWith("| `")) {
                shown.add("aggkit." + kind + "." + line.split("\\|", -1)[2].replaceAll("[` ]", ""));
            }
        }

        assertThat(meters.getMeters())
                .extracting(meter -> meter.getId().getName())
                .containsExactlyInAnyOrderElementsOf(shown);
    }
}
