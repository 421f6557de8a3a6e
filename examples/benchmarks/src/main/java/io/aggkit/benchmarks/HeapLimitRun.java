package io.aggkit.benchmarks;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** One step on {@link SortedCsv} in a JVM with a limited heap. The time includes making the rows and checking each result. */
record HeapLimitRun(String heap, String step, int rows, int groupRows) {
    static final String SUM_AND_COUNT = "by=k&select=sum(v) as total, count(*) as n";

    /** The child JVM. It prints its time. */
    public static void main(String[] args) throws Exception {
        var run = new HeapLimitRun(args[0], args[1], Integer.parseInt(args[2]), Integer.parseInt(args[3]));
        // A lazy result is read inside the route, as a split would read it.
        try (Route aggkit = new Route(
                route -> route.to("aggkit:" + run.step + "&format=csv").process(run::check))) {
            System.out.println(aggkit.time(new SortedCsv(run.rows, run.groupRows), run.rows)
                    .seconds());
        }
    }

    void report(String name, Report report) throws Exception {
        List<String> lines = ChildRun.output(ChildRun.java(heap, HeapLimitRun.class, heap, step, rows, groupRows));
        report.alone(name, new Timing(rows, Double.parseDouble(lines.get(0))), heap + ", " + step);
    }

    private void check(Exchange exchange) {
        Object body = ShopTotals.body(exchange);
        Iterator<?> groups = body instanceof Iterator<?> lazy ? lazy : ((List<?>) body).iterator();
        for (int first = 0; first < rows; first += groupRows) {
            Object group = groups.next();
            if (!isRight(group, first, Math.min(groupRows, rows - first))) {
                throw new IllegalStateException("The group from row " + first + " is wrong: " + group);
            }
        }
        if (groups.hasNext()) {
            throw new IllegalStateException("There are too many groups");
        }
    }

    private boolean isRight(Object group, int first, int size) {
        String key = Integer.toString(first / groupRows);
        if (group instanceof List<?> members) {
            return members.size() == size
                    && key.equals(((Map<?, ?>) members.get(0)).get("k"))
                    && key.equals(((Map<?, ?>) members.get(size - 1)).get("k"));
        }
        long total = 0;
        for (int row = first; row < first + size; row++) {
            total += SortedCsv.value(row);
        }
        Map<?, ?> cells = (Map<?, ?>) group;
        return key.equals(cells.get("k")) && is(cells.get("total"), total) && is(cells.get("n"), size);
    }

    private static boolean is(@Nullable Object value, long expected) {
        return value instanceof Number number && number.doubleValue() == (double) expected;
    }
}
