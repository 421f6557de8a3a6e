package io.aggkit.operator;

import io.aggkit.value.Batch;
import io.aggkit.value.Conventions;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.Key;
import io.aggkit.value.Keys;
import io.aggkit.value.Rank;
import io.aggkit.value.UnusableValue;
import io.aggkit.value.Values;
import java.util.List;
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
    private List<@Nullable Object> previous = List.of();

    KeyOrder(List<String> names) {
        this.names = names;
        this.directions = new byte[names.size() * Difference.values().length];
    }

    /** Takes a key that differs from the one before. */
    void next(Batch batch, Keys keys, int row) {
        List<@Nullable Object> key = keys.tuple(row);
        for (int part = 0; part < previous.size(); part++) {
            Object value = key.get(part);
            try {
                if (differs(part, previous.get(part), value, keys.part(part).isVerbatim(), batch.conventions())) {
                    break;
                }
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
        previous = key;
    }

    private boolean differs(
            int part, @Nullable Object before, @Nullable Object value, boolean verbatim, Conventions conventions) {
        if (before == null || value == null) {
            return moves(part, Difference.PRESENCE, Boolean.compare(value == null, before == null), before);
        }
        if (before.equals(value)) {
            return false;
        }
        if (!verbatim
                && moves(
                        part,
                        Difference.MEANING,
                        Rank.of(value, conventions).compareWith(Rank.of(before, conventions)),
                        before)) {
            return true;
        }
        return !Key.of(value, conventions).equals(Key.of(before, conventions))
                && moves(
                        part,
                        Difference.SPELLING,
                        Rank.verbatim(Values.text(value)).compareWith(Rank.verbatim(Values.text(before))),
                        before);
    }

    private boolean moves(int part, Difference difference, int comparison, @Nullable Object before) {
        int place = difference.ordinal() * names.size() + part;
        if (directions[place] * Integer.signum(comparison) < 0) {
            throw new UnusableValue("is out of order after " + Values.quote(before));
        }
        if (comparison != 0) {
            directions[place] = (byte) Integer.signum(comparison);
        }
        return comparison != 0;
    }

    void write(Encoder out) {
        out.writeBytes(directions);
        out.writeValues(previous);
    }

    void read(Decoder in) {
        in.readBytes(directions);
        previous = in.readValues();
        in.require(previous.size() <= names.size());
    }
}
