package io.aggkit.live;

import io.aggkit.value.Limits;
import io.aggkit.value.Unavailable;
import java.io.Serial;

/** A row would open a group past {@code maxGroups}. There is room again once a group has closed. */
public final class TooManyGroups extends Unavailable {
    @Serial
    private static final long serialVersionUID = 1L;

    TooManyGroups(int limit) {
        super(Limits.describe("The number of open groups", "maxGroups", limit), null);
    }
}
