package io.aggkit.internal.input;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.SourceFile;
import io.aggkit.internal.value.Currencies;
import io.aggkit.internal.value.Names;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the faults that only a whole input shows: a column in no row, and a column with both decimal marks or two currencies. */
public final class InputCheck {
    private final List<Input> inputs;
    private final BatchFindings seen;
    private final Map<String, Character> markOfColumn = new LinkedHashMap<>();
    /** Not stored, since no later message has rows of these files. */
    private final Map<String, Map<String, Character>> marksOfFiles = new HashMap<>();

    private final Currencies currencies = new Currencies();
    private final boolean hasItems;
    private boolean anyRow;

    public InputCheck(List<Input> inputs) {
        this.inputs = inputs;
        boolean anyItem = false;
        for (int slot = 0; slot < inputs.size(); slot++) {
            anyItem |= inputs.get(slot) instanceof Input.Field field && field.unnested() > 0;
        }
        this.hasItems = anyItem;
        this.seen = new BatchFindings(inputs.size());
    }

    /** Takes in the columns that a batch has. */
    public void addColumns(Batch batch) {
        BatchFindings findings = batch.findings();
        anyRow |= batch.size() > findings.unreadable.size();
        for (int slot = 0; slot < findings.sightings.length; slot++) {
            seen.sight(slot, findings.sightings[slot]);
        }
        if (findings.lacksColumn) {
            findings.names.forEach(seen::name);
        }
    }

    /** Takes in the decimal marks of the numbers that were read from a batch so far, or none if they conflict. */
    public void addMarks(Batch batch) {
        try {
            List<String> shown = batch.findings().currencies();
            for (int place = 0; place < shown.size(); place++) {
                currencies.add(shown.get(place));
            }
        } catch (AggkitException e) {
            throw e.inFile(batch.size() == 0 ? null : batch.origin().fileName(0));
        }
        List<BatchFindings.Mark> marks = batch.findings().marks;
        if (marks.isEmpty()) {
            return;
        }
        marks.sort(Comparator.comparingLong(mark -> mark.row().getAsLong()));
        Map<String, Character> added = new LinkedHashMap<>();
        for (BatchFindings.Mark mark : marks) {
            SourceFile file = mark.file();
            boolean isOfFile = file != null && file.isOneOfMany();
            if (isOfFile && mayCrossFiles(mark.column())) {
                continue;
            }
            Character known = isOfFile
                    ? marksOfFiles
                            .computeIfAbsent(Objects.requireNonNull(file).name(), first -> new HashMap<>())
                            .putIfAbsent(mark.column(), mark.mark())
                    : markOfColumn.getOrDefault(mark.column(), added.putIfAbsent(mark.column(), mark.mark()));
            if (known != null && known != mark.mark()) {
                throw mark.conflict().get();
            }
        }
        markOfColumn.putAll(added);
        marks.clear();
    }

    /** Takes in what the stages have found in a batch: its decimal marks, and the columns of the items of its lists. */
    public void addLateFindings(Batch batch) {
        if (hasItems) {
            addColumns(batch);
        }
        addMarks(batch);
    }

    /** One for rows as they are read, before their lists are unnested. */
    public static InputCheck ofRows(List<Input> inputs) {
        return new InputCheck(inputs.stream()
                .map(input -> input instanceof Input.Field field && field.unnested() > 0
                        ? new Input.OptionalField(field)
                        : input)
                .toList());
    }

    /** Whether the input has functions that look at other rows. */
    public boolean crossesRows() {
        return inputs.stream().anyMatch(Input.Computed.class::isInstance);
    }

    /** What is computed with a function such as {@code lag} may have the value, and the mark, of another file. */
    private boolean mayCrossFiles(String column) {
        return crossesRows()
                && inputs.stream()
                        .noneMatch(input -> input instanceof Input.Field field
                                && field.name().equals(column));
    }

    public void forgetMarks() {
        currencies.clear();
        marksOfFiles.clear();
        if (!markOfColumn.isEmpty()) {
            markOfColumn.clear();
        }
    }

    public boolean hasAllColumns() {
        return absentColumn() == null;
    }

    public void requireColumns() {
        String absent = absentColumn();
        if (anyRow && absent != null) {
            throw Names.unknownColumn(absent, seen.names);
        }
    }

    private @Nullable String absentColumn() {
        for (int slot = 0; slot < inputs.size(); slot++) {
            if (inputs.get(slot) instanceof Input.Field field && !seen.has(slot)) {
                return field.name();
            }
        }
        return null;
    }

    public void write(Encoder out) {
        out.writeBoolean(anyRow);
        out.writeBytes(seen.sightings);
        out.writeAll(
                Stream.concat(seen.names.stream(), currencies.entries().stream())
                        .toList(),
                out::writeText);
        out.writeAll(markOfColumn.entrySet(), entry -> {
            out.writeText(entry.getKey());
            out.writeLong(entry.getValue());
        });
    }

    public void read(Decoder in) {
        anyRow = in.readBoolean();
        in.readBytes(seen.sightings);
        in.repeat(() -> {
            String name = in.readText();
            if (Currencies.isEntry(name)) {
                currencies.restore(name);
            } else {
                seen.name(name);
            }
        });
        in.repeat(() -> markOfColumn.put(in.readText(), (char) in.readLong()));
    }
}
