package io.aggkit.internal.live;

import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Unavailable;

/** A row would open a group past {@code maxGroups}. There is room again once a group has closed. */
public final class TooManyGroups extends Unavailable {

    TooManyGroups(int limit) {
        super(Limits.describe("The number of open groups", "maxGroups", limit), null);
    }
}
