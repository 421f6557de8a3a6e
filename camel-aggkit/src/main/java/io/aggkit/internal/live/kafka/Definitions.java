package io.aggkit.internal.live.kafka;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.plan.StateLayout;
import java.util.List;

/** What the instances of a name have to know of each other's definitions. Any thread may use it. */
interface Definitions {
    /** The text of the name's first definition, which the checksums of all its records cover. */
    String first();

    /** Whether the topics may hold groups, rows and identities of format 1, which are of the first definition. */
    boolean beganInFormatOne();

    /** @throws AggkitException if no instance has had a layout with this {@link #hashOf hash} */
    StateLayout layout(long hash);

    /** The order of keys that decides a row's partition. */
    List<String> keyOrder();

    static long hashOf(StateLayout layout) {
        return Digests.of(layout.toBytes());
    }
}
