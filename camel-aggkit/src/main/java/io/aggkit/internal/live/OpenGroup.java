package io.aggkit.internal.live;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.codec.StoredBatches;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.operator.WindowSlots;
import io.aggkit.internal.plan.LiveOperator;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.window.Window;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The open group of one key, and the rules that close it. Every engine runs this same machine. */
final class OpenGroup {
    private static final int ALWAYS_CHECKED_ROWS = 16;

    private final ClosingRules rules;
    /** Null while nothing is open, and for plain {@code distinct}, which has passed its row on already. */
    @Nullable
    LiveOperator operator;

    long size;

    /** The size of its rows, with {@code completionBytes}. */
    long bytes;

    /** The headers that it keeps, and the place of their row if windows overlap. */
    byte @Nullable [] headers;

    long placeOfHeaders;

    /** When its first row came, and its last. */
    long began;

    long touched;

    OpenGroup(ClosingRules rules) {
        this.rules = rules;
    }

    /** The result of a row that is {@linkplain LivePlan#standsAlone a group by itself}. */
    static void passAlone(ClosingRules rules, Batch row, BitSet lacking, Consumer<FinishedGroup> finished) {
        OpenGroup alone = new OpenGroup(rules);
        if (alone.addToOperator(row, lacking, finished)) {
            alone.size = 1;
            alone.close(ClosedBy.RULE, finished);
        }
    }

    /** Adds one prepared row, or several if the plan {@linkplain LivePlan#addsRowsAtOnce allows} that. After a fault, the group is unusable. */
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
        bytes += rules.plan().extras().bytesOf(row);
        size += row.size();
        if (size >= rules.size()) {
            close(ClosedBy.SIZE, finished);
        } else if (bytes >= rules.bytes()) {
            close(ClosedBy.BYTES, finished);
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
        if (endsEarlierRun) {
            send(closed, group -> group == 0, size, ClosedBy.RULE, finished);
            clear();
        }
        keepHeaders(row);
        send(closed, group -> group > 0 || !endsEarlierRun, size + 1, ClosedBy.RULE, finished);
        if (operator == null) {
            clear();
        }
        return operator != null;
    }

    private void clear() {
        size = 0;
        bytes = 0;
        headers = null;
    }

    void keepHeaders(Batch row) {
        byte[] own = rules.plan().extras().headersOf(row);
        WindowSlots windows = rules.plan().windows();
        keepHeaders(own, own == null || windows == null ? 0 : windows.placeOf(row));
    }

    private void keepHeaders(byte @Nullable [] later, long place) {
        if (later != null
                && (headers == null || rules.plan().extras().keepsLastHeaders() == (place >= placeOfHeaders))) {
            headers = later;
            placeOfHeaders = place;
        }
    }

    /** Adds the rows of a later part of its window, which stays as it is. */
    void absorb(OpenGroup later) {
        operator = operator != null ? operator : rules.plan().newOperator();
        operator.absorb(Objects.requireNonNull(later.operator));
        size += later.size;
        keepHeaders(later.headers, later.placeOfHeaders);
    }

    void close(ClosedBy reason, Consumer<FinishedGroup> finished) {
        preview(null, reason, finished);
        drop();
    }

    void drop() {
        operator = null;
        clear();
    }

    /** Gives what closing would, and leaves the group open. */
    void preview(@Nullable Window window, ClosedBy reason, Consumer<FinishedGroup> finished) {
        if (operator != null) {
            send(operator.preview(window), group -> true, size, reason, finished);
        }
    }

    private void send(
            LiveOperator.Closed closed,
            IntPredicate groups,
            long rows,
            ClosedBy reason,
            Consumer<FinishedGroup> finished) {
        for (LiveOperator.Result result : closed.results()) {
            if (groups.test(result.group())) {
                finished.accept(new FinishedGroup(result.key(), rows, reason, result.row(), result.fault(), headers));
            }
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
                    rules.plan()
                            .unchanged
                            .preparedRows(StoredBatches.read(
                                    in, rules.plan().plan().projection().conventions())),
                    new BitSet(),
                    time,
                    passedOn -> {});
        }
        return group;
    }
}
