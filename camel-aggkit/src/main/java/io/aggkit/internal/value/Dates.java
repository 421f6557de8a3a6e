package io.aggkit.internal.value;

import io.aggkit.AggkitException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times. Each comes out as a {@link LocalDate}, {@link LocalDateTime}, {@link OffsetDateTime} or
 * {@link LocalTime}, whatever the machine's locale and zone.
 */
public final class Dates {
    private static final Set<String> NAME_STARTS = Stream.<Enum<?>>concat(
                    Stream.of(Month.values()), Stream.of(DayOfWeek.values()))
            .map(name -> name.name().substring(0, 3).toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    private static final int SHORTEST = "9am".length();
    private static final int LONGEST = 64;
    private static final int ISO_DATE_LENGTH = "2024-03-01".length();
    private static final int ISO_SECONDS_LENGTH = "2024-03-01T10:20:30".length();
    private static final int NANO_DIGITS = 9;
    private static final ZonedDateTime SAMPLE = ZonedDateTime.of(2024, 11, 23, 17, 45, 56, 0, ZoneId.of("UTC"));

    private static final String CLOCK = "(?<hour>\\d\\d?)(?=:| ?[ap]\\.?m)"
            + "(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9})\\d*)?)?)?"
            + "(?: ?(?<half>[ap])\\.?m\\.?)?";
    private static final String ZONE =
            "(?: ?(?<utc>Z|UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?|(?<=[CT])[-+]\\d)?(?:\\[(?<region>[\\w/+-]+)])?(?: ?\\(?(?<name>(?-i:[A-Z]{2,4}T|MES?Z|MSK|WIB))\\)?)?)";
    private static final String TIME = "(?:(?:T|:|,? +(?:at )?)" + CLOCK + "(?: Uhr)?" + ZONE + ")?";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\\.?,? +)?";
    private static final String MONTH_NAME = "(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
            + "|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?";
    private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?";
    private static final String YEAR = "(?<year>\\d{4})";
    private static final String GAP = "(?:[-/]|,? *)";
    private static final String MONTH_NUMBER = "(?<month>0[1-9]|1[0-2])";
    private static final String SOME_DAY = "(?:0?[1-9]|[12]\\d|3[01])";

    private static final List<Pattern> DAYS = List.of(
            form(WEEKDAY + YEAR + "(?<mark>[-/.])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)" + TIME),
            form(YEAR + "[\u5e74\ub144] ?(?<month>\\d\\d?)[\u6708\uc6d4] ?(?<day>\\d\\d?)[\u65e5\uc77c]" + TIME),
            form(WEEKDAY + DAY + GAP + MONTH_NAME + GAP + YEAR + TIME),
            form(WEEKDAY + MONTH_NAME + GAP + DAY + "(?:[-/]|, *| +)" + YEAR + TIME),
            form(WEEKDAY + YEAR + GAP + MONTH_NAME + GAP + DAY + TIME),
            form(WEEKDAY + MONTH_NAME + " +" + DAY + " " + CLOCK + ZONE + " " + YEAR));
    private static final List<Pattern> MONTHS = List.of(
            form(YEAR + "[-/]" + MONTH_NUMBER),
            form(MONTH_NUMBER + "/" + YEAR),
            form(MONTH_NAME + GAP + YEAR),
            form(YEAR + GAP + MONTH_NAME));
    private static final Pattern TIME_OF_DAY = form(CLOCK);
    private static final Pattern YEAR_LAST = form(
            WEEKDAY + "(?<first>" + SOME_DAY + ")(?<mark>[-/.]|\\. )(?<next>" + SOME_DAY + ")\\k<mark>" + YEAR + TIME);
    private static final Pattern WORD = Pattern.compile("(?<![\\w/])[A-Z]{3,4}(?![\\w/+-])");
    private static final int MONTHS_IN_YEAR = 12;
    private static final Pattern TWO_WAYS =
            form(WEEKDAY + "(?:" + SOME_DAY + "(?<mark>[-/.])" + SOME_DAY + "\\k<mark>(?:\\d\\d){1,2}|\\d\\d?[-/ ]"
                    + MONTH_NAME + "[-/ ]\\d\\d|" + MONTH_NAME.replace("<month>", ":") + "-\\d\\d)" + TIME);
    private static final Pattern UNREADABLE =
            form(MONTH_NAME + " +\\d\\d? \\d\\d:\\d\\d(?::\\d\\d)?|\\d\\d?\\. \\p{L}{3,9}\\.? \\d{4}");

