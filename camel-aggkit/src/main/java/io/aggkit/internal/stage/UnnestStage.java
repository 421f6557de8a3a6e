package io.aggkit.internal.stage;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.BatchFindings;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.column.SideBySide;
import io.aggkit.internal.input.FieldReader;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.object.TextWithAttributes;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Names;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a row for each item of a list, whose name then stands for the item. A row without items stays, with a missing one. */
public final class UnnestStage implements Stage.Stateless {

    private final Sql.Unnested unnested;
    private final SideBySide replacing = new SideBySide(name -> true);
    private final int number;
    private final List<Input> inputs;

    /** @param number which list of the option it is, from 1 */
    public UnnestStage(Sql.Unnested unnested, int number, List<Input> inputs) {
        this.unnested = unnested;
        this.number = number;
        this.inputs = inputs;
    }

    @Override
    public Batch apply(Batch batch) {
        return apply(batch, unnested.list().eval(batch));
    }

    /** A rejected item has its list too if it has an alias, and the other items have been dealt with. */
    public Batch applyToRejected(Batch batch) {
        FieldReader reader =
                new FieldReader(Input.Field.of(unnested.path()), batch.conventions(), new BatchFindings(0));
        Column items = reader.read(batch.column(inputs.indexOf(Input.Whole.ROW)));
        boolean hasAlias = !Names.loose(unnested.list().text()).equals(Names.loose(String.join(".", unnested.path())));
        return hasAlias && (reader.sighting() & BatchFindings.FOUND) != 0
                ? apply(batch, Column.view(batch.size(), row -> Collections.singletonList(items.get(row))))
                : apply(batch);
    }

    private Batch apply(Batch batch, Column lists) {
        IntArrayList sources = new IntArrayList(batch.size());
        List<@Nullable Object> all = new ArrayList<>(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            List<?> own = Shape.itemsOf(lists.get(row));
            for (Object item : own.isEmpty() ? Collections.singletonList(null) : own) {
                sources.add(row);
                all.add(batch.conventions().clean(item));
            }
        }
        Column items = ObjectColumn.of(all.toArray());
        Batch rows = batch.select(sources.toIntArray());
        for (int slot = 0; slot < inputs.size(); slot++) {
            Input input = inputs.get(slot);
            Input.Field field = input instanceof Input.OptionalField optional
                    ? optional.field()
                    : input instanceof Input.Field required ? required : null;
            if (field != null && field.unnested() == number) {
                rows = rows.withColumn(slot, read(field, slot, items, rows));
            } else if (input == Input.Whole.ROW || (field != null && holdsList(field))) {
                int depth = field == null ? 0 : field.path().size();
                rows = rows.withColumn(slot, withItems(rows.column(slot), depth, items, rows.conventions()));
            }
        }
        return rows;
    }

    private boolean holdsList(Input.Field field) {
        return field.unnested() < number
                && field.path().size() < unnested.path().size()
                && Names.startsWith(unnested.path(), field.path());
    }

    private Column read(Input.Field field, int slot, Column items, Batch rows) {
        // As a column of that name, the items give the messages that nested values give.
        int depth = unnested.path().size();
        List<String> path =
                new ArrayList<>(field.path().subList(depth - 1, field.path().size()));
        path.set(0, String.join(".", field.path().subList(0, depth)));
        FieldReader reader = new FieldReader(Input.Field.of(path), rows.conventions(), rows.findings());
        Column own = path.size() > 1
                ? items
                : ObjectColumn.of(items.size(), row -> TextWithAttributes.textOf(items.get(row)));
        Column values = reader.read(table(path.get(0), own));
        rows.findings().sight(slot, reader.sighting());
        rows.findings().lacksColumn |=
                inputs.get(slot) instanceof Input.Field && !rows.findings().has(slot);
        return values;
    }

    /** The values with the item in place of the list, which is this deep in them. */
    private Column withItems(Column parents, int depth, Column items, Conventions conventions) {
        String name = unnested.path().get(depth);
        Column own = depth + 1 == unnested.path().size()
                ? items
                : withItems(FieldReader.valuesOf(List.of(name), parents, conventions), depth + 1, items, conventions);
        return replacing.of(parents, table(name, own));
    }

    private static RowColumn table(String name, Column values) {
        return new RowColumn(new Schema(List.of(name)), List.of(values), values.size());
    }
}
