package io.aggkit.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reading and writing workbooks, and reading XML, for which DuckDB has nothing built in. The peer is a tenth of the rows. */
final class DocumentsBenchmark implements Benchmark {
    private static final int ROWS_IN_A_SHEET = 1_000_000;
    private static final String TYPED =
            "map?select=id::integer as id, shop, day::date as day, sku, price::decimal as price";
    private static final String TOTALS = "group?by=shop&select=sum(price) as total";

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        Settings all = settings.withAtMost(ROWS_IN_A_SHEET);
        List<Timing> tenth = timings(all.withAtMost(Math.max(1, all.rows() / 10)));
        List<Timing> whole = timings(all);
        List<String> names = List.of("write xlsx", "read xlsx", "read xml");
        for (int step = 0; step < names.size(); step++) {
            report.compare(names.get(step), whole.get(step), "itself, on a tenth of the rows", tenth.get(step));
        }
    }

    private static List<Timing> timings(Settings settings) throws Exception {
        try (DuckDb duckDb = new DuckDb();
                Route writing = Route.aggkit(TYPED + "&outputFormat=xlsx");
                Route reading = Route.aggkit(TOTALS)) {
            Path folder = ReportFiles.of(settings, duckDb).folder();
            File sales = folder.resolve("sales.csv").toFile();
            duckDb.time(sales, 0, "select shop, sum(price) as total from input group by all");
            List<Timing> timings =
                    new ArrayList<>(Race.best(settings.repeats(), () -> writing.time(sales, settings.rows())));
            Path workbook = Files.write(folder.resolve("sales.xlsx"), (byte[]) writing.answer());
            for (Path file : List.of(workbook, asXml(sales.toPath(), folder.resolve("sales.xml")))) {
                timings.addAll(Race.best(settings.repeats(), () -> reading.time(file.toFile(), settings.rows())));
                new AnswerSummary(List.of("shop"), reading.rows()).requireSame(duckDb, "answer");
            }
            return timings;
        }
    }

    private static Path asXml(Path csv, Path xml) throws IOException {
        try (Stream<String> lines = Files.lines(csv)) {
            Stream<String> sales = lines.skip(1)
                    .map(line ->
                            "<sale id=\"%1$s\"><shop>%2$s</shop><day>%4$s</day><sku>%5$s</sku><price>%7$s</price></sale>"
                                    .formatted((Object[]) line.split(",", -1)));
            Iterable<String> all = Stream.concat(Stream.concat(Stream.of("<sales>"), sales), Stream.of("</sales>"))
                    .toList();
            return Files.write(xml, all);
        }
    }
}
