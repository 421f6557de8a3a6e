package io.aggkit.internal.camel.live;

import io.aggkit.internal.camel.component.Figures;
import io.aggkit.internal.exec.Stopwatch;
import io.aggkit.internal.live.LiveEngine;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.apache.camel.api.management.ManagedAttribute;
import org.apache.camel.api.management.ManagedResource;
import org.jspecify.annotations.Nullable;

/** The figures of a live aggregation. It is public for JMX alone. */
@ManagedResource(description = "The figures of a live aggregation")
public final class LiveFigures implements Figures {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final StatusProbe probe;
    private final LiveEngine engine;
    private final Stopwatch deliveries;
    private final Clock clock;

    LiveFigures(LiveEngine engine, Stopwatch deliveries, Clock clock) {
        this.clock = clock;
        this.engine = engine;
        this.deliveries = deliveries;
        this.probe = new StatusProbe(engine::status, PATIENCE);
    }

    @Override
    public void offerTo(Meters meters) {
        meters.gauge("owner", "0 while another replica has the groups", () -> isOwner() ? 1 : 0);
        meters.counter("rows.in", "Rows taken", this::getRowsIn);
        meters.counter("filtered.rows", "Rows that where left out", this::getFilteredRows);
        meters.counter("duplicates", "Rows known by their identity", this::getDuplicates);
        meters.counter("rejected", "Rows kept as rejected", this::getRejected);
        meters.counter("late.rows", "Rows late for a window", this::getLateRows);
        meters.counter("gone.rows", "Counted rows that a mended file lacks", this::getGoneRows);
        meters.time("event.time", "Event time since 1970", () -> {
            Instant time = probe.read().eventTime();
            return time == null ? Double.NaN : (double) time.toEpochMilli();
        });
        meters.time("event.lag", "Event time behind the clock", () -> (double) getEventLagMillis());
        meters.gauge(
                "unseen.columns",
                "Columns in use that no row has had",
                () -> probe.read().unseenColumns().size());
        meters.gauge("open.groups", "Open groups", () -> (double) getOpenGroups());
        meters.time("oldest.group", "Age of the oldest open group", () -> (double) getOldestGroupMillis());
        meters.gauge("waiting.groups", "Groups that wait for delivery", () -> (double) getWaitingGroups());
        meters.timer("commit", "Writes that made rows safe", engine::commitTimes);
        meters.timer("delivery", "Groups sent through their route", deliveries::read);
    }

    @ManagedAttribute(description = "False while another replica has the groups, and the figures")
    public boolean isOwner() {
        return engine.isOwner();
    }

    @ManagedAttribute(description = "Rows since the start")
    public long getRowsIn() {
        return probe.read().rowsIn();
    }

    @ManagedAttribute(description = "Rows that where left out")
    public long getFilteredRows() {
        return engine.filteredRows();
    }

    @ManagedAttribute(description = "Writes that made rows safe")
    public long getCommits() {
        return engine.commitTimes().count();
    }

    @ManagedAttribute(description = "The time that they took")
    public long getCommitMillis() {
        return engine.commitTimes().millis();
    }

    @ManagedAttribute(description = "Groups that their route has taken")
    public long getDeliveries() {
        return deliveries.read().count();
    }

    @ManagedAttribute(description = "The time that they took")
    public long getDeliveryMillis() {
        return deliveries.read().millis();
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
    @Override
    public @Nullable String getFault() {
        return probe.read().fault();
    }
}
