package io.aggkit.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** The inputs of the suite {@code reports}: one table of sales, in several forms. */
record ReportFiles(Path folder, int rows) {
    /** A customer has 100 rows. A mail or a phone stands in two, and both together make chains of four. */
    private static final String SALES = """
            select range as id, 's' || hash(range, %2$d, 1) %% 1000 as shop,
                'c' || hash(range, %2$d, 2) %% greatest(1, %1$d // 100) as customer,
                date '2024-01-01' + (hash(range, %2$d, 3) %% 366)::int as day, 'p' || hash(range, %2$d, 4) %% 10000 as sku,
                1 + hash(range, %2$d, 5) %% 9 as qty, (hash(range, %2$d, 6) %% 100000 / 100)::decimal(6, 2) as price,
                'm' || (range * 7919 %% %1$d) // 2 as mail,
                case when (range * 7919 %% %1$d) %% 4 in (1, 2) then '0-' || (range * 7919 %% %1$d) // 4 end as phone
            from range(%1$d)""";

    static ReportFiles of(Settings settings, DuckDb duckDb) throws IOException, SQLException {
        Path folder = settings.data().resolve("reports-" + settings.rows() + "-" + settings.seed());
        if (Files.notExists(folder)) {
            Path draft = Files.createTempDirectory(Files.createDirectories(settings.data()), "draft");
            String sales = "(" + SALES.formatted(settings.rows(), settings.seed()) + ")";
            copy(duckDb, "from " + sales, draft.resolve("sales.csv"));
            copy(
                    duckDb,
                    "select 'p' || range as sku, 'Product ' || range as name, range % 50 as kind from range(9000)",
                    draft.resolve("products.csv"));
            copy(
                    duckDb,
                    "select id // 4 as id, min(shop) as shop, list({sku: sku, qty: qty} order by id) as lines from "
                            + sales + " group by 1",
                    draft.resolve("orders.jsonl"));
            copy(
                    duckDb,
                    "select * replace (if(id % 100 = 7, 'lots', qty::text) as qty) from " + sales,
                    draft.resolve("faulty.csv"));
            duckDb.execute("create or replace temp table sales as from " + sales);
            Path days = Files.createDirectory(draft.resolve("days"));
            for (int part = 0; part < 100; part++) {
                copy(
                        duckDb,
                        "from sales where id * 100 // " + settings.rows() + " = " + part,
                        days.resolve(part + ".csv"));
            }
            duckDb.execute("drop table sales");
            Files.move(draft, folder);
        }
        return new ReportFiles(folder, settings.rows());
    }

    private static void copy(DuckDb duckDb, String query, Path file) throws SQLException {
        duckDb.execute("copy (" + query + ") to " + DuckDb.literal(file));
    }

    /** A step or a query, with the folder in place of each {@code @}. */
    String named(String text) {
        return text.replace("@", folder.toAbsolutePath() + "/");
    }
}
