package io.aggkit.internal.column;

import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/** Reads {@code 2024-03-01} and {@code 2024-03-01T10:20:30} from bytes, a word at a time. */
public final class IsoTexts {
    /** For bytes that have another form. */
    public static final long NONE = Long.MIN_VALUE;

    public static final int DATE_LENGTH = "2024-03-01".length();
    public static final int SECONDS_LENGTH = "2024-03-01T10:20:30".length();

    /** {@code 0000-00-} and {@code 00:00:00}, each with what shows a digit that is too large, or another sign. */
    private static final long YEAR_AND_MONTH = 0x2D30302D30303030L;

    private static final long TO_HIGH_BIT_IF_NO_MONTH = 0x7F76767F76767676L;
    private static final long MIDNIGHT = 0x30303A30303A3030L;
    private static final long TO_HIGH_BIT_IF_NO_CLOCK = 0x767A7F767A7F767AL;

    private static final int DAYS_IN_FOUR_YEARS = 1461;
    private static final int DAYS_BEFORE_1970 = 719_468 + 146_097;

    private IsoTexts() {}

    /** The day since 1970. */
    public static long day(byte[] text, int start) {
        long head = (long) TextColumn.WORDS.get(text, start) ^ YEAR_AND_MONTH;
        int tens = text[start + Long.BYTES] - '0';
        int ones = text[start + Long.BYTES + 1] - '0';
        long pairs = head * 10 + (head >>> Byte.SIZE);
        int year = (int) (pairs & 0xFF) * 100 + (int) (pairs >>> 16 & 0xFF);
        int month = (int) (pairs >>> 40 & 0xFF);
        int day = tens * 10 + ones;
        if ((((head + TO_HIGH_BIT_IF_NO_MONTH) | head) & ShortText.HIGH_BITS) != 0
                || (tens | ones | (9 - ones) | (month - 1) | (12 - month) | (day - 1)) < 0
                || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
            return NONE;
        }
        // Years that begin in March have their leap day last.
        int early = (month - 3) >>> 31;
        int years = year + 400 - early;
        return years * DAYS_IN_FOUR_YEARS / 4
                - years / 100
                + years / 400
                + (153 * (month - 3 + 12 * early) + 2) / 5
                + day
                - 1L
                - DAYS_BEFORE_1970;
    }

    /** The second of the day in the timestamp that starts here. */
    public static long second(byte[] text, int start) {
        long clock = (long) TextColumn.WORDS.get(text, start + DATE_LENGTH + 1) ^ MIDNIGHT;
        long pairs = clock * 10 + (clock >>> Byte.SIZE);
        long hour = pairs & 0xFF;
        byte separator = text[start + DATE_LENGTH];
        return (((clock + TO_HIGH_BIT_IF_NO_CLOCK) | clock) & ShortText.HIGH_BITS) != 0
                        || hour > 23
                        || (separator != 'T' && separator != ' ')
                ? NONE
                : hour * 3600 + (pairs >>> 24 & 0xFF) * 60 + (pairs >>> 48 & 0xFF);
    }

    /** Null unless all cells are as long as the first, and each is a time. */
    static @Nullable TimeColumn read(TextColumn texts) {
        int first = 0;
        while (first < texts.size() && texts.isMissing(first)) {
            first++;
        }
        int length = first == texts.size() ? 0 : texts.lengthAt(first);
        if (length != DATE_LENGTH && length != SECONDS_LENGTH && length != SECONDS_LENGTH + 1) {
            return null;
        }
        byte[] text = texts.utf8;
        NumberColumn seconds = new NumberColumn(texts.size());
        for (int row = 0; row < texts.size(); row++) {
            long cell = texts.cellOf(row);
            if (cell == TextColumn.MISSING) {
                seconds.setMissing(row);
                continue;
            }
            int start = TextColumn.start(cell);
            long day = TextColumn.length(cell) == length ? day(text, start) : NONE;
            long second = day == NONE || length == DATE_LENGTH ? 0 : second(text, start);
            if (day == NONE || second == NONE || (length > SECONDS_LENGTH && text[start + SECONDS_LENGTH] != 'Z')) {
                return null;
            }
            seconds.unscaled[row] = day * TimeColumn.SECONDS_PER_DAY + second;
        }
        return new TimeColumn(
                length == DATE_LENGTH
                        ? TimeColumn.Kind.DATE
                        : length == SECONDS_LENGTH ? TimeColumn.Kind.LOCAL : TimeColumn.Kind.UTC,
                seconds);
    }
}
