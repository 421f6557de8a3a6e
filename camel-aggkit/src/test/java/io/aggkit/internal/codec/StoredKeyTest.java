package io.aggkit.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Stored groups, identities and Kafka's partitions depend on these bytes, which format 1 wrote. */
final class StoredKeyTest {
    private static String hexOf(Object... parts) {
        return HexFormat.of()
                .formatHex(StoredKey.of(Keys.ofTuple(Arrays.asList(parts), Conventions.DEFAULT), 0)
                        .toBytes());
    }

    @Test
    void theBytesStayAsTheyAre() {
        assertThat(hexOf(7, null, "")).isEqualTo("0237000000000000" + "0000000000000000" + "0100000000000000");
        assertThat(hexOf(new BigDecimal("-1.50"))).isEqualTo("052d312e35000000");
        assertThat(hexOf("Zu\u0308rich1")).isEqualTo("095ac3bc72696368" + "3100000000000000");
        assertThat(hexOf(List.of(Map.of("a", 1))))
                .isEqualTo("fc00000000000000" + "fd00000000000000" + "0261000000000000" + "0231000000000000"
                        + "fe00000000000000".repeat(2));
        assertThat(hexOf("x".repeat(251))).isEqualTo("fffb000000000000" + "78".repeat(251) + "00".repeat(5));
    }

    @Property(seed = "1", tries = 2000)
    void keysAreEqualWhenStoredIfTheyAreInMemory(@ForAll Random random) {
        List<Object> values = Arrays.asList(
                null,
                7,
                "7",
                7.0,
                "07",
                "",
                "\u00fc",
                "u\u0308",
                "x".repeat(7),
                "x".repeat(8),
                "x".repeat(300),
                List.of(7),
                List.of("7"),
                Map.of("7", 7));
        Supplier<Column> part = () -> ObjectColumn.of(2, row -> values.get(random.nextInt(values.size())));
        Keys keys = random.nextBoolean()
                ? new Keys(2, Conventions.DEFAULT, part.get())
                : new Keys(2, Conventions.DEFAULT, part.get(), part.get());
        assertThat(StoredKey.of(keys, 0).equals(StoredKey.of(keys, 1))).isEqualTo(keys.same(0, keys, 1));
    }
}
