package io.aggkit.internal.stage;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.key.Key;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Dates;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Matches a real number or date with text that spells it in another way, as {@code 0.2} with {@code 0.20}. It is asked for the keys that a
 * {@link LookupTable} has not found. Any thread may use it.
 */
final class TypedKeys {
    private final List<Column> table;
    private final List<String> names;
    private final Conventions conventions;

    /** The parts in which the table has real numbers or dates. */
    private final BitSet typedInTable = new BitSet();

    private final Map<BitSet, Map<Key, Integer>> indexes = new ConcurrentHashMap<>();

    /** @param table the parts of its keys, by their numbers */
    TypedKeys(List<Column> table, List<String> names, Conventions conventions) {
        this.table = table;
        this.names = names;
        this.conventions = conventions;
        for (int part = 0; part < table.size(); part++) {
            typedInTable.set(part, table.get(part).size() > 0 && isTyped(table.get(part), 0));
        }
    }

    private static boolean isTyped(Column values, int row) {
        Object value = values instanceof TextColumn ? null : values.get(row);
        return value instanceof Number || (value != null && Dates.temporal(value) != null);
    }

    /**
     * The number of a row's key, or -1.
     *
     * @param reading how each part of the wanted keys is read
     */
    int find(Keys wanted, int row, IntFunction<Conventions> reading) {
        BitSet typed = (BitSet) typedInTable.clone();
        for (int part = 0; part < wanted.width(); part++) {
            typed.set(part, typed.get(part) != isTyped(wanted.part(part), row));
        }
        return typed.isEmpty()
                ? -1
                : indexes.computeIfAbsent(typed, this::index)
                        .getOrDefault(keyOf(wanted.tuple(row), typed, reading), -1);
    }

    private Map<Key, Integer> index(BitSet typed) {
        Map<Key, Integer> index = new HashMap<>();
        for (int number = 0; number < table.get(0).size(); number++) {
            List<@Nullable Object> values = new ArrayList<>();
            for (Column part : table) {
                values.add(part.get(number));
            }
            if (index.put(keyOf(values, typed, part -> conventions.of(names.get(part))), number) != null) {
                throw new AggkitException("The other table has the key " + Values.quote(values)
                        + " in two spellings. Cast both sides of on to one type");
            }
        }
        return index;
    }

    private Key keyOf(List<@Nullable Object> values, BitSet typed, IntFunction<Conventions> reading) {
        typed.stream()
                .forEach(part -> values.set(
                        part,
                        values.get(part) instanceof String text
                                ? meaning(text, reading.apply(part))
                                : values.get(part)));
        return Keys.ofTuple(values, conventions).get(0);
    }

    /** Digits alone stay as they are, since {@code 007} is a code. */
    private static Object meaning(String text, Conventions reading) {
        try {
            Object meaning = text.chars().allMatch(Character::isDigit) ? text : reading.time(text);
            return meaning != null ? meaning : Objects.requireNonNullElse(Numbers.parse(text, reading), text);
        } catch (UnusableValue e) {
            throw new AggkitException("The key " + Values.quote(text) + " of on " + e.getMessage(), e);
        }
    }
}
