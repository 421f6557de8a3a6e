package io.aggkit.internal.sql;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.Literal;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A scope over fixed columns, which notes the calls that it is given. */
final class Table implements Scope {
    final List<AggregateCall> aggregates = new ArrayList<>();
    final List<PositionCall> positions = new ArrayList<>();
    final List<Item> keys = new ArrayList<>();

    private final List<String> names = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();

    Table with(String name, @Nullable Object... values) {
        names.add(name);
        columns.add(ObjectColumn.of(values));
        return this;
    }

    Expr compile(String sql) {
        return Sql.expression("where", sql, this, Limits.DEFAULT);
    }

    List<Item> items(String sql) {
        return Sql.items("select", sql, this, Limits.DEFAULT);
    }

    List<@Nullable Object> eval(String sql) {
        return eval(sql, Conventions.DEFAULT);
    }

    List<@Nullable Object> eval(String sql, Conventions conventions) {
        int size = columns.isEmpty() ? 1 : columns.get(0).size();
        Column result = compile(sql).eval(Batch.of(size, conventions, columns.toArray(Column[]::new)));
        return IntStream.range(0, size).mapToObj(result::get).toList();
    }

    @Override
    public Expr column(List<String> path) {
        String name = String.join(".", path);
        int slot = Names.indexOf(name, names);
        if (slot < 0) {
            throw Names.unknownColumn(name, names);
        }
        return Expr.slot(name, slot);
    }

    @Override
    public Expr columnOr(List<String> path, Supplier<Expr> otherwise) {
        return column(path);
    }

    @Override
    public Expr besideColumns(String text, Input input) {
        return new Literal(text, input instanceof Input.Header header ? "header " + header.name() : text);
    }

    @Override
    public Expr position(PositionCall call) {
        positions.add(call);
        return new Literal(call.canonical(), 1L);
    }

    @Override
    public Expr aggregate(AggregateCall call) {
        aggregates.add(call);
        return new Literal(call.canonical(), 1L);
    }

    @Override
    public Set<String> aggregateNames() {
        return Set.of("count", "sum", "first", "last", "list", "rows", "max_by", "string_agg");
    }

    @Override
    public Scope insideAggregate() {
        return this;
    }

    @Override
    public Optional<Expr> known(String canonical) {
        return keys.stream()
                .filter(key -> key.canonical().equals(canonical))
                .<Expr>map(key -> new Literal(key.name(), 100L))
                .findFirst();
    }
}
