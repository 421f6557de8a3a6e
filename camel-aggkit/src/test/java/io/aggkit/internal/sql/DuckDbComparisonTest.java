package io.aggkit.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Exploring;
import io.aggkit.internal.value.Dates;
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
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
            """;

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

        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("create table data (i int, j int, x decimal(9, 2), y decimal(9, 2), s text, t text,"
                    + " d date, e date, \"at\" timestamp)");
        }
        try (PreparedStatement insert =
                duckDb.prepareStatement("insert into data values (?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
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
        List<@Nullable Object> values = Stream.generate(() -> random.nextInt(8) == 0 ? null : value.get())
                .limit(ROWS)
                .toList();
        columns.add(values);
        typed.with(name, values.toArray());
        asText.with(name, values.stream().map(DuckDbComparisonTest::text).toArray());
    }

    /** It is never blank, which would be a missing value. */
    private String word(int longest) {
        List<String> letters = List.of("a", "a", "b", "b", "B", " ", "%", "_", "é", "\uD83D\uDE00");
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
        List<@Nullable String> expected = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery(
                        "select " + sql.replaceAll("\\bat\\b", "\"at\"") + " from data order by rowid")) {
            boolean timestamps = rows.getMetaData().getColumnTypeName(1).equals("TIMESTAMP");
            while (rows.next()) {
                expected.add(comparable(timestamps ? rows.getObject(1, LocalDateTime.class) : rows.getObject(1)));
            }
        }

        assertThat(typed.eval(sql).stream()
                        .map(DuckDbComparisonTest::comparable)
                        .toList())
                .isEqualTo(expected);
        assertThat(asText.eval(sql).stream()
                        .map(DuckDbComparisonTest::comparable)
                        .toList())
                .isEqualTo(expected);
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
