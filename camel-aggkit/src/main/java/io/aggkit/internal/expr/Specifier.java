package io.aggkit.internal.expr;

import io.aggkit.internal.value.Numbers;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a letter after {@code %} stands for in a {@link TimeFormat}: a number in a range, which may have names. */
enum Specifier {
    YEAR('Y', 0, 9999),
    SHORT_YEAR('y', 0, 99),
    ISO_YEAR('G', 0, 9999),
    MONTH('m', 1, 12),
    MONTH_NAME('B', names(Month.values(), false)),
    SHORT_MONTH_NAME('b', names(Month.values(), true)),
    DAY('d', 1, 31),
    DAY_OF_YEAR('j', 1, 366),
    ISO_WEEK('V', 1, 53),
    WEEK_FROM_SUNDAY('U', 0, 53),
    WEEK_FROM_MONDAY('W', 0, 53),
    WEEKDAY('u', 1, 7),
    WEEKDAY_FROM_SUNDAY('w', 0, 6),
    WEEKDAY_NAME('A', names(DayOfWeek.values(), false)),
    SHORT_WEEKDAY_NAME('a', names(DayOfWeek.values(), true)),
    HOUR('H', 0, 23),
    HOUR_OF_HALF('I', 1, 12),
    HALF('p', List.of("AM", "PM")),
    MINUTE('M', 0, 59),
    SECOND('S', 0, 59),
    MILLIS('g', 0, 999),
    MICROS('f', 0, 999_999),
    NANOS('n', 0, 999_999_999),
    OFFSET('z', 0, 0),
    ZONE('Z', 0, 0);

    static final int NANO_DIGITS = 9;

    final char letter;
    final int least;
    final int most;
    final int digits;

    /** The name of each number from 1, or none. */
    @SuppressWarnings("ImmutableEnumChecker") // the lists are unmodifiable
    final List<String> names;

    Specifier(char letter, int least, int most) {
        this(letter, least, most, List.of());
    }

    Specifier(char letter, List<String> names) {
        this(letter, 1, names.size(), names);
    }

    Specifier(char letter, int least, int most, List<String> names) {
        this.letter = letter;
        this.least = least;
        this.most = most;
        this.digits = String.valueOf(most).length();
        this.names = names;
    }

    private static List<String> names(Enum<?>[] constants, boolean abbreviated) {
        return Stream.of(constants)
                .map(Enum::name)
                .map(name -> name.charAt(0)
                        + name.substring(1, abbreviated ? 3 : name.length()).toLowerCase(Locale.ROOT))
                .toList();
    }

    static @Nullable Specifier of(char letter) {
        return Stream.of(values())
                .filter(specifier -> specifier.letter == letter)
                .findAny()
                .orElse(null);
    }

    /** Its number at a time. */
    int at(LocalDateTime time) {
        return switch (this) {
            case YEAR -> time.getYear();
            case SHORT_YEAR -> Math.abs(time.getYear()) % 100;
            case ISO_YEAR -> time.get(IsoFields.WEEK_BASED_YEAR);
            case MONTH, MONTH_NAME, SHORT_MONTH_NAME -> time.getMonthValue();
            case DAY -> time.getDayOfMonth();
            case DAY_OF_YEAR -> time.getDayOfYear();
            case ISO_WEEK -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case WEEK_FROM_SUNDAY -> (time.getDayOfYear() + 6 - WEEKDAY_FROM_SUNDAY.at(time)) / 7;
            case WEEK_FROM_MONDAY -> (time.getDayOfYear() + 7 - WEEKDAY.at(time)) / 7;
            case WEEKDAY, WEEKDAY_NAME, SHORT_WEEKDAY_NAME ->
                time.getDayOfWeek().getValue();
            case WEEKDAY_FROM_SUNDAY -> time.getDayOfWeek().getValue() % 7;
            case HOUR -> time.getHour();
            case HOUR_OF_HALF -> (time.getHour() + 11) % 12 + 1;
            case HALF -> time.getHour() / 12 + 1;
            case MINUTE -> time.getMinute();
            case SECOND -> time.getSecond();
            case MILLIS, MICROS, NANOS -> time.getNano() / (int) Numbers.powerOfTen(NANO_DIGITS - digits);
            case OFFSET, ZONE -> throw new IllegalStateException(this + " is no number");
        };
    }
}
