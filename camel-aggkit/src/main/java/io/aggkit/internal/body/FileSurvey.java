package io.aggkit.internal.body;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Row;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Tables;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.format.Format;
import io.aggkit.internal.format.OutputColumns;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.InputCheck;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.plan.WorkAhead;
import io.aggkit.internal.stage.InputBatch;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How a step reads a file, and what it finds in each column. */
public final class FileSurvey {
    private static final Set<Option.Topic> READING =
            Set.of(Option.Topic.INPUT, Option.Topic.VALUES, Option.Topic.LIMITS);

    private final Map<Option, String> settings = new LinkedHashMap<>();
    private final Map<String, ColumnSurvey> columns = new LinkedHashMap<>();
    private final InputCheck check = new InputCheck(List.of());
    private final Set<String> doubts = new LinkedHashSet<>();
    private long rows;

    private FileSurvey() {}

    /**
     * Reads the whole file.
     *
     * @param options those for reading, as a step has them after its question mark
     * @throws AggkitException if a step could not read it either
     */
    public static FileSurvey of(Body file, String options) {
        Plan plan = Plan.of(Definition.parse("list?" + options));
        for (Option option : plan.definition().options().keySet()) {
            if (option == Option.REJECTS_TO || !READING.contains(option.topic())) {
                throw new AggkitException("Option " + option + " does not say how a file is read");
            }
        }
        FileSurvey survey = new FileSurvey();
        BodyReader reader = new BodyReader(plan, Parallelism.allCores());
        Optional.ofNullable(Format.named(plan.definition().get(Option.FORMAT)))
                .or(() -> Format.find(file, null))
                .ifPresent(format -> survey.settings.put(Option.FORMAT, format.toString()));
        try (Scan scan = reader.open(file, reader.conventionsOf(file), 0, new WorkAhead(plan))) {
            survey.settings.putAll(scan.settings());
            scan.columns().forEach(survey::column);
            int slot = plan.projection().inputs().indexOf(Input.Whole.ROW);
            for (InputBatch batch = scan.next(); batch != null; batch = scan.next()) {
                survey.add(batch.input(), batch.input().column(slot));
            }
        } catch (AggkitException e) {
            throw e.inFile(file.name());
        }
        return survey;
    }

    private ColumnSurvey column(String name) {
        return columns.computeIfAbsent(name, ColumnSurvey::new);
    }

    private void add(Batch batch, Column whole) {
        rows += batch.size();
        try {
            batch.requireNoFooter();
        } catch (AggkitException e) {
            doubts.add(String.valueOf(e.getMessage()));
        }
        Column tables = Tables.of(whole);
        Set<String> names = new LinkedHashSet<>(OutputColumns.of(tables));
        for (String name : names) {
            Column values = tables instanceof RowColumn table
                    ? table.column(table.schema().placeOf(name))
                    : ObjectColumn.of(batch.size(), row -> tables.get(row) instanceof Row own ? own.get(name) : null);
            column(name).add(batch, values, check);
        }
    }

    public Map<Option, String> settings() {
        return settings;
    }

    public long rows() {
        return rows;
    }

    public Collection<ColumnSurvey> columns() {
        return columns.values();
    }

    /** What is unclear, each with the option that settles it. */
    public List<String> doubts() {

        return Stream.concat(doubts.stream(), columns().stream().flatMap(ColumnSurvey::doubts))
                .distinct()
                .toList();
    }
}