    private final @Nullable String dateFormat;
    private final @Nullable DateTimeFormatter declared;

    private final @Nullable ZoneId timeZone;

    private Dates(@Nullable String dateFormat, @Nullable DateTimeFormatter declared, @Nullable ZoneId timeZone) {
        this.timeZone = timeZone;
        this.dateFormat = dateFormat;
        this.declared = declared;
    }

    /** @param dateFormat a {@link DateTimeFormatter} pattern that is tried before the built-in forms */
    public static Dates of(@Nullable String dateFormat) {
        if (dateFormat == null) {
            return new Dates(null, null, null);
        }
        try {
            DateTimeFormatter formatter = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(dateFormat)
                    // A strict yyyy is a year of an era, and gives no date without one.
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
            resolve(formatter.parse(formatter.format(SAMPLE)));
            return new Dates(dateFormat, formatter, null);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new AggkitException(
                    "dateFormat=" + dateFormat + " is not a pattern for a date or time: " + e.getMessage()
                            + ". Write it like dd/MM/yyyy HH:mm:ss",
                    e);
        }
    }

    /** @param name of a region such as Europe/Berlin, or an offset; null for UTC */
    public Dates inZone(@Nullable String name) {
        if (name == null) {
            return this;
        }
        ZoneId zone = ZoneNames.find(name);
        if (zone == null) {
            throw new AggkitException(
                    "Option timeZone takes a zone such as Europe/Berlin or an offset such as +02:00, not "
                            + Values.quote(name) + "." + Names.suggestion(name, ZoneId.getAvailableZoneIds()));
        }
        return new Dates(dateFormat, declared, zone);
    }

    Dates after(Dates earlier) {
        Dates patterned = declared != null ? this : earlier;
        return new Dates(patterned.dateFormat, patterned.declared, timeZone != null ? timeZone : earlier.timeZone);
    }

    /** The zone of date functions, of periods, and of times without an offset. */
    public ZoneId zone() {
        return timeZone == null ? ZoneOffset.UTC : timeZone;
    }

    public boolean hasFormat() {
        return declared != null;
    }

    public boolean hasZone() {
        return timeZone != null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Dates dates
                && Objects.equals(dateFormat, dates.dateFormat)
                && Objects.equals(timeZone, dates.timeZone);
    }

    @Override
    public int hashCode() {
        return Objects.hash(dateFormat, timeZone);
    }

    /**
     * The date or time that a text spells, or null if it is a word or a number. A month is its first day. The opening
     * rows of its column may tell the order of day and month.
     *
     * @throws UnusableValue if it reads two ways, or there is no such day
     */
    @Nullable
    Temporal parse(String text, OpeningRows opening, String column) {
        String spelled = Conventions.trim(text);
        try {
            if (declared != null && matches(declared, spelled)) {
                return withZoneName(resolve(declared.parse(spelled)), spelled);
            }
            Temporal iso = commonIso(spelled);
            return iso != null || !mayBeDate(spelled) ? iso : anyForm(spelled.replace('\u202f', ' '), opening, column);
        } catch (DateTimeException e) {
            throw new UnusableValue(
                    "is not a possible date" + (declared == null ? "" : " with dateFormat=" + dateFormat)
                            + ". Check dateFormat; if it stands for no value, name it in missing; if it is text, cast it to varchar");
        }
    }

