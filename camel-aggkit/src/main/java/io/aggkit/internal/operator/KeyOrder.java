package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.Rank;
import io.aggkit.internal.key.Key;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds keys to {@code sorted=true}: each column keeps the direction that it first took, so no key comes back. */
final class KeyOrder {
    /** Missing values may come first or last, and 007 before or after 7, whichever way the values run. */
    private enum Difference {
        PRESENCE,
        MEANING,
        SPELLING
    }

    private final List<String> names;
    private final byte[] directions;
    private final @Nullable Object[] previous;
    /** The meaning of each part of the previous key, where it has been worked out. */
    private final @Nullable Rank[] previousRanks;

    private boolean started;

    KeyOrder(List<String> names) {
        this.names = names;
        this.directions = new byte[names.size() * Difference.values().length];
        this.previous = new Object[names.size()];
        this.previousRanks = new Rank[names.size()];
    }

    /** Takes a key that differs from the one before. {@code key} holds the values of that row of {@code keys}. */
    void next(Batch batch, Keys keys, int row, List<@Nullable Object> key) {
        boolean settled = !started;
        for (int part = 0; part < previous.length; part++) {
            Object value = key.get(part);
            if (!started || !Objects.equals(value, previous[part])) {
                Conventions conventions = batch.conventions().of(names.get(part));
                try {
                    Rank rank = settled || value == null
                            ? null
                            : rankOf(value, keys.part(part), row, previousRanks[part], conventions);
                    settled = settled || differs(part, value, rank, keys.part(part), conventions);
                    previous[part] = value;
                    previousRanks[part] = rank;
                } catch (UnusableValue e) {
                    throw batch.badValue(
                            row,
                            names.get(part),
                            value,
                            e.getMessage()
                                    + ". sorted=true needs keys that ascend, or descend, throughout;"
                                    + " runs needs only that equal keys are neighbours");
                }
            }
        }
        started = true;
    }

    /** After a number, the next is taken from the column's numbers, which are read all at once. */
    private static Rank rankOf(Object value, Column column, int row, @Nullable Rank before, Conventions conventions) {
        if (before != null && before.kind() == Rank.Kind.NUMBER) {
            NumberColumn numbers = column.readNumbers(conventions);
            if (numbers.scale(row) >= 0) {
                return new Rank(Rank.Kind.NUMBER, numbers.decimal(row), value);
            }
        }
        return rankOf(value, column, conventions);
    }

    private static Rank rankOf(Object value, Column column, Conventions conventions) {
        return column.isVerbatim() ? Rank.verbatim(Values.text(value)) : Rank.of(value, conventions);
    }

    private boolean differs(
            int part, @Nullable Object value, @Nullable Rank rank, Column column, Conventions conventions) {
        Object before = previous[part];
        if (before == null || value == null || rank == null) {
            return moves(part, Difference.PRESENCE, Boolean.compare(value == null, before == null));
        }
        Rank known = previousRanks[part];
        if (moves(
                part,
                Difference.MEANING,
                rank.compareWith(known != null ? known : rankOf(before, column, conventions)))) {
            return true;
        }
        return !Key.of(value, conventions).equals(Key.of(before, conventions))
                && moves(
                        part,
                        Difference.SPELLING,
                        Rank.verbatim(Values.text(value)).compareWith(Rank.verbatim(Values.text(before))));
    }

    private boolean moves(int part, Difference difference, int comparison) {
        int place = difference.ordinal() * names.size() + part;
        if (directions[place] * Integer.signum(comparison) < 0) {
            throw new UnusableValue("is out of order after " + Values.quote(previous[part]));
        }
        if (comparison != 0) {
            directions[place] = (byte) Integer.signum(comparison);
        }
        return comparison != 0;
    }

    void write(Encoder out) {
        out.writeBytes(directions);
        out.writeValues(started ? Arrays.asList(previous) : List.of());
    }

    void read(Decoder in) {
        in.readBytes(directions);
        Object[] key = in.readValues().toArray();
        started = key.length > 0;
        in.require(!started || key.length == previous.length);
        System.arraycopy(key, 0, previous, 0, key.length);
    }
}
