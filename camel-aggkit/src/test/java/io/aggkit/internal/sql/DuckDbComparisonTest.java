package io.aggkit.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Exploring;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each expression gives what DuckDB gives, on typed values and on the same values as the text of a file. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DuckDbComparisonTest {
    private static final int ROWS = 300;
    private static final int RANDOM_EXPRESSIONS = 150;
    /** This many forms at the start of each list have no holes. */
    private static final int LEAVES = 3;

    private static final List<String> NUMBERS = List.of(
            "i::bigint",
            "j::bigint",
            "2::bigint",
            "N + N",
            "N - N",
            "N * N",
            "N % 3",
            "(N)",
            "(-(N))",
            "abs(N)",
            "coalesce(N, N)",
            "case when C then N else N end",
            "case N when N then N end",
            "cast(C as bigint)",
            "if(C, N, N)");
    private static final List<String> CONDITIONS = List.of(
            "i > 0",
            "s like 'a%'",
            "x is null",
            "C and C",
            "C or C",
            "not C",
            "(C)",
            "N < N",
            "N = N",
            "N is not null",
            "N not between N and N",
            "N in (N, N)",
            "N is distinct from N",
            "(C) = (C)",
            "(C) is not true",
            "coalesce(C, C)",
            "case when C then C end");
    private static final String EXPRESSIONS = """
            i + j * 2 - 1; i - -j; -i * j; x + y; x - i; x * y; i / nullif(j, 0); x / nullif(y, 0); i % nullif(j, 0)
            x % 0.7; i // nullif(j, 0); (i + 1) * (j - 1); s || i + 1; i + 1 || s || t
            i = j; i == 1; i <> 1; i != j; x < i; x <= y; x > 0.5; i >= j; s = t; s < t; s >= 'b'; (i > 0) = (j > 0)
            i > 0 and j > 0; i > 0 or j > 0 or s = 'a'; not i > 0 and j > 0; not (i > 0 or j > 0) or x > 0 and y > 0
            i is null; s is not null; (i > 0) is true; (i > 0) is not false; i is distinct from j; s is not distinct from t
            i in (1, 2); i not in (1, 2, 3, -4); i in (j, 1, null); i not in (j, 2); s in ('a', 'b', 'ab', 'B')
            i between -1 and j; x not between y and 5; d between date '2020-01-01' and '2024-01-01'
            s like 'a%'; s like '%a_b%'; s not like '_'; s like t; s ilike '%Ab%'; s like '%!%%' escape '!'; s like '%a%b'
            case when i > 0 then s when j > 0 then t end; case i when 1 then x when j then y else 0 end
            case when i > 0 then j > 0 else j < 0 end; if(i > 0, x, y); coalesce(i, j, 0); ifnull(s, t); nullif(i, j)
            greatest(i, j, x); least(s, t); least(d, e)::date
            lower(s); upper(s); trim(s); ltrim(s); rtrim(s, 'ab'); trim(s, t); length(s); concat(s, i, t)
            substring(s, i); substring(s, i, j); substring(s from 2 for 2); replace(s, 'a', t); replace(s, t, 'x')
            split_part(s, 'a', i); chr(i + 70); starts_with(s, t); ends_with(s, t); contains(s, t)
            regexp_matches(s, 'a.?b'); regexp_extract(s, '[ab]+'); regexp_extract(s, '(a)(b)?', 2)
            abs(x); abs(((x))); abs((x + 1) * (y)); sign(x); round(x); round(x, 1); round(x, -1); trunc(x); floor(x); ceil(x); pow(x, 2); pow(2, i)
            sqrt(abs(x)); ln(abs(x) + 1); log10(abs(x) + 1); exp(i)
            cast(x as integer); x::decimal(9, 1); cast(x as double); cast(x as varchar); cast(i > 0 as int); abs(i)::boolean
            try_cast(s as int); try_cast(x * 10 as tinyint); cast(at as date); cast(d as timestamp); cast(at as time)
            cast(i as varchar) < cast(j as varchar)
            year(d); quarter(d); month(at); week(d); day(at); isodow(d); hour(at); minute(at); second(at); hour(d)
            extract(year from d); date_part('month', d); d < at; d = date '2024-02-29'; at > timestamp '2010-01-01 10:00:00'
            date_trunc('year', d); date_trunc('quarter', at); date_trunc('week', d); date_trunc('day', at); date_trunc('hour', at)
            date_diff('year', d, e); date_diff('quarter', d, e); date_diff('month', d, e); date_diff('week', d, e)
            date_diff('day', d, at); date_diff('hour', d, at); date_diff('minute', at, d); date_diff('second', d, at)
            time_bucket(interval '7 minutes', at); time_bucket(interval '2 weeks', d); time_bucket(interval '5 months', at)
            d + interval '1 month'; d - interval 36 hour; at + interval '1 year 2 days'; interval '90' minute + at
            d + i; d - e; d - 1; epoch_ms(at); epoch_ms(i * 100000)
            left(s, i); right(s, i); left(u, 2); right(u, -1); lpad(s, i + 4, t); rpad(s, i + 4, t); lpad(i, 3, '0')
            strpos(s, t); strpos(s, ''); concat_ws(t, s, i, u); concat_ws('-', l, s, string_split(s, 'a')); md5(s); md5(u)
            strip_accents(u); strip_accents(s); len(s); len(l); length(l); array_length(l); l[i]; l[-1]; list_extract(l, j)
            string_split(s, t)[i]; string_split(s, '')[i]; len(string_split(s, t)); concat_ws('|', string_split(s, t))
            string_split(s, 'a')[2]; split_part(s, '', i); split_part(s, t, i); replace(s, '', 'x'); -l[1] * 2; l[1]::varchar
            regexp_replace(s, 'a', t); regexp_replace(s, '[^ab]', '', 'g'); regexp_replace(s, 'b|É', '$1', 'gi')
            regexp_replace(s, '(a)(b)?', '<\\2\\1\\0\\\\>', 'g'); regexp_replace(s, 'a*', '-', 'g'); regexp_replace(s, '', '-', 'g')
            regexp_replace(s, '^.|.$', '#', 'g'); regexp_replace(s, '|a', '-', 'g'); regexp_replace(s, 'B', '-', 'icg')
            regexp_replace(s || '.', '.', '-', 'l'); regexp_replace(s || chr(10) || t, '.+', '-', 's')
            regexp_replace(s || chr(10) || t, '^.', '-', 'gm'); regexp_replace(s, '(.)', '\\1' || t, 'g')
            isoyear(d); isoyear(n); extract(isoyear from n); last_day(d); last_day(n); strftime('%d.%m.%Y', d)
            strftime(n, '%a %A %w %u %d %-d %b %h %B %m %-m %y %-y %Y %G %j %-j %U %W %V %% é'); strftime(d, '%c|%x|%X|%T|%z|%Z')
            strftime(n, '%H %-H %I %-I %p %M %-M %S %-S %f %g'); strptime(strftime(n, '%c.%f'), '%c.%f')
            strptime(strftime(at, '%A, %-d %B %y %-I:%M %p'), '%A, %d %B %y %I:%M %p'); strptime(strftime(d, '%Y%m%d'), '%Y%m%d')
            strptime(strftime(n, '%G-W%V-%u'), '%G-W%V-%u'); strptime(strftime(n, '%G %V'), '%G %V')
            strptime(strftime(n, '%Y %U %w'), '%Y %U %w'); strptime(strftime(n, '%Y %W %w'), '%Y %W %w')
            strptime(strftime(n, '%Y %U'), '%Y %U'); strptime(strftime(n, '%Y %W'), '%Y %W'); strptime(strftime(n, '%j/%Y'), '%j/%Y')
            strptime(upper(strftime(n, ' %b   %d %X ')), '%b  %d %X'); try_strptime(i + 27 || '.' || j || '.2023', '%d.%m.%Y')
            try_strptime(i * 4 || ':' || j * 12, '%H:%M'); try_strptime(i * 3 || 'pm', '%I%p'); try_strptime(s, '%Y')
            try_strptime(i || '.' || j * 7, '%S.%g'); at - d > interval 1000 day; n - m > interval 2 hour; interval '-90 minutes' <= n - m
            n - m between interval '-1 day' and interval '1 day 2 hours'; n - m not between null and interval 1 hour
            n + interval 1 hour - m < interval 0 second; (n - m) is distinct from interval 0 hour
            """;
    /** These are compared in several zones. The moments z and w, and the local time c, lie near changes of the clocks. */
    private static final String IN_ZONES = """
            strftime(z, '%c %z %Z'); last_day(z); isoyear(z); isoyear(timezone('UTC', n)); last_day(timezone('UTC', n))
            timezone('Europe/Berlin', z); timezone('america/new_york', c); timezone(zone, z); timezone(zone, c); timezone(zone, d)::timestamptz
            timezone('Asia/Tokyo', timezone(zone, c)); strftime(timezone(zone, z), '%c'); hour(timezone(zone, z))
            strptime(strftime(z, '%c%z'), '%c%z'); strptime(strftime(c, '%c ') || zone, '%c %Z')
            try_strptime(strftime(c, '%c -0') || i || '30', '%c %z'); z - w = interval 1 day; z - w <> interval 1 hour
            z - w > interval 2 hour; z - w >= interval 24 hour; z - w < interval '-23 hours'; z - w <= interval 36 hour
            z - w between interval 23 hour and interval 25 hour; z - w in (interval 1 hour, interval 2 hour, interval 0 day, interval 1 day)
            """;

    private static final List<String> ZONES = List.of("UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata");
    private static final List<LocalDateTime> CLOCK_CHANGES = Stream.of(
                    "2024-03-31T02:00", "2024-10-27T02:00", "2024-03-10T02:00", "2024-11-03T02:00")
            .map(LocalDateTime::parse)
            .toList();

    private final Random random = new Random(Exploring.seed(3));
    private final Table typed = new Table();
    private final Table asText = new Table();
    private final List<List<@Nullable Object>> columns = new ArrayList<>();
    private Connection duckDb;

    @BeforeAll
    void fillTables() throws SQLException {
        for (String name : List.of("i", "j")) {
            add(name, () -> random.nextInt(13) - 6);
        }
        for (String name : List.of("x", "y")) {
            add(name, () -> BigDecimal.valueOf(random.nextInt(801) * 5L - 2000, 2));
        }
        add("s", () -> word(7));
        add("t", () -> word(3));
        for (String name : List.of("d", "e")) {
            add(name, () -> LocalDate.ofEpochDay(random.nextInt(25_000) - 2000));
        }
        add("at", () -> LocalDateTime.of(1995, 1, 1, 0, 0).plusSeconds(random.nextInt(1_000_000_000)));

        add("u", () -> word(6, List.of("a", "É", "ñ", "ø", "ß", "ǖ", "ệ", "й", "ά", "ガ", "한", "कि", "\uD83D\uDE00")));
        for (String name : List.of("n", "m")) {
            addByRow(
                    name,
                    row -> LocalDateTime.of(1960 + row % 90, 1, 1, 0, 0)
                            .plusSeconds(random.nextLong(-400_000, 400_000))
                            .plusNanos(random.nextInt(1_000_000) * 1000L));
        }
        for (String name : List.of("z", "w")) {
            addByRow(name, row -> nearClockChange(row).atOffset(ZoneOffset.ofHours(random.nextInt(3))));
        }
        addByRow("c", this::nearClockChange);
        add("zone", () -> ZONES.get(random.nextInt(ZONES.size())));
        add(
                "l",
                () -> Stream.generate(() -> random.nextInt(6) == 0 ? null : random.nextInt(100))
                        .limit(random.nextInt(5))
                        .toList());

        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("create table data (i int, j int, x decimal(9, 2), y decimal(9, 2), s text, t text,"
                    + " d date, e date, \"at\" timestamp, u text, n timestamp, m timestamp, z timestamptz, w timestamptz,"
                    + " c timestamp, zone text, l int[])");
        }
        try (PreparedStatement insert =
                duckDb.prepareStatement("insert into data values (?" + ", ?".repeat(columns.size() - 1) + ")")) {
            for (int row = 0; row < ROWS; row++) {
                for (int place = 0; place < columns.size(); place++) {
                    insert.setString(place + 1, text(columns.get(place).get(row)));
                }
                insert.execute();
            }
        }
    }

    @AfterAll
    void close() throws SQLException {
        duckDb.close();
    }

    private void add(String name, Supplier<Object> value) {
        addByRow(name, row -> value.get());
    }

    private void addByRow(String name, IntFunction<Object> value) {
        List<@Nullable Object> values = IntStream.range(0, ROWS)
                .mapToObj(row -> random.nextInt(8) == 0 ? null : value.apply(row))
                .toList();
        columns.add(values);
        typed.with(name, values.toArray());
        asText.with(
                name,
                values.stream()
                        .map(cell -> cell instanceof List ? cell : text(cell))
                        .toArray());
    }

    private LocalDateTime nearClockChange(int row) {
        return CLOCK_CHANGES
                .get(row % CLOCK_CHANGES.size())
                .plusDays(random.nextInt(3) - 1L)
                .plusMinutes(30L * (row % 8 < 4 ? random.nextInt(-3, 3) : random.nextInt(-2, 14)));
    }

    private String word(int longest) {
        return word(longest, List.of("a", "a", "b", "b", "B", " ", "%", "_", "é", "\uD83D\uDE00"));
    }

    /** It is never blank, which would be a missing value. */
    private String word(int longest, List<String> letters) {
        String word = random.ints(random.nextInt(longest), 0, letters.size())
                .mapToObj(letters::get)
                .collect(Collectors.joining());
        return word.isBlank() ? "a" : word;
    }

    private static @Nullable String text(@Nullable Object value) {
        return value == null ? null : Values.text(value);
    }

    Stream<String> expressions() {
        return Stream.concat(
                Stream.of(EXPRESSIONS.split("; |\n")),
                Stream.generate(() -> expand("C", 4)).limit(RANDOM_EXPRESSIONS));
    }

    /** Replaces each C by a condition and each N by a number. Few get brackets, so that precedence decides. */
    private String expand(String form, int depth) {
        return Pattern.compile("[CN]").matcher(form).replaceAll(hole -> {
            List<String> forms = hole.group().equals("C") ? CONDITIONS : NUMBERS;
            return expand(forms.get(random.nextInt(depth > 0 ? forms.size() : LEAVES)), depth - 1);
        });
    }

    @ParameterizedTest
    @MethodSource("expressions")
    void givesWhatDuckDbGives(String sql) throws SQLException {
        compare(sql, "UTC", Conventions.DEFAULT);
    }

    Stream<String> expressionsInZones() {
        return Stream.of(IN_ZONES.split("; |\n"));
    }

    @ParameterizedTest
    @MethodSource("expressionsInZones")
    void givesWhatDuckDbGivesInEachZone(String sql) throws SQLException {
        compare(sql, "UTC", Conventions.DEFAULT);
        for (String zone : ZONES) {
            compare(
                    sql,
                    zone,
                    new Conventions(true, Set.of(), '.', Dates.of(null).inZone(zone), Limits.DEFAULT));
        }
    }

    private void compare(String sql, String zone, Conventions conventions) throws SQLException {
        List<@Nullable String> expected = new ArrayList<>();
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("set TimeZone = '" + zone + "'");
            // DuckDB pads no numbers.
            String query = sql.replaceAll("\\bat\\b", "\"at\"").replace("lpad(i,", "lpad(i::text,");
            try (ResultSet rows = statement.executeQuery("select " + query + " from data order by rowid")) {
                boolean timestamps = rows.getMetaData().getColumnTypeName(1).equals("TIMESTAMP");
                while (rows.next()) {
                    expected.add(comparable(timestamps ? rows.getObject(1, LocalDateTime.class) : rows.getObject(1)));
                }
            }
        }

        for (Table table : List.of(typed, asText)) {
            assertThat(table.eval(sql, conventions).stream()
                            .map(DuckDbComparisonTest::comparable)
                            .toList())
                    .as("%s in %s", sql, zone)
                    .containsExactlyElementsOf(expected);
        }
    }

    /** Numbers to 14 digits, and a date as its midnight. */
    private static @Nullable String comparable(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        String text = Values.text(value);
        if (text.matches("-?\\d+(\\.\\d+)?")) {
            return new BigDecimal(text)
                    .round(new MathContext(14))
                    .stripTrailingZeros()
                    .toPlainString();
        }
        Temporal time = Dates.temporal(value);
        return time == null || time instanceof LocalTime
                ? text
                : Dates.of(null).instant(time).toString();
    }
}
