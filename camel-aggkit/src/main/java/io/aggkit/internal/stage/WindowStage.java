package io.aggkit.internal.stage;

import io.aggkit.internal.aggregate.Accumulator;
import io.aggkit.internal.aggregate.WindowAggregate;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.Ranks;
import io.aggkit.internal.expr.RowSets;
import io.aggkit.internal.sql.WindowCall;
import io.aggkit.internal.value.Conventions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fills the slots of the window functions that need the whole input. The rows keep their order. */
public record WindowStage(List<Call> calls) implements HoldingStage {
    /** @param aggregate null for the other kinds */
    public record Call(WindowCall window, @Nullable WindowAggregate aggregate, int slot) {}

    @Override
    public void release(List<Batch> batches, Conventions conventions, Consumer<Batch> next) {
        HeldRows rows = new HeldRows(batches, conventions);
        Partitions partitions = null;
        for (Call call : calls) {
            WindowCall window = call.window;
            partitions = partitions != null && partitions.serves(window) ? partitions : new Partitions(rows, window);
            WindowAggregate aggregate = call.aggregate;
            if (aggregate != null && window.frame().isAll() && window.order().isEmpty()) {
                rows.fill(call.slot, totalsOf(aggregate, rows, partitions), partitions.ofRows());
            } else {
                SortedPartitions sorted = partitions.sorted();
                rows.fill(
                        call.slot,
                        aggregate != null ? sorted.aggregated(aggregate, window.frame()) : sorted.placed(window),
                        sorted.placesOfRows());
            }
        }
        rows.passOn(next);
    }

    private static Column totalsOf(WindowAggregate aggregate, HeldRows rows, Partitions partitions) {
        Accumulator totals = aggregate.accumulator(partitions.count());
        rows.forEach((batch, first) -> aggregate.add(
                totals, Arrays.copyOfRange(partitions.ofRows(), first, first + batch.size()), aggregate.read(batch)));
        return totals.finish(RowSets.all(partitions.count()));
    }

    @Override
    public void rehearse(Batch rows, BiConsumer<Column, String> ordered) {
        for (Call call : calls) {
            Item.keysOf(call.window.partitionBy(), rows, rows.conventions());
            call.window
                    .order()
                    .forEach(key ->
                            ordered.accept(SortKeys.ranksOf(rows, key), key.expr().text()));
            Optional.ofNullable(call.window.argument()).ifPresent(argument -> argument.eval(rows));
            if (call.aggregate != null) {
                Batch read = call.aggregate.read(rows);
                List<Expr> arguments = call.aggregate.aggregate().arguments();
                IntStream.range(0, arguments.size())
                        .filter(place -> arguments.get(place) instanceof Ranks)
                        .forEach(place -> ordered.accept(
                                read.column(place), arguments.get(place).text()));
            }
        }
    }
}
