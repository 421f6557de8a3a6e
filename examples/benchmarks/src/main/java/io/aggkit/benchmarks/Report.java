package io.aggkit.benchmarks;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints each result as it comes, and appends each comparison to the results file. */
final class Report {
    private final PrintWriter out;
    private final Settings settings;
    private final Path file;
    private final List<Result> results = new ArrayList<>();
    private String suite = "";

    Report(PrintWriter out, Settings settings, Path file) {
        this.out = out;
        this.settings = settings;
        this.file = file;
    }

    void heading() {
        print("Shape %s, seed %d.", settings.shape(), settings.seed());
        print(
                "Java %s, %d cores, best of %d. The ratio is aggkit's rows a second over the peer's.%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors(), settings.repeats());
        print(
                "%-18s%12s%10s%13s%12s%10s%13s%8s  %s",
                "name", "rows", "aggkit s", "rows/s", "peer rows", "peer s", "rows/s", "ratio", "peer");
    }

    void beginSuite(String name) {
        suite = name;
        results.clear();
        print("%n[%s]", name);
    }

    void endSuite() {
        Result.byPeer(results).forEach((peer, group) -> {
            if (group.size() > 1) {
                print("%-88s%8.2f  %s", "geometric mean of " + group.size(), Result.geometricMean(group), peer);
            }
        });
    }

    void compare(String name, Timing aggkit, String peerName, Timing peer) throws IOException {
        var result = new Result(suite, name, peerName, aggkit.rowsPerSecond() / peer.rowsPerSecond());
        results.add(result);
        result.appendTo(file, settings, aggkit, peer);
        print("%-18s%s%s%8.2f  %s", name, cells(aggkit), cells(peer), result.ratio(), peerName);
    }

    void alone(String name, Timing aggkit, String remark) {
        print("%-18s%s  %s", name, cells(aggkit), remark);
    }

    void remark(String name, String text) {
        print("%-18s%s", name, text);
    }

    private static String cells(Timing timing) {
        return String.format(
                Locale.ROOT, "%,12d%10.3f%,13.0f", timing.rows(), timing.seconds(), timing.rowsPerSecond());
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void print(String format, Object... values) {
        out.println(String.format(Locale.ROOT, format, values));
        out.flush();
    }
}
