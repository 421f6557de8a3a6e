package io.aggkit.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.aggkit.AggkitException;
import io.aggkit.internal.key.Key;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.value.Conventions;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

final class StoredObjectsTest {
    static class Card {
        private String holder = "A";
    }

    static final class GiftCard extends Card {
        private final String holder = String.valueOf("hidden");
        private int balance;
        private transient Thread user = Thread.currentThread();
    }

    static final class Money {
        private final BigDecimal amount;

        @JsonCreator
        Money(@JsonProperty("amount") BigDecimal amount) {
            this.amount = amount;
        }

        public BigDecimal getAmount() {
            return amount;
        }
    }

    record Payment(Card card, Map<String, Object> details, Object[] extras, EnumMap<DayOfWeek, Integer> days) {}

    record Holder(Object value) {}

    static final class Registry extends HashMap<String, String> {
        private static final long serialVersionUID = 1;
    }

    static final class Unbuildable {
        final int size;

        Unbuildable(int size, int unused) {
            this.size = size + unused;
        }
    }

    private static Object stored(Object value) {
        Encoder out = new Encoder();
        out.writeValue(value);
        return new Decoder(out.toBytes()).readValue();
    }

    static Stream<Object> values() {
        java.sql.Timestamp stamp = java.sql.Timestamp.valueOf("2030-01-02 03:04:05.123456789");
        return Stream.of(
                1L,
                1,
                (short) 1,
                (byte) 1,
                1.5f,
                Float.NaN,
                'c',
                new BigInteger("1"),
                new BigDecimal("1.50"),
                new UUID(1, 2),
                LocalDate.of(2030, 1, 2),
                ZonedDateTime.parse("2030-01-02T03:04+01:00[Europe/Berlin]"),
                Duration.ofNanos(1),
                ZoneId.of("Asia/Tokyo"),
                ZoneOffset.ofHours(2),
                TimeZone.getTimeZone("Asia/Tokyo"),
                Locale.GERMANY,
                DayOfWeek.MONDAY,
                new java.util.Date(123_456_789),
                stamp,
                java.sql.Date.valueOf("2030-01-02"),
                java.sql.Time.valueOf("03:04:05"),
                new GregorianCalendar(TimeZone.getTimeZone("Asia/Tokyo")),
                new TreeMap<>(Map.of(2L, "b", 1L, "a")),
                new TreeSet<>(Set.of(2, 1)),
                new LinkedList<>(List.of(1L)),
                Json.MAPPER.createObjectNode().put("l", 1L).put("d", 0.1).putNull("n"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void aValueComesBackEqualAndOfItsClassAlsoInsideAnObject(Object value) {
        assertThat(stored(value)).isEqualTo(value).hasSameClassAs(value);
        assertThat(stored(new Holder(Map.of("in", List.of(value)))))
                .isEqualTo(new Holder(Map.of("in", List.of(value))));
    }

    @Test
    void anObjectKeepsItsSubclassAndPrivateState() {
        GiftCard card = new GiftCard();
        card.balance = 7;
        ((Card) card).holder = "B";
        Payment payment = new Payment(
                card,
                Map.of("price", new Money(new BigDecimal("1.50"))),
                new Object[] {1L, new int[] {2}},
                new EnumMap<>(Map.of(DayOfWeek.MONDAY, 1)));

        assertThat(stored(payment))
                .usingRecursiveComparison()
                .ignoringFields("card.user")
                .isEqualTo(payment);
        Card back = ((Payment) stored(payment)).card;
        assertThat(back).isInstanceOf(GiftCard.class);
        assertThat(back.holder).isEqualTo("B");
    }

    @Test
    void whatWouldNotComeBackEqualIsRefusedByName() {
        Map.of(
                        new Registry(), "Registry",
                        new Unbuildable(1, 2), "Unbuildable",
                        new Holder(new TreeSet<>(String.CASE_INSENSITIVE_ORDER)), "comparator",
                        new Holder(new AtomicReference<>(1L)), "AtomicReference",
                        new Holder(Optional.empty()), "field value of")
                .forEach((value, word) ->
                        assertThatThrownBy(() -> stored(value)).hasMessageContainingAll("cannot be kept", word));
    }

    @Test
    void theNewFormsBuildNoClassThatTheOldOneDoesNot() {
        for (Tag tag : List.of(Tag.FIELDS, Tag.ARRAY)) {
            for (Class<?> type : List.of(
                    ProcessBuilder.class, org.sqlite.SQLiteDataSource.class, Thread[].class, java.io.File.class)) {
                Encoder out = new Encoder();
                out.writeLong(tag.ordinal());
                out.writeText(type.getName());
                out.writeLong(0);
                out.writeLong(0);
                assertThatThrownBy(() -> new Decoder(out.toBytes()).readValue()).isInstanceOf(AggkitException.class);
            }
        }
    }

    @Test
    void anObjectThatStandsTwiceStaysOne() {
        List<Long> list = new ArrayList<>(List.of(1L));
        List<?> back = (List<?>) ((Holder) stored(new Holder(List.of(list, list, new ArrayList<>(list))))).value;
        assertThat(back.get(1)).isSameAs(back.get(0)).isEqualTo(list).isNotSameAs(back.get(2));
    }

    @Test
    void aRelativeFileAndHalfALetterComeBackEqual() {
        assertThat(stored(new File("a.txt"))).isEqualTo(new File("a.txt"));
        assertThat(stored("a\ud83d")).isEqualTo("a\ud83d");
        assertThat(Key.of("\ud83d", Conventions.DEFAULT)).isNotEqualTo(Key.of("\ud83e", Conventions.DEFAULT));
        assertThatThrownBy(() -> stored(new SimpleTimeZone(3_600_000, "X"))).hasMessageContaining("SimpleTimeZone");
    }
}
