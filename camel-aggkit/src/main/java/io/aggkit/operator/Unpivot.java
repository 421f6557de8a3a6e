package io.aggkit.operator;

import io.aggkit.expr.Expr;
import io.aggkit.expr.Item;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Names;
import io.aggkit.value.ObjectColumn;
import io.aggkit.value.RowColumn;
import io.aggkit.value.Schema;
import io.aggkit.value.Shape;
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
    private final Schema schema;
    private final int[] keptSlots;
    private final Set<String> keptSources;
    private final List<String> listed;
    /** The slot of each listed column or, if none is listed, that of the whole row. */
    private final int[] cellSlots;

    Unpivot(Compiler compiler) {
        Definition definition = compiler.definition();
        List<Item> kept = compiler.by();
        List<String> names = new ArrayList<>(kept.stream().map(Item::name).toList());
        names.add(definition.text(Option.NAME_COLUMN, "name"));
        names.add(definition.text(Option.VALUE_COLUMN, "value"));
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

    Schema schema() {
        return schema;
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
