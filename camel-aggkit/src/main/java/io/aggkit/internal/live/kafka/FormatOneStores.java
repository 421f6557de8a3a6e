package io.aggkit.internal.live.kafka;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.live.FormatOneImport;
import io.aggkit.internal.live.KeyedProcessor;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/** Moves the groups and positions of one partition out of the stores of format 1. Streams makes that one transaction. */
final class FormatOneStores {
    private FormatOneStores() {}

    static void migrate(ProcessorContext<?, ?> context, Supplier<KeyedProcessor> ofFirstDefinition) {
        KeyValueStore<Bytes, byte[]> groups = context.getStateStore(Topologies.GROUPS_OF_FORMAT_ONE);
        KeyValueStore<Bytes, byte[]> positions = context.getStateStore(Topologies.POSITIONS_OF_FORMAT_ONE);
        if (groups.approximateNumEntries() + positions.approximateNumEntries() == 0) {
            return;
        }
        KeyedProcessor processor = ofFirstDefinition.get();
        FormatOneImport into = new FormatOneImport(processor);
        processor.adopt();
        processor.change(() -> {
            // A group is a series of pieces, whose keys end with their numbers.
            ByteArrayOutputStream group = new ByteArrayOutputStream();
            for (KeyValue<Bytes, byte[]> piece : takeAll(groups)) {
                byte[] key = piece.key.get();
                if (ByteBuffer.wrap(key).getInt(key.length - Integer.BYTES) == 0 && group.size() > 0) {
                    into.group(new Decoder(group.toByteArray()));
                    group.reset();
                }
                group.writeBytes(piece.value);
            }
            if (group.size() > 0) {
                into.group(new Decoder(group.toByteArray()));
            }
            takeAll(positions).forEach(ofKey -> into.positions(new Decoder(ofKey.value)));
            into.finish();
        });
        processor.release();
    }

    private static List<KeyValue<Bytes, byte[]>> takeAll(KeyValueStore<Bytes, byte[]> store) {
        List<KeyValue<Bytes, byte[]>> entries = new ArrayList<>();
        try (KeyValueIterator<Bytes, byte[]> all = store.all()) {
            all.forEachRemaining(entries::add);
        }
        entries.forEach(entry -> store.put(entry.key, null));
        return entries;
    }
}
