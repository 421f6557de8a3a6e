package io.aggkit.internal.camel.merge;

import io.aggkit.camel.MergeStatus;
import io.aggkit.internal.camel.component.Figures;
import java.util.List;
import java.util.function.Supplier;
import org.apache.camel.api.management.ManagedAttribute;
import org.apache.camel.api.management.ManagedResource;
import org.jspecify.annotations.Nullable;

/** The figures of a merge. It is public for JMX alone. */
@ManagedResource(description = "The figures of a merge")
public final class MergeFigures implements Figures {
    private final Supplier<MergeStatus> merge;

    public MergeFigures(Supplier<MergeStatus> merge) {
        this.merge = merge;
    }

    @Override
    public void offerTo(Meters meters) {
        meters.counter("copied", "Messages copied", this::getCopied);
        meters.counter("duplicates", "Messages copied before", this::getDuplicates);
        meters.counter("dropped", "Messages that where or the transform left out", this::getDropped);
        meters.counter("rejected", "Messages kept as rejected", this::getRejected);
        meters.counter("gone.rows", "Copied rows that a mended file lacks", this::getGoneRows);
        meters.gauge(
                "unseen.columns",
                "Columns in use that no message has had",
                () -> merge.get().unseenColumns().size());
        meters.time("lag", "Age of the oldest event in work", () -> (double) getLagMillis());
    }

    @ManagedAttribute(description = "Messages copied since the start")
    public long getCopied() {
        return merge.get().copied();
    }

    @ManagedAttribute(description = "Messages that had been copied before")
    public long getDuplicates() {
        return merge.get().duplicates();
    }

    @ManagedAttribute(description = "Messages that where or the transform left out")
    public long getDropped() {
        return merge.get().dropped();
    }

    @ManagedAttribute(description = "Messages that were kept as rejected")
    public long getRejected() {
        return merge.get().rejected();
    }

    @ManagedAttribute(description = "Rows that were copied from a file, and are not in its mended version")
    public long getGoneRows() {
        return merge.get().goneRows();
    }

    @ManagedAttribute(description = "The columns in use that no message has had")
    public String getUnseenColumns() {
        return String.join(", ", merge.get().unseenColumns());
    }

    @ManagedAttribute(description = "The age of the oldest event that a stream source is working on")
    public long getLagMillis() {
        return merge.get().lag().toMillis();
    }

    @ManagedAttribute(description = "Why it cannot work now, or null")
    @Override
    public @Nullable String getFault() {
        List<String> down = merge.get().sourcesDown();
        return down.isEmpty() ? null : "Down or held up: " + String.join(", ", down);
    }
}
