package io.aggkit.benchmarks;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** One question as the table grows tenfold in one way at a time, and on keys that collide. */
final class ScalingBenchmark implements Benchmark {
    private static final int FACTOR = 10;
    private static final Question QUESTION = Question.group("scaling", "id3", "sum(v1) as v1, avg(v3) as v3");

    @Override
    public void run(String name, Settings settings, Report report) throws Exception {
        int rows = Math.max(1, settings.rows() / FACTOR);
        int keys = Math.max(1, settings.rows() / GroupByTable.FEW_KEYS);
        int extraColumns = GroupByTable.COLUMNS.size() * (FACTOR - 1);
        var pairs = new Pairs(settings, report);
        GroupByTable base = pairs.table(rows, keys, 0, Shape.PLAIN);
        pairs.compare("rows", pairs.table(settings.rows(), keys, 0, Shape.PLAIN), "a tenth of the rows", base);
        pairs.compare(
                "keys", base, "a tenth of the keys", pairs.table(rows, Math.max(1, keys / FACTOR), 0, Shape.PLAIN));
        pairs.compare("columns", pairs.table(rows, keys, extraColumns, Shape.PLAIN), "a tenth of the columns", base);
        pairs.compare(
                "collisions",
                pairs.table(rows, keys, 0, Shape.COLLIDING),
                "keys as long that do not collide",
                pairs.table(rows, keys, 0, Shape.LONG_KEYS));
    }

    private record Pairs(Settings settings, Report report) {
        GroupByTable table(int rows, int keys, int extraColumns, Shape shape) {
            return new GroupByTable(rows, keys, extraColumns, shape, false, settings.seed());
        }

        void compare(String name, GroupByTable hard, String difference, GroupByTable easy) throws Exception {
            try (Route onHard = Route.aggkit(QUESTION.step());
                    Route onEasy = Route.aggkit(QUESTION.step())) {
                onEasy.warmUp(settings.forWarmUp().csv());
                File hardFile = file(hard);
                File easyFile = file(easy);
                List<Timing> best = Race.best(
                        settings.repeats(),
                        () -> onHard.time(hardFile, hard.rows()),
                        () -> onEasy.time(easyFile, easy.rows()));
                check(onHard, hard);
                check(onEasy, easy);
                report.compare(name, best.get(0), "itself, " + difference, best.get(1));
                report.remark(
                        "",
                        String.format(
                                Locale.ROOT,
                                "%.2f times the time",
                                best.get(0).seconds() / best.get(1).seconds()));
            }
        }

        private void check(Route aggkit, GroupByTable table) throws Exception {
            try (DuckDb duckDb = new DuckDb()) {
                duckDb.time(file(table), table.rows(), QUESTION.sql());
                new AnswerSummary(QUESTION.keys(), aggkit.rows()).requireSame(duckDb, "answer");
            }
        }

        private File file(GroupByTable table) throws IOException {
            return table.file(settings.data(), "csv").toFile();
        }
    }
}
