package io.aggkit.examples.boot;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.camel.AggkitComponent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.camel.ProducerTemplate;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;

@SpringBootTest(properties = "camel.component.aggkit.temporary=true")
@DirtiesContext(classMode = DirtiesContext.ClassMode.AFTER_EACH_TEST_METHOD)
final class TotalsRouteTest {
    @Autowired
    AggkitComponent aggkit;

    @Autowired
    ProducerTemplate template;

    @RepeatedTest(2)
    void aQuietShopCloses() {
        template.sendBodyAndHeader(
                "aggkit:group:totals", List.of(Map.of("shop", "north", "amount", 5)), "AggkitMessageId", "first");
        assertThat(openTotals()).hasSize(1);

        aggkit.advanceClock(Duration.ofSeconds(30));

        assertThat(openTotals()).isEmpty();
    }

    private List<?> openTotals() {
        return template.requestBody("aggkit:get:totals", "", List.class);
    }
}
