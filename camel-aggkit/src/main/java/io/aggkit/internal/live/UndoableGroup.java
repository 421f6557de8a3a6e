package io.aggkit.internal.live;

import io.aggkit.internal.codec.CheckpointRule;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredKey;
import io.aggkit.internal.column.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An open group that can go back to how it was before a message. Copying it for each message would cost as much as
 * the group is large, so it keeps an older copy and the rows since, and takes a new copy when those outgrow the old.
 */
final class UndoableGroup {
    private static final CheckpointRule RULE = new CheckpointRule(256, 1);

    final StoredKey key;
    /** Orders groups by when their first row came. */
    long serial;

    OpenGroup group;

    private final ClosingRules rules;
    private final List<Object> references = new ArrayList<>(0);
    private @Nullable Encoder history;
    private int copyBytes;
    private int bytesBeforeMessage;
    private long serialBeforeMessage;

    UndoableGroup(StoredKey key, OpenGroup group, ClosingRules rules) {
        this.key = key;
        this.group = group;
        this.rules = rules;
    }

    /** Marks the state that {@link #undo} goes back to. */
    void mark() {
        if (history == null || RULE.isDue(copyBytes, history.size() - copyBytes)) {
            references.clear();
            history = new Encoder(references);
            group.write(history);
            copyBytes = history.size();
        }
        bytesBeforeMessage = history.size();
        serialBeforeMessage = serial;
    }

    /** @param undoable false if the row is sure to be taken, and is its message's only one */
    void add(Batch row, long now, boolean undoable, Consumer<FinishedGroup> finished) {
        if (undoable && history != null) {
            OpenGroup.writeRow(row, now, history);
        } else {
            history = null;
        }
        group.add(row, now, finished);
    }

    void undo() {
        Encoder log = Objects.requireNonNull(history);
        Decoder in = new Decoder(Arrays.copyOf(log.toBytes(), bytesBeforeMessage), references);
        group = OpenGroup.readWithRows(rules, in);
        serial = serialBeforeMessage;
        history = null;
    }
}
