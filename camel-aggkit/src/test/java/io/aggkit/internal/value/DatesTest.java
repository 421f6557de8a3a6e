package io.aggkit.internal.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.aggkit.AggkitException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
    private static final Dates BUILT_IN = Dates.of(null);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    2024-03-01                              | 2024-03-01
                    2024/3/1                                | 2024-03-01
                    2024.03.01                              | 2024-03-01
                    2024-03                                 | 2024-03-01
                    03/2024                                 | 2024-03-01
                    March 2024                              | 2024-03-01
                    1 Mar 2024                              | 2024-03-01
                    01-MAR-2024                             | 2024-03-01
                    01Mar2024                               | 2024-03-01
                    Friday, March 1st, 2024                 | 2024-03-01
                    Sept. 3 2024                            | 2024-09-03
                    2024-Mar-01                             | 2024-03-01
                    2024-03-01 10:20                        | 2024-03-01T10:20:00
                    2024-03-01 10:20:30,5                   | 2024-03-01T10:20:30.5
                    2024-03-01T10:20:30.123456789Z          | 2024-03-01T10:20:30.123456789Z
                    2024-03-01 10:20:30+02                  | 2024-03-01T10:20:30+02:00
                    2024-03-01 10:20:30 UTC                 | 2024-03-01T10:20:30Z
                    2024-03-01T10:20+01:00[Europe/Oslo]     | 2024-03-01T10:20:00+01:00
                    Fri, 01 Mar 2024 10:20:30 GMT           | 2024-03-01T10:20:30Z
                    01/Mar/2024:10:20:30 -0700              | 2024-03-01T10:20:30-07:00
                    Fri Mar  1 10:20:30 UTC 2024            | 2024-03-01T10:20:30Z
                    Mar 1, 2024 at 12:05 AM                 | 2024-03-01T00:05:00
                    9:05                                    | 09:05:00
                    12:30:15 p.m.                           | 12:30:15
                    9pm                                     | 21:00:00
                    """)
    void readsTheFormsThatHaveOneMeaning(String text, String iso) {
        assertThat(Dates.text(parse(BUILT_IN, text))).isEqualTo(iso);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "May",
                "n/a",
                "2024",
                "20240301",
                "-12.5",
                "2024.03",
                "1e-3",
                "2023-24",
                "1.2.3",
                "10.0.0.1",
                "25:61",
                "A-1",
                "Marching 2024",
                "1.234.567"
            })
    void wordsAndNumbersAreNoDates(String text) {
        assertThat(parse(BUILT_IN, text)).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "03/04/2024",
                "3.4.24",
                "25-12-24",
                "3/4/2024 9:00 PM",
                "01-Mar-24",
                "2024-02-30",
                "31 Apr 2024",
                "2024-03-01 25:00",
                "2024-03-01T10:00+99:00"
            })
    void whatReadsTwoWaysOrNotAtAllNamesDateFormat(String text) {
        assertThatThrownBy(() -> parse(BUILT_IN, text))
                .isInstanceOf(UnusableValue.class)
                .hasMessageContaining("dateFormat");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    dd/MM/yyyy            | 03/04/2024              | 2024-04-03
                    M/d/yy h:mm a         | 3/4/24 9:05 pm          | 2024-03-04T21:05:00
                    yyyyMMdd              | 20240301                | 2024-03-01
                    yyyy-dd-MM            | 2024-03-01              | 2024-01-03
                    dd MMMM uuuu          | 01 MARCH 2024           | 2024-03-01
                    MM.yyyy               | 03.2024                 | 2024-03-01
                    HH.mm                 | 09.30                   | 09:30:00
                    dd.MM.yyyy HH:mmXXX   | 03.04.2024 10:00+02:00  | 2024-04-03T10:00:00+02:00
                    dd.MM.yyyy[ HH:mm]    | 03.04.2024              | 2024-04-03
                    dd/MM/yyyy            | 2024-03-01              | 2024-03-01
                    """)
    void aDeclaredFormatComesFirst(String dateFormat, String text, String iso) {
        assertThat(Dates.text(parse(Dates.of(dateFormat), text))).isEqualTo(iso);
    }

    @ParameterizedTest
    @ValueSource(strings = {"30/02/2024", "12/25/2024", "3.4.2024"})
    void aDeclaredFormatIsStrict(String text) {
        assertThatThrownBy(() -> parse(Dates.of("dd/MM/yyyy"), text))
                .isInstanceOf(UnusableValue.class)
                .hasMessageContaining("dateFormat=dd/MM/yyyy");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "bogus", "dd/mm/yyyy", "dd/MM/YYYY", "dd/MM", "yyyy-MM-dd hh:mm", "%d/%m/%Y"})
    void aPatternThatGivesNoDateIsRefused(String dateFormat) {
        assertThatThrownBy(() -> Dates.of(dateFormat))
                .isInstanceOf(AggkitException.class)
                .hasMessageContaining("dateFormat=" + dateFormat);
    }

    @Test
    void javaTypesComeOutAsFourTypes() {
        Instant moment = Instant.parse("2024-03-01T10:20:30Z");
        ZonedDateTime zoned = moment.atZone(ZoneOffset.ofHours(2));
        LocalDateTime local = LocalDateTime.of(2024, 3, 1, 10, 20, 30, 123_456_789);

        assertThat(Dates.temporal(moment)).isEqualTo(moment.atOffset(ZoneOffset.UTC));
        assertThat(Dates.temporal(Date.from(moment))).isEqualTo(moment.atOffset(ZoneOffset.UTC));
        assertThat(Dates.temporal(zoned)).isEqualTo(zoned.toOffsetDateTime());
        assertThat(Dates.temporal(GregorianCalendar.from(zoned))).isEqualTo(zoned.toOffsetDateTime());
        assertThat(Dates.temporal(Timestamp.valueOf(local))).isEqualTo(local);
        assertThat(Dates.temporal(java.sql.Date.valueOf("2024-03-01"))).isEqualTo(LocalDate.of(2024, 3, 1));
        assertThat(Dates.temporal(Time.valueOf("10:20:30"))).isEqualTo(LocalTime.of(10, 20, 30));
        assertThat(Dates.temporal("2024-03-01")).isNull();
        assertThat(Dates.of(null).instant(local.withNano(0))).isEqualTo(moment);
    }

    @Property(tries = 300, seed = "4")
    void whatIsWrittenIsReadBack(
            @ForAll @LongRange(min = -9_000_000_000L, max = 9_000_000_000L) long second,
            @ForAll @IntRange(max = 999_999_999) int nano,
            @ForAll @IntRange(min = -48, max = 48) int quarters) {
        OffsetDateTime time = Instant.ofEpochSecond(second, nano).atOffset(ZoneOffset.ofTotalSeconds(quarters * 900));

        for (Temporal form : List.<Temporal>of(time, time.toLocalDateTime(), time.toLocalDate(), time.toLocalTime())) {
            assertThat(parse(BUILT_IN, Dates.text(form))).isEqualTo(form);
        }
    }

    @Property(tries = 2000, seed = "5")
    void damagedTextGivesAResultOrOurOwnError(@ForAll("damaged") String text) {
        for (Dates dates : List.of(BUILT_IN, Dates.of("d/M/yyyy[ HH:mmXXX]"))) {
            Throwable thrown = catchThrowable(() -> parse(dates, text));
            if (thrown != null) {
                assertThat(thrown).isInstanceOf(UnusableValue.class);
            }
        }
    }

    @Provide
    Arbitrary<String> damaged() {
        return Combinators.combine(
                        Arbitraries.of(
                                "2024-03-01T10:20:30.123Z", "Fri, 1 Mar 2024 10:20 pm +0100", "3/4/2024 10:20+01:00"),
                        Arbitraries.integers().between(0, 20),
                        Arbitraries.integers().between(0, 12),
                        Arbitraries.strings().withChars("0199-+:./ TZaé\u0663").ofMaxLength(4))
                .as((text, at, cut, filler) ->
                        text.substring(0, at) + filler + text.substring(Math.min(text.length(), at + cut)));
    }

    private static Temporal parse(Dates dates, String text) {
        return dates.parse(text, OpeningRows.NONE, "");
    }
}
