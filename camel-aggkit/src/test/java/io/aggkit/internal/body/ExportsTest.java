package io.aggkit.internal.body;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.internal.input.Body;
import io.aggkit.internal.value.OpeningRows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms in which banks, shops and spreadsheets write a table. */
final class ExportsTest {
    private static final String SUM = "group?select=sum(v) as v";
    private static final String COUNT = "group?select=count(*) as n";

    /** A slash between spaces stands for a line end. */
    private static String run(String step, String lines) {
        return Steps.csv(step, lines.replace(" / ", "\n").replace("~", "") + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '`', textBlock = """
            k,v / a,$954.38 / b,"$1,075.77" / c,($80.00) / d,-$1 / e,$-1 / f,$(1) ! 1947.15
            k;v / a;1.893,98 € / b;481,16- / c;5,- € / d;EUR 1            ! 1418.82
            k;v / a;1.234.567 / b;1.000                                    ! 1235567
            k;v / a;2.150 / b;19,47                                        ! 2169.47
            k;v / a;1.200 / b;0.5                                          ! 1.700
            k,v / a,"1,200" / b,0.5                                        ! 1200.5
            k,v / a,1.200 / b,2                                            ! 3.200
            k,v / a,1 / K,V / b,2 / \ufeff"k","v" / c,3                    ! 6
            k,v / Total,5 / a,1 / Total Wine,2                             ! 8
            d,k,v / 2024-03-03,TOTAL 4711 PARIS,30 ! 30
            v,k / 1,a / 2,#3 / 4,# b                                       ! 7
            """)
    void numbersAreReadAsTheFileProves(String lines, String total) {
        assertThat(run(SUM, lines)).isEqualTo("[{'v':" + total + "}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '`', textBlock = """
            k;v / a;1.200 / b;900                      ! decimalMark  ! decimalMark=,    ! 2100
            k|v|w / a|2.150|19,47                      ! decimalMark  ! decimalMark=,    ! 2150
            k,v / a,1 / b,2 / Total,3                  ! footerLines=1 ! footerLines=1   ! 3
            k,v / a,1 / b,2 / Total,3                  ! footerLines=0 ! footerLines=0   ! 6
            k;v / a;1 / Summe:;1 / ~ / Stand: heute    ! footerLines=2 ! footerLines=2   ! 1
            d,k,v / 1,a,1 / ,GRAND TOTAL (1 row),1     ! footerLines=1 ! footerLines=1   ! 1
            k,v / a,1 / b,2 / Total,3 / Average,1.5    ! footerLines=2 ! footerLines=2   ! 3
            k,v / a,1 / b,2 / Report Total,3           ! footerLines=1 ! footerLines=1   ! 3
            k,v / a,1 / b,2 / ~ / ,3                   ! footerLines=1 ! footerLines=1   ! 3
            k,v / a,1 / (1 row)                        ! footerLines=1 ! footerLines=1   ! 1
            k,v / a,1 / a,2 / a Total,3 / b,4 / c,5    ! where        ! where=k not like '%Total' ! 12
            k,v / a,1 / b,2 / k,v,fee / c,4,1          ! headerLine   ! headerLine=4     ! 4
            k,v / a,1 / -----                          ! footerLines=1 ! footerLines=1   ! 1
            k,v / a,1 / # note / b,2                   ! comment=#    ! comment=#        ! 3
            k,v / a,1 / # 5 / b,2                      ! comment=none ! comment=none     ! 3
            k,v / "a \\"b\\", c",1                     ! escape=\\    ! escape=\\        ! 1
            k\tn\tv / a\t"x\t1 / b\t5"\t2              ! quote=none   ! quote=none       ! 3
            k\tn\tv / a\t"x\t1 / b\t5"\t2              ! quote="      ! quote="          ! 2
            k\tv / "a" b\t1                            ! quote=none   ! quote=none       ! 1
            k,v / a,$5 / b,€7                          ! two currencies, $ and € ! where=k = 'a' ! 5
            v / 1,234.5 / 2                            ! headerLine   ! headerLine=1     ! 1236.5
            """)
    void whatIsUnclearNamesTheOptionThatSettlesIt(String lines, String words, String option, String total) {
        assertThatThrownBy(() -> run(SUM, lines)).hasMessageContaining(words);
        assertThat(run(SUM + "&" + option, lines)).isEqualTo("[{'v':" + total + "}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '`', textBlock = """
            #id,shop / 1,a / 2,b                                      !
            #Exported by the till, desk 2 / k,v / a,1 / b,2           !
            sep=^ / k^v / a^1 / b^2                                   !
            "Account:";"1"; / "From:";"01.01.2024"; / ~ / "Day";"Payee";"Sum"; / "02.01.2024";"a";"1,5"; / "03.01.2024";"b";"2"; !
            Account;Current / From;01.01.2024 / To;31.01.2024 / Opening:;1,00 / Closing:;4,50 / ~ / Day;Payee;Sum / 02.01.2024;a;1,5 / 03.01.2024;b;2 !
            Results,, / team,2023,2024 / a,1,2 / b,3,4                !
            team,2023,2024 / ~ / a,won,lost / b,lost,won              !
            k,v,, / a,1,, / ~ / b,2,,checked                          !
            name / Berg, Anna / Hill, Tom                             ! 1
            For,Ann / Account,Current / ~ / k,v / a,1 / b,2           ! 4
            Staff, / name,city / a,b / c,d                            ! 2
            # x,y / 1,2 / 3,4                                         ! 1
            """)
    void theFirstLineIsTheHeaderUnlessTheFileShowsOtherwise(String lines, Integer headerLine) {
        if (headerLine != null) {
            assertThatThrownBy(() -> run(COUNT, lines)).hasMessageContainingAll("headerLine", "ine " + headerLine);
        }
        assertThat(run(COUNT + (headerLine == null ? "" : "&headerLine=" + headerLine), lines))
                .isEqualTo("[{'n':2}]");
    }

    @Test
    void aLineOfTotalsIsAFaultOnlyIfItReachesTheOperation() {
        String text = "k,v / a,1 / b,2 / Total,3";
        assertThat(run(SUM + "&where=k <> 'Total'", text)).isEqualTo("[{'v':3}]");
        assertThat(run(SUM + "&where=row_number() < 3&sortInput=v", text)).isEqualTo("[{'v':3}]");
        assertThatThrownBy(() -> run(SUM + "&where=row_number() < 3&sortInput=v desc", text))
                .hasMessageContaining("footerLines");
    }

    @Test
    void aHeaderInAnotherOrderIsRefused() {
        assertThatThrownBy(() -> run(COUNT, "k,a,b / " + "x,1,2 / ".repeat(200) + "k,b,a / x,2,1"))
                .hasMessageContainingAll("line 202", "another order");
    }

    @Test
    void aSecondTableIsNeitherDroppedNorAddedInSilence() {
        assertThatThrownBy(() -> run(COUNT, "k,v / a,1 / b,2 / ~ / unit,count,sum / EUR,2,3"))
                .hasMessageContaining("headerLine");
        assertThatThrownBy(() -> run(COUNT, "k,v / a,1 / v,k / 2,b")).hasMessageContaining("another order");
        assertThatThrownBy(() -> run(SUM, "Account,111 / k,v / a,1 / Account,222 / k,v / a,1"))
                .hasMessageContainingAll("Line 4", "title");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 50, 1 << 16})
    void theTotalsOfJoinedFilesAreFoundWhereverChunksEnd(int chunkBytes) {
        String file = "k,v\n" + "a,1\n".repeat(2000) + "Total,2000\n";
        Function<String, Object> sum =
                options -> Steps.pipeline(SUM + "&format=csv" + options, Steps.chunksOf(chunkBytes))
                        .process(Body.of(file + file));
        assertThatThrownBy(() -> sum.apply("&footerLines=1")).hasMessageContainingAll("Line 2002", "where");
        assertThat(sum.apply("&where=k <> 'Total'")).hasToString("[{v=4000}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3/4/24", "03-Apr-24", "03.04.2024 10:00", "3/4/2024 9:05:30 PM", "Apr-24"})
    void theDateFormatThatAnErrorSuggestsReadsTheDate(String date) {
        String step = "group?by=month(d) as m&select=count(*) as n";
        String message =
                Assertions.catchThrowable(() -> run(step, "d / " + date)).getMessage();
        String pattern = message.replaceFirst(".*such as (.*?)( or |;).*", "$1");
        assertThat(run(step + "&dateFormat=" + pattern, "d / " + date)).isEqualTo("[{'m':4,'n':1}]");
    }

    @ParameterizedTest
    @CsvSource({
        "25. 3. 2024, 1. 4. 2024",
        "25.03.2024 10:00 Uhr, 01.04.2024 10:00 Uhr",
        "2024年9月1日, 2024年10月1日",
        "2024-03-01 10:00 GMT+2, 2024-03-01 09:00 GMT"
    })
    void datesOfOtherLandsOrderAsDates(String earlier, String later) {
        assertThat(run("group?select=max(d) as d", "d / " + earlier + " / " + later))
                .isEqualTo("[{'d':'" + later + "'}]");
    }

    @Test
    void aLateCellOfAnUnnamedColumnIsKept() throws IOException {
        String rows = "a,1,, / ".repeat(300) + "b,2,,late";
        assertThat(run("list", "k,v,, / " + rows)).endsWith("{'k':'b','v':'2','c4':'late'}]");
        assertThat(run("group?select=count(c4) as n", "k,v,, / " + rows)).isEqualTo("[{'n':1}]");
        String ragged = "a,1\n".repeat(3000) + "b,2,late\n";
        assertThat(run("group?header=false&select=count(c3) as n", ragged)).isEqualTo("[{'n':1}]");
        assertThatThrownBy(() -> run("group?header=false&select=count(c4)", ragged))
                .hasMessageContaining("no column 'c4'");
        try (InputStream text = (InputStream)
                Steps.run("list?format=csv&header=false&outputFormat=csv&outputType=StreamList", ragged)) {
            assertThat(new String(text.readAllBytes(), StandardCharsets.UTF_8))
                    .startsWith("c1,c2,c3\n")
                    .endsWith("b,2,late\n");
        }
    }

    @Test
    void maxColumnsHoldsPastTheParsersOwnLimit() {
        String names =
                IntStream.rangeClosed(1, 20_000).mapToObj(place -> "n" + place).collect(Collectors.joining(","));
        assertThat(run("group?select=sum(n20000) as v", names + " / " + "1,".repeat(19_999) + "7"))
                .isEqualTo("[{'v':7}]");
        assertThatThrownBy(() -> run(COUNT, names + ",more / 1")).hasMessageContaining("maxColumns");
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 1 << 16})
    void onlyTheOpeningRowsProveAndALaterRowMustAgree(int chunkBytes) {
        BiFunction<String, String, Object> read = (select, text) -> Steps.pipeline(
                        "group?format=csv&select=" + select + " as v", Steps.chunksOf(chunkBytes))
                .process(Body.of(text));
        String between = "a;1\n".repeat(OpeningRows.ROWS - 2);
        assertThat(read.apply("sum(v)", "k;v\na;1.000\n" + between + "a;0,5\n")).hasToString("[{v=1998.5}]");
        assertThatThrownBy(() -> read.apply("sum(v)", "k;v\na;1.000\na;1\n" + between + "a;0,5\n"))
                .hasMessageContainingAll("1.000", "decimalMark");
        assertThatThrownBy(() -> read.apply("sum(v)", "k;v\na;1.000\na;0,5\n" + between + "a;0.5\n"))
                .hasMessageContainingAll("row 1001", "decimalMark");
        String days = "d\n03/04/2024\n" + "25/03/2024\n".repeat(OpeningRows.ROWS);
        assertThat(read.apply("max(d)", days)).hasToString("[{v=03/04/2024}]");
        assertThat(read.apply("month(first(d))", days)).hasToString("[{v=4}]");
        assertThatThrownBy(() -> read.apply("max(d)", days + "03/25/2024\n"))
                .hasMessageContainingAll("row 1002", "dateFormat");
    }

    @Test
    void aCastLetsNothingUnclearThrough() {
        assertThatThrownBy(() -> run("group?select=sum(try_cast(v as decimal))", "k;v / a;1,234 / b;x"))
                .hasMessageContaining("decimalMark");
        assertThatThrownBy(() -> run("group?select=sum(v::decimal)", "k,v / a,$1 / b,£2"))
                .hasMessageContaining("two currencies");
    }

    @Test
    void moneyAndPercentagesOrderByValue() {
        String text = "k,v,r / a,$9.50,9% / b,$120.00,100% / c,$20,12.5%";
        assertThat(run("group?select=max_by(k, v) as v, max(r) as r, count(*) filter (where r > '10%') as n", text))
                .isEqualTo("[{'v':'b','r':'100%','n':2}]");
        assertThatThrownBy(() -> run("group?select=sum(r)", text)).hasMessageContaining("'9%' is not a number");
    }

    @Test
    void aDelimiterThatTheHeaderLacksIsRefused() {
        assertThatThrownBy(() -> run("list?delimiter=;", "Sales / ~ / k,v / a,1"))
                .hasMessageContaining("outputDelimiter");
        assertThat(run("list?delimiter=;", "name / Berg, Anna")).isEqualTo("[{'name':'Berg, Anna'}]");
    }
}
