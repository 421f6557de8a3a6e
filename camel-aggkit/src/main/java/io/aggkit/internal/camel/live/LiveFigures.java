package io.aggkit.internal.camel.live;

import io.aggkit.internal.live.LiveStatus;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.camel.api.management.ManagedAttribute;
import org.apache.camel.api.management.ManagedResource;
import org.jspecify.annotations.Nullable;

/** The figures of a live aggregation. It is public for JMX alone. */
@ManagedResource(description = "The figures of a live aggregation")
public final class LiveFigures {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final StatusProbe probe;
    private final BooleanSupplier isOwner;
    private final Clock clock;

    LiveFigures(Supplier<LiveStatus> engine, BooleanSupplier isOwner, Clock clock) {
        this.clock = clock;
        this.isOwner = isOwner;
        this.probe = new StatusProbe(engine, PATIENCE);
    }

    @ManagedAttribute(description = "False while another replica has the groups, and the figures")
    public boolean isOwner() {
        return isOwner.getAsBoolean();
    }

    @ManagedAttribute(description = "Rows since the start")
    public long getRowsIn() {
        return probe.read().rowsIn();
    }

    @ManagedAttribute(description = "Rows that were known by their identity")
    public long getDuplicates() {
        return probe.read().duplicates();
    }

    @ManagedAttribute(description = "Rows that were kept as rejected")
    public long getRejected() {
        return probe.read().rejected();
    }

    @ManagedAttribute(description = "Those of them that were late")
    public long getLateRows() {
        return probe.read().lateRows();
    }

    @ManagedAttribute(description = "How far the rows have come, in ISO 8601, or null")
    public @Nullable String getEventTime() {
        return Objects.toString(probe.read().eventTime(), null);
    }

    @ManagedAttribute(description = "How far event time is behind the clock")
    public long getEventLagMillis() {
        Instant eventTime = probe.read().eventTime();
        return eventTime == null ? 0 : Math.max(0, clock.millis() - eventTime.toEpochMilli());
    }

    @ManagedAttribute(description = "Groups that are open")
    public long getOpenGroups() {
        return probe.read().openGroups();
    }

    @ManagedAttribute(description = "The age of the oldest open group")
    public long getOldestGroupMillis() {
        return probe.read().oldestGroupMillis();
    }

    @ManagedAttribute(description = "Finished groups that wait for delivery")
    public long getWaitingGroups() {
        return probe.read().waitingGroups();
    }

    @ManagedAttribute(description = "Rows that were counted from a file, and are not in its mended version")
    public long getGoneRows() {
        return probe.read().goneRows();
    }

    @ManagedAttribute(description = "The columns in use that no row has had")
    public String getUnseenColumns() {
        return String.join(", ", probe.read().unseenColumns());
    }

    @ManagedAttribute(description = "Why it cannot work now, or null")
    public @Nullable String getFault() {
        return probe.read().fault();
    }
}
