package io.aggkit.internal.live;

import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs, once, the columns in use that the first rows did not have. */
public final class UnseenColumns {
    private static final Logger LOG = LoggerFactory.getLogger(UnseenColumns.class);

    private final String name;
    private volatile boolean hadRows;

    public UnseenColumns(String name) {
        this.name = name;
    }

    public void afterRows(Supplier<List<String>> unseen) {
        if (!hadRows) {
            hadRows = true;
            if (!unseen.get().isEmpty()) {
                LOG.warn("No row of {} has had the columns {} so far. They count as missing", name, unseen.get());
            }
        }
    }

    /** None before there have been rows. */
    public List<String> of(List<String> unseen) {
        return hadRows ? unseen : List.of();
    }
}
