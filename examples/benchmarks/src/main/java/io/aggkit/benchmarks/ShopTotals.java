package io.aggkit.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Sales summed by shop as one would write it by hand. The result has the form that aggkit's has. */
final class ShopTotals {
    static final String STEP = "group?by=shop&" + AggkitAggregator.SUM;

    private final Map<Object, long[]> totals = new LinkedHashMap<>();

    static Object shop(Object sale) {
        return sale instanceof Sale typed ? typed.shop() : requireNonNull(((Map<?, ?>) sale).get("shop"));
    }

    static long amount(Object sale) {
        return sale instanceof Sale typed
                ? typed.amount()
                : ((Number) requireNonNull(((Map<?, ?>) sale).get("amount"))).longValue();
    }

    static Object body(@Nullable Exchange exchange) {
        return requireNonNull(requireNonNull(exchange).getIn().getBody());
    }

    static Map<String, Object> row(Object shop, long total) {
        return Map.of("shop", shop, "total", total);
    }

    static void process(Exchange exchange) {
        var totals = new ShopTotals();
        Object sales = body(exchange);
        (sales instanceof Iterable<?> all ? all.iterator() : (Iterator<?>) sales).forEachRemaining(totals::add);
        exchange.getIn().setBody(totals.rows());
    }

    static void requireSame(List<?> ours, List<?> theirs) {
        new AnswerCheck(List.of("shop"), ours).requireSame(theirs);
    }

    void add(Object sale) {
        totals.computeIfAbsent(shop(sale), shop -> new long[1])[0] += amount(sale);
    }

    List<Map<String, Object>> rows() {
        List<Map<String, Object>> rows = new ArrayList<>(totals.size());
        totals.forEach((shop, total) -> rows.add(row(shop, total[0])));
        return rows;
    }
}
