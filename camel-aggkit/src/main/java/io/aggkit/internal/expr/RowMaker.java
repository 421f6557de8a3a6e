package io.aggkit.internal.expr;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.RowColumn;
import io.aggkit.internal.column.Schema;
import io.aggkit.internal.column.SideBySide;
import io.aggkit.internal.column.Tables;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a row of a list of columns. A named one takes the place of the column of that name which {@code *} gives. */
public final class RowMaker implements Expr {
    private final List<Item> items;
    private final List<String> named;
    /** Each is a star, or the named columns between two. */
    private final List<Function<Batch, Column>> parts = new ArrayList<>();

    private final List<SideBySide> joins = new ArrayList<>();

    /** @throws AggkitException if two items have one name */
    public RowMaker(List<Item> items) {
        this.items = items;
        this.named = Item.schemaOf(items.stream()
                        .filter(item -> !(item.expr() instanceof Star))
                        .map(Item::name)
                        .toList())
                .names();
        List<Item> run = new ArrayList<>();
        for (Item item : items) {
            if (item.expr() instanceof Star star) {
                addNamed(run);
                add(star.isNested() ? batch -> withoutNamed(star.eval(batch)) : star::eval, false);
            } else {
                run.add(item);
            }
        }
        addNamed(run);
    }

    private void addNamed(List<Item> run) {
        List<Item> own = List.copyOf(run);
        Schema schema = new Schema(own.stream().map(Item::name).toList());
        if (!own.isEmpty()) {
            add(
                    batch -> {
                        List<Column> columns = new ArrayList<>(own.size());
                        own.forEach(item -> columns.add(item.expr().eval(batch)));
                        return new RowColumn(schema, columns, batch.size());
                    },
                    true);
        }
        run.clear();
    }

    private void add(Function<Batch, Column> part, boolean isNamed) {
        parts.add(part);
        joins.add(new SideBySide(name -> {
            if (!isNamed(name)) {
                throw twice(name);
            }
            return isNamed;
        }));
    }

    /** A column of a nested value is not that of the row, so the one does not stand for the other. */
    private Column withoutNamed(Column rows) {
        return Tables.change(rows, (table, matching) -> {
            table.schema().names().stream().filter(this::isNamed).findAny().ifPresent(name -> {
                throw twice(name);
            });
            return table;
        });
    }

    private boolean isNamed(String name) {
        return named.stream().anyMatch(own -> Names.loose(own).equals(Names.loose(name)));
    }

    private static AggkitException twice(String name) {
        return new AggkitException("The result would have two columns " + Values.quote(name)
                + ". Leave one out with * exclude (...), and give it another name with as");
    }

    /** The columns of its rows, if the list alone tells them. */
    public @Nullable Schema schema() {
        return named.size() == items.size() ? new Schema(named) : null;
    }

    /** The columns for an input with these, without those of nested values. */
    public List<String> columns(List<String> input) {
        Map<String, String> all = new LinkedHashMap<>();
        for (Item item : items) {
            if (!(item.expr() instanceof Star star)) {
                all.put(Names.loose(item.name()), item.name());
            } else if (!star.isNested()) {
                input.stream()
                        .filter(name -> !star.excludes(name))
                        .forEach(name -> all.putIfAbsent(Names.loose(name), name));
            }
        }
        return List.copyOf(all.values());
    }

    @Override
    public Column eval(Batch batch) {
        Column rows = parts.get(0).apply(batch);
        for (int part = 1; part < parts.size(); part++) {
            rows = joins.get(part).of(rows, parts.get(part).apply(batch));
        }
        return rows;
    }

    @Override
    public String text() {
        return "row";
    }
}
