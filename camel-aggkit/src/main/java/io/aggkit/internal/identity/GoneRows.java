package io.aggkit.internal.identity;

import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts and logs the rows that were counted from a file, and are not in its mended version. */
public final class GoneRows {
    private static final Logger LOG = LoggerFactory.getLogger(GoneRows.class);

    private final String name;
    private final LongAdder count = new LongAdder();

    public GoneRows(String name) {
        this.name = name;
    }

    public void add(FileVersion file, long rows) {
        if (rows > 0) {
            count.add(rows);
            LOG.warn(
                    "{} took {} rows from {} before it failed that the mended file no longer has. They stay counted",
                    name,
                    rows,
                    file.path());
        }
    }

    public long count() {
        return count.sum();
    }
}
