package io.aggkit.internal.identity;

import java.util.List;
import java.util.function.BooleanSupplier;

/** Where the rejected rows of one name wait until a route has taken them. Any thread may use it. */
public interface RejectedRows {
    /** Returns when the rows are safe. One that was kept before is not kept again. */
    void keep(List<RejectedRow> rows);

    /**
     * Gives rows to the taker in order, and forgets each for which it returns.
     *
     * @return how many it took
     */
    int deliver(Taker taker, BooleanSupplier goesOn) throws Exception;

    interface Taker {
        void take(RejectedRow row) throws Exception;
    }
}
