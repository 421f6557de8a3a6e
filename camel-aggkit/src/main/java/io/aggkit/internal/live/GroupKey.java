package io.aggkit.internal.live;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.key.Keys;
import io.aggkit.internal.plan.LayoutChange;
import io.aggkit.internal.value.Conventions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The key that a {@code get} or a flush names.
 *
 * @param names those of {@link StateLayout#keys} where it was made, which tell the order of the values
 */
public record GroupKey(List<String> names, List<@Nullable Object> values) {
    /** @param order the names in the order that is wanted; none where the order is fixed */
    public Keys toKeys(List<String> order, Conventions conventions) {
        if (names.size() != order.size() || !names.containsAll(order)) {
            throw new AggkitException("The key is of " + names + ", but the groups are of " + order);
        }
        Keys keys = Keys.ofTuple(values, conventions);
        int[] places = LayoutChange.order(order, names);
        return places == null ? keys : keys.reordered(places);
    }

    public void write(Encoder out) {
        out.writeAll(names, out::writeText);
        out.writeValues(values);
    }

    public static GroupKey read(Decoder in) {
        return new GroupKey(in.readTexts(), in.readValues());
    }
}
