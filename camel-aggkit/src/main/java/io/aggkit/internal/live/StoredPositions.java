package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.stage.Positions;
import io.aggkit.internal.state.Entries;
import io.aggkit.internal.state.Space;
import io.aggkit.internal.state.StoredValue;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of {@code row_number} and {@code lag}, for each value of {@code partitionBy}. */
record StoredPositions(Entries entries, StoredLayouts layouts, int step) implements Positions.Store {
    private byte[] keyOf(StoredKey partition) {
        return Space.POSITION.key(partition.toBytes(), layouts.generation, step);
    }

    @Override
    public void fetch(Supplier<List<StoredKey>> partitions) {
        entries.fetch(() -> partitions.get().stream().map(this::keyOf).toList());
    }

    @Override
    public @Nullable Decoder get(StoredKey partition) {
        StoredValue value = entries.get(keyOf(partition));
        return value == null ? null : value.decoder();
    }

    @Override
    public void put(StoredKey partition, Consumer<Encoder> content) {
        StoredValue value = entries.encode(content);
        if (value.references().isEmpty()) {
            // A value that cannot be read back is refused while it has a sender.
            Decoder in = value.decoder();
            in.readLong();
            in.repeat(() -> {
                in.readText();
                in.readValues();
            });
        }
        entries.put(keyOf(partition), value);
    }
}
