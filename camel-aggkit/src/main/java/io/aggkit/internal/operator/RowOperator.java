package io.aggkit.internal.operator;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ColumnList;
import io.aggkit.internal.column.JoinedColumn;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** An operation whose result rows are finished as soon as their row comes: {@code list} and {@code unpivot}. */
public final class RowOperator implements Operator {
    private final Function<Batch, Column> resultOf;
    private List<Column> finished = new ArrayList<>();

    public RowOperator(Function<Batch, Column> resultOf) {
        this.resultOf = resultOf;
    }

    @Override
    public void add(Batch prepared) {
        finished.add(resultOf.apply(prepared));
    }

    /** The finished rows of a batch, apart from all others. Any thread may ask. */
    public Batch finish(Batch prepared) {
        return Finished.of(List.of(), resultOf.apply(prepared));
    }

    @Override
    public Batch takeClosed() {
        Batch output = Finished.of(List.of(), Tables.join(finished));
        finished = new ArrayList<>();
        return output;
    }

    @Override
    public Batch takeAll() {
        return takeClosed();
    }

    @Override
    public boolean hasClosed() {
        return !finished.isEmpty();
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
