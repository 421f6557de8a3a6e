package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.plan.LiveOperator;
import io.aggkit.internal.plan.LivePlan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The open group of one key, and the rules that close it. Every engine runs this same machine. */
final class OpenGroup {
    private static final int ALWAYS_CHECKED_ROWS = 16;

    private final ClosingRules rules;
    /** Null while nothing is open, and for plain {@code distinct}, which has passed its row on already. */
    @Nullable
    LiveOperator operator;

    long size;

    /** When its first row came, and its last. */
    long began;

    long touched;

    OpenGroup(ClosingRules rules) {
        this.rules = rules;
    }

    /** The result of a row that is {@linkplain LivePlan#standsAlone a group by itself}. */
    static void passAlone(ClosingRules rules, Batch row, BitSet lacking, Consumer<FinishedGroup> finished) {
        LiveOperator alone = rules.plan().newOperator();
        emit(alone.add(row, lacking), 1, ClosedBy.RULE, finished);
        if (alone.isOpen()) {
            emit(alone.preview(), 1, ClosedBy.RULE, finished);
        }
    }

    /** Adds one prepared row. After a fault, the group is unusable. */
    void add(Batch row, BitSet lacking, long now, Consumer<FinishedGroup> finished) {
        if (rules.plan().passesFirstRow()) {
            if (size == 0) {
                passAlone(rules, row, lacking, finished);
            }
        } else if (!addToOperator(row, lacking, finished)) {
            return;
        }
        began = size == 0 ? now : began;
        touched = now;
        if (++size >= rules.size()) {
            close(ClosedBy.SIZE, finished);
        } else if (operator != null && operator.isComplete()) {
            close(ClosedBy.PREDICATE, finished);
        }
    }

    /** Whether the row is in a group that is still open. */
    private boolean addToOperator(Batch row, BitSet lacking, Consumer<FinishedGroup> finished) {
        LiveOperator open = operator == null ? rules.plan().newOperator() : operator;
        LiveOperator.Closed closed = open.add(row, lacking);
        // A state that cannot be stored is refused while it has a sender. Large groups are looked at less often.
        if (rules.plan().hasFolds() && (size < ALWAYS_CHECKED_ROWS || Long.bitCount(size) == 1)) {
            Encoder state = new Encoder(new ArrayList<>());
            open.write(state);
            rules.plan().newOperator().read(state.decoderFrom(0));
        }
        operator = open.isOpen() ? open : null;
        // A row may end the run before it, its own, or both.
        boolean endsEarlierRun = size > 0 && closed.groups() > (operator == null ? 1 : 0);
        for (LiveOperator.Result result : closed.results()) {
            long rows = !endsEarlierRun ? size + 1 : result.group() == 0 ? size : 1;
            finished.accept(new FinishedGroup(result.key(), rows, ClosedBy.RULE, result.row(), result.fault()));
        }
        if (endsEarlierRun || operator == null) {
            size = 0;
        }
        return operator != null;
    }

    void close(ClosedBy reason, Consumer<FinishedGroup> finished) {
        preview(reason, finished);
        operator = null;
        size = 0;
    }

    /** Gives what closing would, and leaves the group open. */
    void preview(ClosedBy reason, Consumer<FinishedGroup> finished) {
        if (operator != null) {
            emit(operator.preview(), size, reason, finished);
        }
    }

    private static void emit(LiveOperator.Closed closed, long size, ClosedBy reason, Consumer<FinishedGroup> finished) {
        for (LiveOperator.Result result : closed.results()) {
            finished.accept(new FinishedGroup(result.key(), size, reason, result.row(), result.fault()));
        }
    }

    boolean isOpen() {
        return size > 0;
    }

    /** When time alone closes it, or {@link ClosingRules#NEVER}. */
    long deadline() {
        return Math.min(ClosingRules.after(touched, rules.idle()), ClosingRules.after(began, rules.age()));
    }

    ClosedBy reasonAtDeadline() {
        return deadline() == ClosingRules.after(began, rules.age()) ? ClosedBy.AGE : ClosedBy.TIMEOUT;
    }

    /** Reads a group as format 1 wrote it: its state, and perhaps rows after that. What those closed was passed on then. */
    static OpenGroup readFormatOne(ClosingRules rules, Decoder in) {
        OpenGroup group = new OpenGroup(rules);
        group.size = in.readLong();
        group.began = in.readLong();
        group.touched = in.readLong();
        if (in.readBoolean()) {
            group.operator = rules.plan().newOperator();
            group.operator.readFormatOne(in);
        }
        while (in.hasMore()) {
            long time = in.readLong();
            group.add(
                    StoredBatches.read(in, rules.plan().plan().projection().conventions()),
                    new BitSet(),
                    time,
                    passedOn -> {});
        }
        return group;
    }
}
