package io.aggkit.benchmarks;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The questions on a file, against DuckDB, and for CSV against Polars too. Each reads its whole answer. */
record QuestionsBenchmark(String format, Function<Settings, List<Question>> own) implements Benchmark {
    private static final int FEWEST_ROWS_FOR_SHARE = 2_000_000;

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        boolean csv = format.equals("csv");
        try (Polars polars = csv ? Polars.start(settings.python()) : null) {
            if (csv && polars == null) {
                report.remark(name, "Polars is skipped: " + settings.python() + " cannot import it. See --python.");
            }
            for (Question question : own.apply(settings)) {
                ask(question, csv ? settings : settings.withAtMost(settings.jsonRows()), polars, report);
            }
        }
    }

    void ask(Question question, Settings settings, @Nullable Polars polars, Report report) throws Exception {
        GroupByTable table = question.table(settings);
        File file = table.file(settings.data(), format).toFile();
        File small = question.table(settings.forWarmUp())
                .file(settings.data(), format)
                .toFile();
        try (Route aggkit = Route.reading(question.step());
                Route checked = Route.aggkit(question.step());
                DuckDb duckDb = new DuckDb()) {
            aggkit.warmUp(small);
            duckDb.time(small, 1, question.sql());
            List<Race.Lap> laps = new ArrayList<>(List.of(
                    () -> aggkit.time(file, table.rows()), () -> duckDb.time(file, table.rows(), question.sql())));
            if (polars != null) {
                laps.add(() -> polars.time(question, table, file));
            }
            List<Timing> best = Race.best(settings.repeats(), laps.toArray(Race.Lap[]::new));
            var answer = new AnswerSummary(question.keys(), (List<?>) checked.send(file));
            answer.requireSame(duckDb, "answer");
            report.compare(question.name(), best.get(0), duckDb.name(), best.get(1));
            if (table.rows() >= FEWEST_ROWS_FOR_SHARE) {
                report.remark(
                        "",
                        String.format(
                                Locale.ROOT,
                                "%.1f%% of the CPU time is bound to one thread",
                                100 * SerialShare.of(question.step(), file)));
            }
            if (polars != null) {
                Path saved = settings.data().resolve("polars-answer.parquet");
                polars.saveAnswer(saved);
                answer.requireSame(duckDb, "read_parquet(" + DuckDb.literal(saved) + ")");
                Files.delete(saved);
                report.compare(question.name(), best.get(0), polars.name(), best.get(2));
            }
        }
    }
}
