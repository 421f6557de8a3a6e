package io.aggkit.camel;

import io.aggkit.identity.GoneRows;
import io.aggkit.identity.RejectedRows;
import io.aggkit.identity.RejectionLog;
import io.aggkit.identity.StoredRejectedRows;
import io.aggkit.identity.StoredSeenRows;
import io.aggkit.store.StoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What the component's store keeps for a stream's category or a merge. It is not opened until a row needs it. */
final class SideRecords {
    final RejectionLog rejections;
    final GoneRows gone;
    final StoredSeenRows seen;
    private final AggkitComponent component;
    private final String name;
    private @Nullable RejectedRows rejected;
    private volatile boolean resumed;

    SideRecords(AggkitComponent component, String target, String name) {
        this.component = component;
        this.name = name;
        this.rejections = new RejectionLog(name);
        this.gone = new GoneRows(name);
        this.seen = new StoredSeenRows(component::database, target, gone);
    }

    synchronized RejectedRows rejected() {
        if (rejected == null) {
            rejected = new StoredRejectedRows(component.database(), name, component.getClock(), rejections);
        }
        return rejected;
    }

    /** Watches the files that were open at the last stop, if a store has any. */
    void resume() {
        if (!resumed && component.hasStore()) {
            try {
                component.lineage().failedFiles().resume(seen);
                resumed = true;
            } catch (StoreException e) {
                LoggerFactory.getLogger(SideRecords.class)
                        .warn("The failed files of {} are not known: {}", name, e.getMessage());
            }
        }
    }
}