    /** Java takes PDT for a region, whose offset changes, and picks one of the meanings of IST. */
    private Temporal withZoneName(Temporal time, String text) {
        if (time instanceof OffsetDateTime zoned && String.valueOf(dateFormat).indexOf('z') >= 0) {
            for (Matcher word = WORD.matcher(text); word.find(); ) {
                if (ZoneNames.isOne(word.group())) {
                    return zoned.withOffsetSameLocal(ZoneNames.offsetOf(word.group(), zoned.toLocalDateTime(), zone()));
                }
            }
        }
        return time;
    }

    private static boolean matches(DateTimeFormatter formatter, String text) {
        ParsePosition position = new ParsePosition(0);
        return formatter.parseUnresolved(text, position) != null && position.getIndex() == text.length();
    }

    private static Temporal resolve(TemporalAccessor fields) {
        LocalDate date = fields.query(TemporalQueries.localDate());
        LocalTime time = fields.query(TemporalQueries.localTime());
        if (time == null
                && (fields.isSupported(ChronoField.HOUR_OF_AMPM) || fields.isSupported(ChronoField.MINUTE_OF_HOUR))) {
            throw new DateTimeException("mm is the minute and needs HH, or hh with a; MM is the month");
        }
        if (date == null) {
            boolean hasDay = fields.isSupported(ChronoField.DAY_OF_MONTH);
            boolean hasMonth = fields.isSupported(ChronoField.MONTH_OF_YEAR);
            boolean hasYear = fields.isSupported(ChronoField.YEAR);
            if (time != null && !hasDay && !hasMonth && !hasYear) {
                return time;
            }
            if (hasDay || !hasMonth || !hasYear) {
                throw new DateTimeException("a date needs yyyy and MM");
            }
            date = YearMonth.from(fields).atDay(1);
        }
        if (time == null) {
            return date;
        }
        ZoneId zone = fields.isSupported(ChronoField.OFFSET_SECONDS)
                ? ZoneOffset.from(fields)
                : fields.query(TemporalQueries.zoneId());
        return zone == null ? date.atTime(time) : date.atTime(time).atZone(zone).toOffsetDateTime();
    }

    /** {@code 2024-03-01}, with or without {@code T10:20:30}, a fraction and {@code Z}. It takes no matcher. */
    private static @Nullable Temporal commonIso(String text) {
        int length = text.length();
        if (length < ISO_DATE_LENGTH || text.charAt(4) != '-' || text.charAt(7) != '-') {
            return null;
        }
        int year = digits(text, 0, 4);
        int month = digits(text, 5, 7);
        int day = digits(text, 8, 10);
        if ((year | month | day) < 0) {
            return null;
        }
        if (length == ISO_DATE_LENGTH) {
            return LocalDate.of(year, month, day);
        }
        if (length < ISO_SECONDS_LENGTH
                || (text.charAt(10) != 'T' && text.charAt(10) != ' ')
                || text.charAt(13) != ':'
                || text.charAt(16) != ':') {
            return null;
        }
        int end = text.charAt(length - 1) == 'Z' ? length - 1 : length;
        int nano = 0;
        if (end > ISO_SECONDS_LENGTH) {
            nano = text.charAt(ISO_SECONDS_LENGTH) == '.' ? nanos(text, ISO_SECONDS_LENGTH + 1, end) : -1;
        }
        int hour = digits(text, 11, 13);
        int minute = digits(text, 14, 16);
        int second = digits(text, 17, 19);
        if ((hour | minute | second | nano) < 0) {
            return null;
        }
        LocalDateTime time = LocalDateTime.of(year, month, day, hour, minute, second, nano);
        return end < length ? time.atOffset(ZoneOffset.UTC) : time;
    }

    /** Negative unless all are digits. */
    private static int digits(String text, int from, int to) {
        int number = 0;
        for (int i = from; i < to; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = number * 10 + digit;
        }
        return number;
    }

    private static int nanos(String text, int from, int to) {
        return to == from || to - from > NANO_DIGITS
                ? -1
                : digits(text, from, to) * (int) Numbers.powerOfTen(NANO_DIGITS - (to - from));
    }

