package io.aggkit.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.internal.object.Json;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;

final class StorableTypesTest {
    record Order(UUID id, List<LocalDate> days, Map<String, Object> more, Set<Integer> sizes) {}

    record HoldsClass(List<Class<?>> types) {}

    record HoldsClassAsKey(Map<Class<?>, String> types) {}

    static final class Bean {
        public int size = 3;
    }

    static final class Task implements Runnable {
        @Override
        public void run() {}
    }

    private static Object read(Class<?> type, String json) {
        Encoder out = new Encoder();
        out.writeLong(Tag.TYPED.ordinal());
        out.writeText(type.getName());
        out.writeText(json);
        return new Decoder(out.toBytes()).read(Object.class);
    }

    @Test
    void dataIsRead() {
        Order order =
                new Order(new UUID(1, 2), List.of(LocalDate.of(2020, 1, 2)), Map.of("a", List.of("b")), Set.of(1));
        for (Object value : List.of(
                order, new Bean(), DayOfWeek.MONDAY, 'c', 1.5f, ZonedDateTime.parse("2020-01-02T03:04Z[UTC]"))) {
            assertThat(Json.write(read(value.getClass(), Json.write(value)))).isEqualTo(Json.write(value));
        }
    }

    @Test
    void classesThatActAreRefusedAlsoAsFields() {
        Map.of(
                        ProcessBuilder.class, "{}",
                        Class.class, "\"java.lang.String\"",
                        org.sqlite.SQLiteDataSource.class, "{}",
                        DefaultCamelContext.class, "{}",
                        Task.class, "{}",
                        HoldsClass.class, "{\"types\":[\"java.lang.String\"]}",
                        HoldsClassAsKey.class, "{\"types\":{\"java.lang.String\":\"\"}}")
                .forEach((type, json) -> assertThatThrownBy(() -> read(type, json), "%s", type)
                        .isInstanceOf(AggkitException.class)
                        .hasMessageContaining("cannot be kept in stored state"));
    }
}
