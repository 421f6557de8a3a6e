package io.aggkit.benchmarks;

import java.util.List;
import java.util.Locale;

/** Draws ratios as bars on a logarithmic scale. It has its own background, so it reads on light and dark pages. */
final class Chart {
    private static final int WIDTH = 820;
    private static final int LEFT = 170;
    private static final int PLOT_WIDTH = 580;
    private static final int LINE = 18;

    private final StringBuilder svg = new StringBuilder();
    private final double lowest;
    private final double highest;
    private int y = 2 * LINE;

    private Chart(List<Result> results) {
        var ratios = results.stream().mapToDouble(Result::ratio).summaryStatistics();
        lowest = Math.log(Math.min(0.5, ratios.getMin()));
        highest = Math.log(Math.max(2, ratios.getMax()));
    }

    static String of(List<Result> results) {
        var chart = new Chart(results);
        chart.text(
                16, "", "Speed of aggkit over that of its peer, on a log scale. Right of the line, aggkit is faster.");
        for (String suite : results.stream().map(Result::suite).distinct().toList()) {
            Result.byPeer(results.stream()
                            .filter(result -> result.suite().equals(suite))
                            .toList())
                    .forEach((peer, group) -> chart.group(suite + " against " + peer, group));
        }
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" role="img"
                  font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1f2328">
                <title>Speed of aggkit over that of its peers</title>
                <rect width="%1$s" height="%2$s" rx="8" fill="#f6f8fa"/>
                %3$s</svg>
                """.formatted(WIDTH, chart.y + LINE, chart.svg);
    }

    private void group(String title, List<Result> results) {
        y += 2 * LINE;
        String mean = results.size() > 1 ? ": geometric mean " + times(Result.geometricMean(results)) : "";
        text(16, " font-weight=\"bold\"", title + mean);
        int even = x(1);
        for (Result result : results) {
            y += LINE;
            int end = x(result.ratio());
            text(LEFT - 10, " text-anchor=\"end\"", result.name());
            box(Math.min(even, end), y - 11, Math.abs(end - even), 13, result.ratio() < 1 ? "#d1660f" : "#1f6feb");
            box(even, y - 13, 1, LINE, "#57606a");
            text(Math.max(even, end) + 6, "", times(result.ratio()));
        }
    }

    private int x(double ratio) {
        return LEFT + (int) Math.round(PLOT_WIDTH * (Math.log(ratio) - lowest) / (highest - lowest));
    }

    private static String times(double ratio) {
        return String.format(Locale.ROOT, ratio < 10 ? "%.2fx" : "%.0fx", ratio);
    }

    private void box(int left, int top, int width, int height, String colour) {
        svg.append("<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"/>\n"
                .formatted(left, top, width, height, colour));
    }

    private void text(int left, String attributes, String text) {
        svg.append("<text x=\"%s\" y=\"%s\"%s>%s</text>\n"
                .formatted(left, y, attributes, text.replace("&", "&amp;").replace("<", "&lt;")));
    }
}
