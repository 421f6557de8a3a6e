package io.aggkit.internal.stage;

import io.aggkit.internal.aggregate.WindowAggregate;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.Repeated;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.Ranks;
import io.aggkit.internal.spill.BatchStore;
import io.aggkit.internal.spill.SpillFile;
import io.aggkit.internal.sql.WindowCall;
import io.aggkit.internal.value.Conventions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fills the slots of window functions that need the whole input, and divide and order it alike. The rows keep their order. */
public record WindowStage(List<Call> calls) implements HoldingStage {
    /** @param aggregate null for the other kinds */
    public record Call(WindowCall window, @Nullable WindowAggregate aggregate, int slot) {
        /** How many columns it reads. */
        int width() {
            return aggregate != null ? aggregate.width() : window.argument() != null ? 1 : 0;
        }

        /** Whether all rows of a partition have one result, whatever their order. */
        boolean isTotal() {
            return aggregate != null && window.frame().isAll() && window.order().isEmpty();
        }

        private Batch read(Batch rows) {
            Expr argument = window.argument();
            return aggregate != null
                    ? aggregate.read(rows)
                    : argument != null ? rows.withColumns(argument.eval(rows)) : rows.withColumns();
        }
    }

    /** Whether it divides and orders the rows as another function does. */
    public boolean serves(WindowCall other) {
        WindowCall own = calls.get(0).window;
        return spelled(own.partitionBy()).equals(spelled(other.partitionBy()))
                && spelled(own.order()).equals(spelled(other.order()));
    }

    private static List<String> spelled(List<Item> items) {
        return items.stream().map(item -> item.descending() + item.canonical()).toList();
    }

    @Override
    public State hold(RunContext run, Sink next) {
        Conventions conventions = run.projection().conventions();
        HeldRows rows = new HeldRows(run.space());
        SpillFile file = run.space().newFile();
        BatchStore read = new BatchStore(run.space(), file);
        WindowFunctions functions = new WindowFunctions(calls, conventions, run.space());
        return new Eager() {
            private BatchStore results = read;

            @Override
            public Runnable ahead(Batch batch) {
                List<Item> keys = calls.get(0).window.partitionBy();
                List<Column> columns = new ArrayList<>();
                columns.add(keys.isEmpty() ? new Repeated(null, batch.size()) : Item.keysOf(keys, batch, conventions));
                for (Call call : calls) {
                    Batch own = call.read(batch);
                    IntStream.range(0, own.width())
                            .forEach(slot -> columns.add(own.column(slot).compact()));
                }
                Collections.addAll(columns, functions.order.keysOf(batch));
                Batch own = batch.detached();
                return () -> {
                    run.check().addLateFindings(batch);
                    rows.add(own);
                    read.add(batch.withColumns(conventions, columns.toArray(Column[]::new)));
                };
            }

            @Override
            public void end() {
                results = read.rows() == 0 ? read : new WindowPartitions(functions, run.space(), file).resultsOf(read);
            }

            @Override
            public boolean passMore() {
                boolean hasMore = rows.passMore(this::fill, next);
                if (!hasMore) {
                    results.clear();
                    file.close();
                }
                return hasMore;
            }

            private Batch fill(Batch batch, long first) {
                Batch values = results.range(first, first + batch.size());
                Batch filled = batch;
                for (int call = 0; call < calls.size(); call++) {
                    filled = filled.withColumn(calls.get(call).slot, values.column(call));
                }
                return filled;
            }
        };
    }

    @Override
    public void rehearse(Batch rows, BiConsumer<Column, String> ordered) {
        for (Call call : calls) {
            Item.keysOf(call.window.partitionBy(), rows, rows.conventions());
            call.window
                    .order()
                    .forEach(key -> ordered.accept(
                            SortKeys.ranksOf(rows, key), key.expr().text()));
            Batch read = call.read(rows);
            List<Expr> arguments = call.aggregate == null
                    ? List.of()
                    : call.aggregate.aggregate().arguments();
            IntStream.range(0, arguments.size())
                    .filter(place -> arguments.get(place) instanceof Ranks)
                    .forEach(place -> ordered.accept(
                            read.column(place), arguments.get(place).text()));
        }
    }
}
