package io.aggkit.windows;

import static io.aggkit.windows.LiveRun.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import io.aggkit.AggkitException;
import io.aggkit.Exploring;
import io.aggkit.camel.Routes;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.LivePlan;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class WholeBodyWindowsTest {
    private static String windows(String options, String... times) {
        String csv = IntStream.range(0, times.length)
                .mapToObj(row -> times[row] + "," + (row + 1))
                .collect(Collectors.joining("\n", "at,v\n", ""));
        return ((String) Aggkit.parse(
                                "group?format=csv&eventTime=at&select=string_agg(v, '+')&outputFormat=csv&outputHeader=false&"
                                        + options)
                        .apply(csv))
                .strip()
                .replaceAll("\\R", " ");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "window=1d&timeZone=Europe/Berlin    | 2024-03-31T21:59:00Z      | 2024-03-31T00:00:00+01:00,2024-04-01T00:00:00+02:00",
                "window=24h&timeZone=Europe/Berlin   | 2024-10-27 23:59:59       | 2024-10-27T00:00:00+02:00,2024-10-28T00:00:00+01:00",
                "window=1h&timeZone=Europe/Berlin    | 2024-10-27T02:30:00+01:00 | 2024-10-27T02:00:00+01:00,2024-10-27T03:00:00+01:00",
                "window=1h&timeZone=Asia/Kolkata     | 2024-05-01T10:10:00Z      | 2024-05-01T15:00:00+05:30,2024-05-01T16:00:00+05:30",
                "window=1d&timeZone=America/Santiago | 2024-09-08 12:00:00       | 2024-09-08T01:00:00-03:00,2024-09-09T00:00:00-03:00",
                "window=1w                           | 5 May 2024                | 2024-04-29T00:00:00Z,2024-05-06T00:00:00Z",
                "window=3 months                     | 1969-12-31                | 1969-10-01T00:00:00Z,1970-01-01T00:00:00Z",
                "window=P1Y                          | 2024-02-29T10:00          | 2024-01-01T00:00:00Z,2025-01-01T00:00:00Z",
                "window=250ms                        | 1969-12-31T23:59:59.9999999Z | 1969-12-31T23:59:59.75Z,1970-01-01T00:00:00Z",
                "window=1mo&slide=row                | 2024-03-31T10:00:00Z      | 2024-02-29T10:00:00Z,2024-03-31T10:00:00Z",
                "window=1m&dateFormat=yyyy-dd-MM HH:mm:ss | 2024-01-02 10:00:30  | 2024-02-01T10:00:00Z,2024-02-01T10:01:00Z"
            })
    void windowsFollowTheCalendar(String options, String time, String bounds) {
        assertThat(windows(options, time)).isEqualTo(bounds + ",1");
    }

    @Test
    void timestampsInAFileAreReadAsAllOthers() {
        Random random = new Random(Exploring.seed(1));
        List<String> endings = List.of("", "Z", ".5", ".123456789Z", "+02:00", "-09:30", ".25+00:00", " UTC");
        List<Map<String, Object>> rows = IntStream.range(0, 3000)
                .mapToObj(n -> Routes.row(
                        "at",
                        LocalDateTime.of(2024, 10, 25, 0, 0, 1)
                                        .plusMinutes(random.nextInt(6000))
                                        .toString()
                                        .replace('T', random.nextBoolean() ? 'T' : ' ')
                                + endings.get(random.nextInt(endings.size()))))
                .toList();
        Aggkit<Object> moments =
                Aggkit.parse("group?eventTime=at&window=1s&slide=row&timeZone=Europe/Berlin&select=count(*)");
        assertThat(moments.format("csv").apply(Aggkit.list().outputFormat("csv").apply(rows)))
                .isEqualTo(moments.apply(rows));
    }

    @Test
    void windowsComeInTheOrderOfTheirFirstRows() {
        String[] times = {
            "2024-05-01T10:50:00Z",
            "2024-05-01T14:00:00Z",
            "2024-05-01T10:00:00Z",
            "2024-05-01T10:25:00Z",
            "2024-05-01T10:00:00Z"
        };
        UnaryOperator<String> members = options -> windows(options, times).replaceAll("\\S*,", "");
        assertThat(members.apply("window=30m")).isEqualTo("1 2 3+4+5");
        assertThat(members.apply("window=1h&slide=30m")).isEqualTo("1+3+4+5 1 2 2 3+4+5");
        assertThat(members.apply("sessionGap=25m")).isEqualTo("3+1+4+5 2");
        assertThat(members.apply("window=25m&slide=row")).isEqualTo("1+4 2 3+5 3+4+5 3+5");
    }

    @Test
    void aRowWithoutAKeyIsADistinctRowByItself() {
        List<Object> rows = List.of(
                at(null, "10:00:00", 1), at("a", "10:00:00", 2), at(null, "10:00:00", 3), at("a", "10:00:59", 4));
        assertThat((List<?>) Aggkit.distinct("k")
                        .eventTime("at")
                        .window(Duration.ofMinutes(1))
                        .apply(rows))
                .map(row -> ((Map<?, ?>) row).get("v") + " " + ((Map<?, ?>) row).get("window_end"))
                .containsExactly("1 2024-05-01T10:01Z", "2 2024-05-01T10:01Z", "3 2024-05-01T10:01Z");
    }

    @Test
    void listGivesAListPerKey() {
        List<Integer> rows = List.of(1, 2, 3, 4, 5, 7);
        assertThat(Aggkit.list().by("value % 2").apply(rows)).isEqualTo(List.of(List.of(1, 3, 5, 7), List.of(2, 4)));
        assertThat(Aggkit.list().by("value % 2").size(3).apply(rows))
                .isEqualTo(List.of(List.of(1, 3, 5), List.of(2, 4), List.of(7)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"1714557600 | epoch_ms", "10:00:00 | without a date", "soon | not a date", "' ' | needs one"})
    void aRowWithoutATimeIsRefused(String time, String advice) {
        assertThatThrownBy(() -> windows("window=1m", "2024-05-01", time))
                .hasMessageContainingAll("row 2", "column at", advice);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "group?window=1m                                              | needs the option eventTime",
                "group?eventTime=at                                           | needs the option window or sessionGap",
                "group?eventTime='at'&window=1m&grace=0                       | fixed value",
                "group?eventTime=at&window=1M                                 | 1mo",
                "group?eventTime=at&window=1m&slide=2m                        | would be in none",
                "group?eventTime=at&window=1mo&slide=1d                       | both in months",
                "group?eventTime=at&window=1m&sessionGap=1m                   | do not combine",
                "group?eventTime=at&window=1m&by=k&sorted=true                | do not combine",
                "group?eventTime=at&window=1m&by=window_start&grace=0         | two columns",
                "runs?by=k&window=1m                                          | belongs to distinct, group, pivot",
                "group?eventTime=at&window=1m                                 | needs the option grace",
                "group?eventTime=at&window=1m&grace=0&maxAge=1h               | closes once",
                "group?eventTime=at&window=1m&slide=row&grace=0&emit=change   | sent at once",
                "group?maxAge=1h&idleTimeout=1m                               | needs the option window"
            })
    void aWrongCombinationIsRefusedWithTheReason(String definition, String reason) {
        assertThatThrownBy(() -> LivePlan.of(Definition.parse(definition)))
                .isInstanceOf(AggkitException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aFoldRunsInWindowsThatNeedNoCombining() {
        Aggkit<Object> counted = Aggkit.group()
                .fold("n", first -> 0, (n, row) -> n + 1)
                .eventTime(row -> Instant.EPOCH.plusSeconds((Integer) row));
        assertThat((List<?>) counted.window("1m").apply(List.of(1, 61, 2)))
                .map(row -> ((Map<?, ?>) row).get("n"))
                .isEqualTo(List.of(2, 1));
        for (Aggkit<Object> combining : List.of(
                counted.window("1m").slide("1s"),
                counted.window("1m").slide("row"),
                counted.sessionGap(Duration.ofMinutes(1)))) {
            assertThatThrownBy(() -> combining.apply(List.of(1))).hasMessageContaining("fold cannot be combined");
        }
    }
}
