package io.aggkit.benchmarks;

import java.io.PrintWriter;
import java.util.Locale;

/** Prints each result as it comes. */
final class Report {
    private final PrintWriter out;

    Report(PrintWriter out) {
        this.out = out;
    }

    void heading(Settings settings) {
        print(
                "Java %s, %d cores, best of %d. The ratio is aggkit's rows a second over the peer's.%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors(), settings.repeats());
        print(
                "%-7s%12s%10s%13s%12s%10s%13s%8s  %s",
                "name", "rows", "aggkit s", "rows/s", "peer rows", "peer s", "rows/s", "ratio", "peer");
    }

    void compare(String name, Timing aggkit, String peerName, Timing peer) {
        print(
                "%-7s%s%s%8.2f  %s",
                name, cells(aggkit), cells(peer), aggkit.rowsPerSecond() / peer.rowsPerSecond(), peerName);
    }

    void alone(String name, Timing aggkit, String remark) {
        print("%-7s%s  %s", name, cells(aggkit), remark);
    }

    void remark(String name, String text) {
        print("%-7s%s", name, text);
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
