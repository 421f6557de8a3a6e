package io.aggkit.internal.camel.message;

import io.aggkit.internal.column.Row;
import io.aggkit.internal.value.ResultHints;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.StreamCache;
import org.jspecify.annotations.Nullable;

/** What a step has remembered of its result. It holds for the next step only if that gets this result, or rows of it. */
public record LastResult(WeakReference<Object> body, ResultHints reading, boolean isStream) {
    private static final String PROPERTY = "CamelAggkitLastResult";

    public static void keep(Exchange exchange, Object body, ResultHints reading) {
        exchange.setProperty(PROPERTY, new LastResult(new WeakReference<>(body), reading, body instanceof InputStream));
    }

    static @Nullable ResultHints readingOf(Exchange exchange) {
        return exchange.getProperty(PROPERTY) instanceof LastResult last && last.isIn(exchange) ? last.reading : null;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isIn(Exchange exchange) {
        Object now = exchange.getMessage().getBody();
        Object result = body.get();
        if (now == result || (isStream && now instanceof StreamCache)) {
            return now != null;
        }
        Object row = now instanceof List<?> rows && !rows.isEmpty() ? rows.get(0) : now;
        return row instanceof Row
                || (result instanceof List<?> rows
                        && exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX) instanceof Integer index
                        && index < rows.size()
                        && rows.get(index) == now);
    }
}
