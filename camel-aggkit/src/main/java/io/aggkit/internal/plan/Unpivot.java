package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.value.Names;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns each cell of a row into a row of its own, after the columns that are kept. */
final class Unpivot implements Function<Batch, Column> {
    final Schema schema;
    private final int[] keptSlots;
    private final Set<String> keptSources;
    private final List<String> listed;
    /** The slot of each listed column or, if none is listed, that of the whole row. */
    private final int[] cellSlots;

    Unpivot(DefinitionCompiler compiler) {
        Definition definition = compiler.definition();
        List<Item> kept = compiler.by();
        List<String> names = new ArrayList<>(kept.stream().map(Item::name).toList());
        names.add(definition.text(Option.NAME_COLUMN));
        names.add(definition.text(Option.VALUE_COLUMN));
        if (Set.copyOf(names).size() < names.size()) {
            throw new AggkitException(
                    "unpivot would give the columns " + names + ". Rename one with as, nameColumn or valueColumn");
        }
        schema = new Schema(names);
        keptSlots = kept.stream()
                .mapToInt(item -> compiler.prepare(item.expr()::eval))
                .toArray();
        keptSources = kept.stream().map(item -> Names.loose(item.expr().text())).collect(Collectors.toSet());
        listed = definition.list(Option.COLUMNS);
        Stream<Expr> cells = listed.isEmpty()
                ? Stream.of(compiler.rows().row())
                : listed.stream().map(name -> compiler.rows().column(List.of(name.split("\\.", -1))));
        cellSlots = cells.mapToInt(cell -> compiler.prepare(cell::eval)).toArray();
    }

    @Override
    public Column apply(Batch prepared) {
        IntArrayList sources = new IntArrayList();
        List<String> names = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        Map<String, Boolean> isKept = new HashMap<>();
        for (int row = 0; row < prepared.size(); row++) {
            int source = row;
            BiConsumer<String, @Nullable Object> emit = (name, value) -> {
                sources.add(source);
                names.add(name);
                values.add(prepared.conventions().clean(value));
            };
            if (listed.isEmpty()) {
                Object whole = prepared.column(cellSlots[0]).get(row);
                Shape.of(whole).forEach(whole, (name, value) -> {
                    if (!isKept.computeIfAbsent(name, spelled -> keptSources.contains(Names.loose(spelled)))) {
                        emit.accept(name, value);
                    }
                });
            }
            for (int place = 0; place < listed.size(); place++) {
                emit.accept(listed.get(place), prepared.column(cellSlots[place]).get(row));
            }
        }
        int[] rows = sources.toIntArray();
        List<Column> columns = new ArrayList<>();
        IntStream.of(keptSlots)
                .forEach(slot -> columns.add(prepared.column(slot).select(rows)));
        columns.add(ObjectColumn.of(names.toArray()));
        columns.add(ObjectColumn.of(values.toArray()));
        return new RowColumn(schema, columns, rows.length);
    }
}
