package io.aggkit.internal.camel.stream;

import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.identity.GoneRows;
import io.aggkit.internal.identity.RejectedRows;
import io.aggkit.internal.identity.RejectionLog;
import io.aggkit.internal.identity.StoredRejectedRows;
import io.aggkit.internal.identity.StoredSeenRows;
import io.aggkit.internal.store.StoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What the component's store keeps for a stream's category or a merge. It is not opened until a row needs it. */
public final class TargetRecords {
    public final RejectionLog rejections;
    public final GoneRows gone;
    public final StoredSeenRows seen;
    private final ComponentServices services;
    private final String name;
    private @Nullable RejectedRows rejected;
    private volatile boolean resumed;

    TargetRecords(ComponentServices services, String target, String name) {
        this.services = services;
        this.name = name;
        this.rejections = new RejectionLog(name);
        this.gone = new GoneRows(name);
        this.seen = new StoredSeenRows(services::database, target, gone);
    }

    public synchronized RejectedRows rejected() {
        if (rejected == null) {
            rejected = new StoredRejectedRows(services.database(), name, services.clock(), rejections);
        }
        return rejected;
    }

    /** Watches the files that were open at the last stop, if a store has any. */
    public void resume() {
        if (!resumed && services.hasStore()) {
            try {
                services.lineage().failedFiles().resume(seen);
                resumed = true;
            } catch (StoreException e) {
                LoggerFactory.getLogger(TargetRecords.class)
                        .warn("The failed files of {} are not known: {}", name, e.getMessage());
            }
        }
    }
}
