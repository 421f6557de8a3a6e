package io.aggkit.internal.body;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TimeZonesTest {
    private static final String BERLIN = "&timeZone=Europe/Berlin";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            t::date                                | 2024-03-31T22:30:00Z       | Europe/Berlin | 2024-04-01
            hour(t)                                | 2024-01-15T23:30:00-01:00  | europe/berlin | 1
            t::timestamptz                         | 2024-07-01 12:00           | Europe/Berlin | 2024-07-01T12:00:00+02:00
            epoch_ms(t)                            | 1970-01-01 01:00           | Europe/Berlin | 0
            epoch_ms(0)                            | x                          | +05:30        | 1970-01-01T05:30:00+05:30
            date_trunc('hour', t)                  | 2024-10-27T01:10:00Z       | Europe/Berlin | 2024-10-27T02:00:00+01:00
            date_trunc('hour', t)                  | 2024-10-27T00:10:00Z       | Europe/Berlin | 2024-10-27T02:00:00+02:00
            date_diff('hour', t, t + interval 1 day) | 2024-03-30 12:00         | Europe/Berlin | 23
            t + interval 2 hour                    | 2024-03-31 01:00           | Europe/Berlin | 2024-03-31T04:00:00
            t = timestamptz '2024-07-01T10:00:00Z' | 2024-07-01 12:00           | Europe/Berlin | true
            t::timestamp                           | Jan 2, 2024 9:00:00 AM PDT | UTC           | 2024-01-02T16:00:00
            t::timestamp                           | Tue Apr 2 09:00:00 CEST 2024 | UTC         | 2024-04-02T07:00:00
            t::timestamptz                         | 2024-04-02 09:00 IST       | Asia/Kolkata  | 2024-04-02T09:00:00+05:30
            t::timestamptz                         | 2024-04-02 09:00 IST       | Europe/Dublin | 2024-04-02T09:00:00+01:00
            t::timestamptz                         | 2024-07-02 09:00 CST       | America/Chicago | 2024-07-02T10:00:00-05:00
            t::timestamptz                         | 2024-07-02 09:00 BST       | Europe/London | 2024-07-02T09:00:00+01:00
            """)
    void theZoneHolds(String expression, String value, String zone, String expected) {
        Object rows = Steps.run(
                "group?select=first(" + expression + ")::varchar as v, count(t)&timeZone=" + zone,
                List.of(Map.of("t", value)));
        assertThat(rows.toString()).startsWith("[{v=" + expected + ",");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", BERLIN, "&dateFormat=yyyy-MM-dd HH:mm z"})
    void aNameWithSeveralMeaningsNeedsAZoneThatHasIt(String options) {
        assertThatThrownBy(
                        () -> Steps.run("group?select=max(t)" + options, List.of(Map.of("t", "2024-04-02 09:00 IST"))))
                .hasMessageContainingAll("IST", "timeZone");
    }

    @Test
    void aNameInADeclaredFormatIsAFixedOffset() {
        assertThat(Steps.json(
                        "group?select=first(hour(t)) as h&dateFormat=dd.MM.yy HH:mm z",
                        List.of(Map.of("t", "02.01.24 09:00 PDT"))))
                .isEqualTo("[{'h':16}]");
    }

    @Test
    void timestampsOfOneInstantAreOneKeyButTextsAreNot() {
        List<Object> times = List.of(
                LocalDateTime.parse("2024-05-01T12:00"),
                Instant.parse("2024-05-01T10:00:00Z"),
                OffsetDateTime.parse("2024-05-01T11:00+01:00"));
        assertThat((List<?>) Steps.run("distinct?by=value" + BERLIN, times)).hasSize(1);
        assertThat((List<?>) Steps.run("distinct?by=value", times)).hasSize(2);
        assertThat((List<?>) Steps.run("distinct?by=value", List.of("2024-05-01T10:00:00Z", "2024-05-01T10:00:00")))
                .hasSize(2);
        assertThat(Steps.json("pivot?on=value&columns=2024-05-01T12:00:00", times.subList(0, 1)))
                .isEqualTo("[{'2024-05-01T12:00:00':1}]");
    }

    @Test
    void aWrongZoneIsRefusedAtTheStart() {
        assertThatThrownBy(() -> Steps.run("list?timeZone=Europe/Berln", List.of()))
                .hasMessageContaining("Did you mean 'Europe/Berlin'?");
    }
}
