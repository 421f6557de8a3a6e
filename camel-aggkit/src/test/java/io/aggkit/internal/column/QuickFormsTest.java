package io.aggkit.internal.column;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.internal.key.Key;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is read or written a word at a time is what the JDK makes of it. */
final class QuickFormsTest {
    @Test
    void everyDayIsItself() {
        for (LocalDate day = LocalDate.of(0, 1, 1);
                day.getYear() < 10_000;
                day = day.plusDays(day.getYear() / 100 == 20 ? 1 : 97)) {
            assertThat(IsoTexts.day((day + "        ").getBytes(StandardCharsets.US_ASCII), 0))
                    .isEqualTo(day.toEpochDay());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2023-02-29",
                "2024-04-31",
                "2024-13-01",
                "2024-00-10",
                "2024-01-00",
                "2024/01/01",
                "2024-01-1x",
                "2024-01-x1",
                "20x4-01-01"
            })
    void noOtherTextIsADay(String text) {
        assertThat(IsoTexts.day((text + "        ").getBytes(StandardCharsets.US_ASCII), 0))
                .isEqualTo(IsoTexts.NONE);
    }

    @Test
    void aWholeNumberIsTheKeyThatItsTextIs() {
        Random random = new Random(5);
        for (int round = 0; round < 20_000; round++) {
            long number = round < 1000 ? round : random.nextLong() >> random.nextInt(Long.SIZE);
            assertThat(Key.of(number, Conventions.DEFAULT))
                    .as("%d", number)
                    .isEqualTo(Key.of(Long.toString(number), Conventions.DEFAULT));
        }
    }

    @Test
    void aCellOfAnyLengthIsTheKeyThatItsTextIs() {
        for (int length = 0; length < 300; length++) {
            String text = "abcdefghijklm".repeat(24).substring(0, length);
            TextColumn cell = new TextColumn(
                    (text + "z".repeat(TextColumn.PADDING)).getBytes(StandardCharsets.US_ASCII),
                    new long[] {TextColumn.cell(0, length)},
                    0,
                    1,
                    1);
            Keys keys = new Keys(1, Conventions.DEFAULT, cell);
            assertThat(keys.get(0)).isEqualTo(Key.of(text, Conventions.DEFAULT));
            assertThat(keys.select(new int[1]).part(0).get(0)).isEqualTo(text);
        }
    }
}
