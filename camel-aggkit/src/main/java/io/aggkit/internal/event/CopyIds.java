package io.aggkit.internal.event;

import io.aggkit.internal.object.Json;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;

/** The ids that one merge gives to its copies of one source's messages. Stored events depend on how they are made. */
public record CopyIds(String merge, String source) {
    /** UUID version 8, and 12 fixed bits that tell a merge's ids from those of other writers. */
    private static final long STAMP = 0x8a66;

    private static final long STAMP_BITS = 0xffff;

    public UUID of(String identity) {
        UUID hash = UUID.nameUUIDFromBytes(
                Json.write(List.of(merge, source, identity)).getBytes(StandardCharsets.UTF_8));
        return new UUID((hash.getMostSignificantBits() & ~STAMP_BITS) | STAMP, hash.getLeastSignificantBits());
    }

    public UUID ofEvent(String stream, long position) {
        return of("event:" + position + ":" + stream);
    }

    static boolean isOfAMerge(UUID id) {
        return (id.getMostSignificantBits() & STAMP_BITS) == STAMP;
    }
}
