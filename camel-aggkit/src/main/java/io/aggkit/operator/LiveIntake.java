package io.aggkit.operator;

import io.aggkit.value.AggkitException;
import io.aggkit.value.Batch;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.Input;
import io.aggkit.value.Names;
import io.aggkit.value.Survey;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Turns the batches of one message after another into prepared rows. A message that fails leaves no trace. */
public final class LiveIntake {
    private final Plan plan;
    private final Intake intake;
    private final List<Positions> positions;
    private final Set<String> columnsSeen = new LinkedHashSet<>();
    private final Survey marks;
    private boolean lacksKey;
    private boolean hasKey;

    LiveIntake(Plan plan) {
        this.plan = plan;
        this.intake = new Intake(plan);
        this.positions = intake.positions();
        this.marks = intake.survey();
    }

    public boolean keepsPositions() {
        return !positions.isEmpty();
    }

    public void beginMessage() {
        lacksKey = false;
        hasKey = plan.keySlots.isEmpty();
        columnsSeen.clear();
        marks.forgetMarks();
        for (Positions state : positions) {
            state.beginChange();
        }
    }

    public Batch prepare(Plan.Ahead ahead) {
        Batch input = ahead.input();
        Batch prepared = ahead.prepared() != null ? ahead.prepared() : intake.prepare(intake.filter(input));
        marks.addMarks(prepared);
        for (int slot : plan.keySlots) {
            hasKey |= input.evidence().has(slot);
        }
        if (!hasKey && prepared.size() > 0) {
            lacksKey = true;
            columnsSeen.addAll(input.evidence().names());
        }
        return prepared;
    }

    /** Prepares a row as a message of its own, whose columns were checked where it was sent. */
    public Batch prepareAlone(Batch row) {
        beginMessage();
        return intake.prepare(intake.filter(row));
    }

    /** @throws AggkitException if the message so far has rows, but none with a column that {@code by} reads */
    public void requireKey() {
        if (lacksKey && !hasKey) {
            throw Names.unknownColumn(
                    ((Input.Field) plan.projection.inputs().get(plan.keySlots.get(0))).name(), columnsSeen);
        }
    }

    public void undoMessage() {
        positions.forEach(Positions::undoChange);
    }

    /** Writes the positions that the message changed. {@link #read} applies them. */
    public void writeChange(Encoder out) {
        positions.forEach(state -> state.writeChange(out));
    }

    public void write(Encoder out) {
        positions.forEach(state -> state.write(out));
    }

    public void read(Decoder in) {
        positions.forEach(state -> state.read(in));
    }
}
