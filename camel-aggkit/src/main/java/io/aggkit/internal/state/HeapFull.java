package io.aggkit.internal.state;

import io.aggkit.internal.value.Unavailable;

/** The heap has no room for more of {@code store=memory}. There is again once groups have closed. */
final class HeapFull extends Unavailable {
    HeapFull(long heapBytes) {
        super(
                "With store=memory, the groups and identities have nearly filled the heap of " + (heapBytes >> 20)
                        + " MB, so no more rows are taken until groups close. Leave store=memory out, to keep them on disk",
                null);
    }
}
