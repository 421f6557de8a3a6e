package io.aggkit.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.plan.Plan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LivePlanTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            group?by=k&completionSize=5 | completionManual
            runs?size=3 | completionTimeout
            distinct?by=k&fill=true | maxAge
            group?by=k&maxAge=1s&orderBy=k | orderBy needs the whole input
            group?by=k&maxAge=1s&sortInput=k | sortInput needs the whole input
            group?by=k&maxAge=1s&limit=1 | limit needs the whole input
            group?by=ntile(2)&maxAge=1s | ntile needs the whole input
            group?by=k&select=count(*) as sales&maxAge=1s&completionPredicate=sale > 1 | Did you mean
            group?by=k&maxAge=soon | maxAge takes a time
            group?by=k&maxAge=0 | maxAge takes a time
            group?by=k&maxAge=1m30 | maxAge takes a time
            """)
    void aDefinitionThatCannotRunLiveIsRefused(String definition, String message) {
        assertThatThrownBy(() -> LivePlan.of(Definition.parse(definition)))
                .isInstanceOf(AggkitException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"250,250", "250ms,250", "5s,5000", "1h30m,5400000", "1m5ms,60005", "7d,604800000", "PT2M,120000"})
    void timesTakeUnits(String text, long millis) {
        assertThat(Definition.parse("list?maxAge=" + text).number(Option.MAX_AGE, 0))
                .isEqualTo(millis);
    }

    @Test
    void aLiveOptionNeedsAName() {
        assertThatThrownBy(() -> Plan.of(Definition.parse("group?completionSize=2")))
                .hasMessageContaining("aggkit:group:<name>");
    }
}
