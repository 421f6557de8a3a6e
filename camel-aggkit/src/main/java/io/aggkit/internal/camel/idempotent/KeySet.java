package io.aggkit.internal.camel.idempotent;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.store.JournaledState;
import java.time.Clock;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Keys that are kept for a time, and how they are stored. Each change gives its record. */
final class KeySet implements JournaledState.State {
    private static final int ADDED = 0;
    private static final int REMOVED = 1;
    private static final int CLEARED = 2;
    private static final int KINDS = 3;

    private final Clock clock;
    private final long retentionMillis;
    /** The oldest comes first. */
    private final Map<String, Long> addedAt = new LinkedHashMap<>();

    KeySet(Clock clock, long retentionMillis) {
        this.clock = clock;
        this.retentionMillis = retentionMillis;
    }

    boolean contains(String key) {
        Long time = addedAt.get(key);
        return time != null && isKept(time);
    }

    private boolean isKept(long time) {
        return clock.millis() - time < retentionMillis;
    }

    byte[] add(String key) {
        long now = clock.millis();
        put(key, now);
        return added(key, now);
    }

    private void put(String key, long time) {
        addedAt.remove(key);
        addedAt.put(key, time);
        Iterator<Long> oldest = addedAt.values().iterator();
        while (oldest.hasNext() && !isKept(oldest.next())) {
            oldest.remove();
        }
    }

    byte[] remove(String key) {
        addedAt.remove(key);
        Encoder out = begin(REMOVED);
        out.writeText(key);
        return out.toBytes();
    }

    byte[] clear() {
        addedAt.clear();
        return begin(CLEARED).toBytes();
    }

    private static byte[] added(String key, long time) {
        Encoder out = begin(ADDED);
        out.writeText(key);
        out.writeLong(time);
        return out.toBytes();
    }

    private static Encoder begin(int kind) {
        Encoder out = new Encoder();
        out.writeLong(kind);
        return out;
    }

    @Override
    public void apply(Decoder in) {
        switch (in.readBelow(KINDS)) {
            case ADDED -> put(in.readText(), in.readLong());
            case REMOVED -> addedAt.remove(in.readText());
            default -> addedAt.clear();
        }
    }

    @Override
    public void snapshot(Consumer<byte[]> records) {
        addedAt.forEach((key, time) -> records.accept(added(key, time)));
    }
}
