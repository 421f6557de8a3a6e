package io.aggkit.internal.expr;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Repeated;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code now()} and {@code current_date}, in the zone of {@code timeZone}. */
public final class ClockFunctions {
    /** The instant of the run, for what is worked out of no single row. */
    public static final Expr OF_THE_RUN = Expr.of(
            "now()", batch -> new Repeated(batch.conventions().occasion().now(), batch.size()));

    private ClockFunctions() {}

    public static Expr now(String text, Expr instants) {
        return of(text, instants, ZonedDateTime::toOffsetDateTime);
    }

    public static Expr today(String text, Expr instants) {
        return of(text, instants, ZonedDateTime::toLocalDate);
    }

    private static Expr of(String text, Expr instants, Function<ZonedDateTime, Object> form) {
        return Expr.of(text, batch -> {
            Column all = instants.eval(batch);
            IntFunction<@Nullable Object> valueOf = row -> all.get(row) instanceof Instant instant
                    ? form.apply(instant.atZone(batch.conventions().dates().zone()))
                    : null;
            boolean isOne = batch.size() > 0
                    && IntStream.range(1, batch.size()).allMatch(row -> Objects.equals(all.get(row), all.get(0)));
            return isOne ? new Repeated(valueOf.apply(0), batch.size()) : ObjectColumn.of(batch.size(), valueOf);
        });
    }
}
