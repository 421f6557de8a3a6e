package io.aggkit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.Aggkit;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
final class YamlExamplesTest {
    @TempDir
    Path out;

    @Test
    void mergesCustomers() {
        assertWrites("merge-customers", "csv", """
                id,company,city,email,credit
                007,Harbour Books,Bergen,orders@harbour.example,0
                012,Market Paper,Porto,shop@market.example,1200
                7,Hill Maps,Graz,,250
                """);
    }

    @Test
    void reportsABanksExportInExcel() {
        Outcome.ofExample("bank-report", "out=" + out);
        assertThat(Aggkit.list().footerLines(0).outputFormat("csv").apply(out.resolve("bank-report.xlsx")))
                .asString()
                .isEqualToNormalizingNewlines("""
                        month,category,spent,percent
                        2026-01,rent,1200,80
                        2026-01,food,300,20
                        2026-01,Total,1500,100
                        2026-02,rent,1200,60
                        2026-02,food,150,7.5
                        2026-02,travel,650,32.5
                        2026-02,Total,2000,100
                        All,Total,3500,100
                        """);
    }

    @Test
    void rollsAReplyUpPerProduct() {
        assertWrites("product-totals", "csv", """
                name,orders,qty,revenue
                Blue pen,2,10,15.00
                Town map,1,1,4.00
                """);
    }

    @Test
    void nestsFlatRows() {
        assertWrites("nested-orders", "jsonl", """
                {"id":1,"shop":"Hill Maps","lines":[{"sku":"map","qty":5},{"sku":"pen","qty":2}]}
                {"id":2,"shop":"Market Paper","lines":[]}
                """);
    }

    @Test
    void totalsAFolderAndSetsBadRowsAside() {
        assertWrites("daily-files", "csv", """
                shop,total,last_day
                Hill Maps,19.75,2026-03-02
                Market Paper,13.00,2026-03-03
                """);
        assertThat(out.resolve("daily-files-rejects.txt")).hasContent("unknown;Market Paper");
    }

    @Test
    void pivotsAQuery() {
        assertWrites("sql-pivot", "csv", """
                region,Q1,Q2,Q3,Q4
                north,6,20,2,
                south,35,3,,
                west,1,6,,
                """);
    }

    @Test
    void countsUnderSeveralConditions() {
        assertWrites("count-conditions", "csv", """
                orders,paid,unpaid,large
                6,4,2,3
                """);
    }

    @Test
    void totalsTheRowsOfASplitThatPassAFilter() {
        assertWrites("split-totals", "csv", """
                shop,orders,total
                Harbour Books,2,169.80
                Hill Maps,1,229.90
                Market Paper,1,31.25
                """);
    }

    @Test
    void cutsAClassInThirds() {
        assertWrites("class-thirds", "csv", """
                third,students,lowest,highest
                1,S04 S02 S08,88,100
                2,S05 S09 S01,71,83
                3,S07 S03 S06,9,66
                """);
    }

    @Test
    void draftsThereAndBack() {
        assertWrites("snake-draft", "csv", """
                team,students,points
                1,S04 S01 S07,237
                2,S02 S09 S03,229
                3,S08 S05 S06,180
                """);
    }

    @Test
    void findsTheLongestRise() {
        assertWrites("longest-rise", "csv", """
                first_day,last_day,rises,gain
                2026-03-04,2026-03-09,3,0.80
                """);
    }

    @Test
    void readsEventsOfThreeLines() {
        assertWrites("log-three-lines", "jsonl", """
                {"time":"2026-03-02T09:00:04","user":"u17","action":"login"}
                {"time":"2026-03-02T09:00:31","user":"u42","action":"search atlas"}
                {"time":"2026-03-02T09:02:10","user":"u17","action":"logout"}
                """);
    }

    @Test
    void readsEventsByUser() {
        assertWrites("log-by-user", "jsonl", """
                {"user":"u17","actions":["login","search atlas"]}
                {"user":"u42","actions":["login","add notebook","pay"]}
                {"user":"u17","actions":["logout"]}
                """);
    }

    @Test
    void readsEventsByAFlagLine() {
        assertWrites("log-by-flag", "jsonl", """
                {"job":"import","lines":3,"failed":false}
                {"job":"export","lines":4,"failed":true}
                {"job":"cleanup","lines":1,"failed":false}
                """);
    }

    private void assertWrites(String example, String extension, String expected) {
        Outcome.ofExample(example, "out=" + out);
        assertThat(out.resolve(example + "." + extension)).content().isEqualToNormalizingNewlines(expected);
    }
}
