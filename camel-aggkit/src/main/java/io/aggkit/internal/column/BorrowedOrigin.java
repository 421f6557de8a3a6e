package io.aggkit.internal.column;

import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The origin of rows that stand in other batches too. */
class BorrowedOrigin implements Origin {
    private final IntFunction<Origin> owner;
    private final IntUnaryOperator place;

    BorrowedOrigin(Origin same) {
        this(index -> same, IntUnaryOperator.identity());
    }

    BorrowedOrigin(IntFunction<Origin> owner, IntUnaryOperator place) {
        this.owner = owner;
        this.place = place;
    }

    @Override
    public long row(int index) {
        return owner.apply(index).row(place.applyAsInt(index));
    }

    @Override
    public long line(int index) {
        return owner.apply(index).line(place.applyAsInt(index));
    }

    @Override
    public @Nullable SourceFile file(int index) {
        return owner.apply(index).file(place.applyAsInt(index));
    }

    @Override
    public @Nullable Original original(int index) {
        return owner.apply(index).original(place.applyAsInt(index));
    }
}
