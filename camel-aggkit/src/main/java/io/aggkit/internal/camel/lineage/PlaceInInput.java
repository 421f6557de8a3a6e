package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.codec.Digests;
import io.aggkit.internal.identity.Provenance;

/**
 * Where a copy stands in its input. Stored identities depend on these hashes.
 *
 * @param hash of every copy that was made on the way, but for the index of the innermost row; 0 for the input itself
 * @param row that index, or {@link Provenance#NO_ROW}
 * @param shape the same without the index of any row
 * @param copies the same without any split
 */
record PlaceInInput(long hash, long row, long shape, long copies) {
    static final PlaceInInput START = new PlaceInInput(0, Provenance.NO_ROW, 0, 0);

    /** The ordinals are stored. */
    enum Turn {
        SEND,
        FAN_OUT,
        BRANCH,
        HANDOVER,
        ROW
    }

    boolean isStart() {
        return hash == 0 && row == Provenance.NO_ROW;
    }

    /** The first send and the first fan-out leave the way as it is, so that it outlasts most changes to a route. */
    PlaceInInput after(Turn turn, long number) {
        if (number == 0 && (turn == Turn.SEND || turn == Turn.FAN_OUT)) {
            return this;
        }
        long step = Digests.mix(turn.ordinal(), number);
        return new PlaceInInput(Digests.mix(hash, step), row, Digests.mix(shape, step), Digests.mix(copies, step));
    }

    /** @param fanOut the number of the split */
    PlaceInInput inRow(long fanOut, int index) {
        PlaceInInput split = after(Turn.FAN_OUT, fanOut);
        long outer = Digests.mix(Digests.mix(split.hash, Turn.ROW.ordinal()), row);
        return new PlaceInInput(outer, index, Digests.mix(split.shape, Turn.ROW.ordinal()), copies);
    }
}
