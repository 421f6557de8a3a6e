package io.aggkit.operator;

import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.ColumnList;
import io.aggkit.value.Decoder;
import io.aggkit.value.Encoder;
import io.aggkit.value.JoinedColumn;
import io.aggkit.value.ObjectColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** An operation whose result rows are finished as soon as their row comes: {@code list} and {@code unpivot}. */
final class RowOperator implements Operator {
    private final Function<Batch, Column> resultOf;
    private List<Column> finished = new ArrayList<>();

    RowOperator(Function<Batch, Column> resultOf) {
        this.resultOf = resultOf;
    }

    @Override
    public void add(Batch prepared) {
        finished.add(resultOf.apply(prepared));
    }

    @Override
    public Output takeClosed() {
        Output output = new Output(JoinedColumn.of(finished), List.of(), null);
        finished = new ArrayList<>();
        return output;
    }

    @Override
    public Output takeAll() {
        return takeClosed();
    }

    @Override
    public Output peek(Totals.Effort effort) {
        return new Output(ObjectColumn.repeat(null, 0), List.of(), null);
    }

    @Override
    public List<Object> contents() {
        return List.of();
    }

    @Override
    public boolean hasOpen() {
        return false;
    }

    @Override
    public boolean hasClosed() {
        return !finished.isEmpty();
    }

    @Override
    public boolean canRefuse() {
        return false;
    }

    @Override
    public void write(Encoder out) {
        out.writeValues(new ColumnList(JoinedColumn.of(finished)));
    }

    @Override
    public void read(Decoder in) {
        finished.add(ObjectColumn.of(in.readValues().toArray()));
    }
}