    /** Every form has a digit, and at least a colon or two other characters, unless it is a month. */
    private static boolean mayBeDate(String text) {
        if (text.length() < SHORTEST || text.length() > LONGEST) {
            return false;
        }
        if (Character.isLetter(text.charAt(0))
                && !NAME_STARTS.contains(text.substring(0, 3).toLowerCase(Locale.ROOT))) {
            return false;
        }
        int digits = 0;
        boolean mark = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            digits += c >= '0' && c <= '9' ? 1 : 0;
            mark |= i > 0 && (c == ':' || c == '-' || c == '/');
        }
        boolean endsLikeTime = "mM.".indexOf(text.charAt(text.length() - 1)) >= 0;
        return digits > 0 && (mark || endsLikeTime || (digits >= 4 && text.length() - digits > 1));
    }

    private @Nullable Temporal anyForm(String text, OpeningRows opening, String column) {
        for (Pattern form : DAYS) {
            Matcher parts = form.matcher(text);
            if (parts.matches()) {
                return withTime(month(parts).atDay(Integer.parseInt(parts.group("day"))), parts);
            }
        }
        for (Pattern form : MONTHS) {
            Matcher parts = form.matcher(text);
            if (parts.matches()) {
                return month(parts).atDay(1);
            }
        }
        Matcher clock = TIME_OF_DAY.matcher(text);
        if (clock.matches()) {
            return time(clock);
        }
        Matcher numbers = YEAR_LAST.matcher(text);
        LocalDate day = declared == null && numbers.matches()
                ? yearLast(numbers, opening.proved(column, OpeningRows.ORDERS))
                : null;
        if (day != null) {
            return withTime(day, numbers);
        }
        if (UNREADABLE.matcher(text).matches()) {
            throw new UnusableValue(
                    "is a date without a year, or with a month that is not English. Cut out its parts with split_part; to take it as text, cast it to varchar");
        }
        if (TWO_WAYS.matcher(text).matches()) {
            throw declared == null
                    ? UnusableValue.ambiguous(
                            "is a date whose order of day, month and year is not known. Set dateFormat, such as "
                                    + DatePatterns.of(text) + "; if it is text, cast it to varchar")
                    : UnusableValue.ofAnotherReading(
                            "does not match dateFormat=" + dateFormat + ". Its own would be " + DatePatterns.of(text));
        }
        return null;
    }

    /** Null if it reads two ways. */
    private static @Nullable LocalDate yearLast(Matcher parts, int settled) {
        int first = Integer.parseInt(parts.group("first"));
        int next = Integer.parseInt(parts.group("next"));
        int order = settled | orderOf(first, next);
        if (order == OpeningRows.ORDERS) {
            throw UnusableValue.ambiguous("is among dates that have the day first, and dates that have the month first."
                    + " Set dateFormat, such as dd/MM/yyyy or MM/dd/yyyy, to see which rows differ");
        }
        int year = Integer.parseInt(parts.group("year"));
        if (order == OpeningRows.MONTH_FIRST) {
            return LocalDate.of(year, first, next);
        }
        return order == OpeningRows.DAY_FIRST || first == next ? LocalDate.of(year, next, first) : null;
    }

    private static int orderOf(int first, int next) {
        return (first > MONTHS_IN_YEAR) == (next > MONTHS_IN_YEAR)
                ? 0
                : first > next ? OpeningRows.DAY_FIRST : OpeningRows.MONTH_FIRST;
    }

    /** The one order of day and month in which the text is a date, else 0. */
    static int provedOrder(String text) {
        Matcher parts =
                mayBeDate(text) ? YEAR_LAST.matcher(Conventions.trim(text).replace('\u202f', ' ')) : null;
        return parts != null && parts.matches()
                ? orderOf(Integer.parseInt(parts.group("first")), Integer.parseInt(parts.group("next")))
                : 0;
    }

    private static YearMonth month(Matcher parts) {
        int year = Integer.parseInt(parts.group("year"));
        String spelled = parts.group("month");
        for (Month month : Month.values()) {
            if (month.name().regionMatches(true, 0, spelled, 0, 3)) {
                return YearMonth.of(year, month);
            }
        }
        return YearMonth.of(year, Integer.parseInt(spelled));
    }

    private Temporal withTime(LocalDate date, Matcher parts) {
        if (parts.group("hour") == null) {
            return date;
        }
        LocalTime time = time(parts);
        if (time == null) {
            throw new DateTimeException("There is no such time of day");
        }
        String offset = parts.group("offset");
        if (offset == null && parts.group("utc") == null) {
            LocalDateTime local = date.atTime(time);
            if (parts.group("name") != null) {
                return local.atOffset(ZoneNames.offsetOf(parts.group("name"), local, zone()));
            }
            return parts.group("region") == null
                    ? local
                    : local.atZone(ZoneId.of(parts.group("region"))).toOffsetDateTime();
        }
        return OffsetDateTime.of(date, time, offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
    }

    /** Null for {@code 25:70} and the like, which may be a score or a duration. */
    private static @Nullable LocalTime time(Matcher parts) {
        int hour = Integer.parseInt(parts.group("hour"));
        int minute = parts.group("minute") == null ? 0 : Integer.parseInt(parts.group("minute"));
        int second = parts.group("second") == null ? 0 : Integer.parseInt(parts.group("second"));
        String fraction = parts.group("fraction");
        String half = parts.group("half");
        if (hour > (half == null ? 23 : 12) || minute > 59 || second > 59) {
            return null;
        }
        if (half != null) {
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        return LocalTime.of(hour, minute, second, fraction == null ? 0 : nanos(fraction, 0, fraction.length()));
    }

    private static Pattern form(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }

    /** A Java date or time as one of the four types of this class, or null for any other value. */
    public static @Nullable Temporal temporal(Object value) {
        if (value instanceof String || value instanceof Number) {
            return null;
        }
        if (value instanceof LocalDate
                || value instanceof LocalDateTime
                || value instanceof OffsetDateTime
                || value instanceof LocalTime) {
            return (Temporal) value;
        }
        if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        if (value instanceof ZonedDateTime zoned) {
            return zoned.toOffsetDateTime();
        }
        if (value instanceof YearMonth month) {
            return month.atDay(1);
        }
        if (value instanceof Calendar calendar) {
            return OffsetDateTime.ofInstant(
                    calendar.toInstant(), calendar.getTimeZone().toZoneId());
        }
        return value instanceof Date date ? legacy(date) : null;
    }

    /** A driver makes JDBC's types from a wall-clock time in the default zone, so this gives the database's back. */
    private static Temporal legacy(Date value) {
        if (value instanceof java.sql.Timestamp timestamp) {
            return timestamp.toLocalDateTime();
        }
        if (value instanceof java.sql.Date date) {
            return date.toLocalDate();
        }
        return value instanceof java.sql.Time time
                ? time.toLocalTime()
                : value.toInstant().atOffset(ZoneOffset.UTC);
    }

    /** The moment of a date, with or without a time. One without an offset is in the {@linkplain #zone zone}. */
    public Instant instant(Temporal time) {
        return time instanceof OffsetDateTime moment
                ? moment.toInstant()
                : zoned(time).toInstant();
    }

    /** A date or a timestamp as it is in the zone. */
    public ZonedDateTime zoned(Temporal time) {
        if (time instanceof LocalDate date) {
            return date.atStartOfDay(zone());
        }
        return time instanceof LocalDateTime local
                ? local.atZone(zone())
                : Instant.from(time).atZone(zone());
    }

    /** What the clocks of the zone show at a date or a timestamp. */
    public LocalDateTime local(Temporal time) {
        if (time instanceof LocalDateTime local) {
            return local;
        }
        return time instanceof LocalDate day ? day.atStartOfDay() : LocalDateTime.ofInstant(instant(time), zone());
    }

    /** ISO 8601. A time always has its seconds. */
    static String text(Temporal time) {
        if (time instanceof LocalDate) {
            return time.toString();
        }
        if (time instanceof LocalTime) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return time instanceof LocalDateTime
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
                : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    }
}
