package io.aggkit.internal.column;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Where the rows of a batch came from, for messages. */
@FunctionalInterface
public interface Origin {
    /** The row's number in the input, from 1. */
    long row(int index);

    /** The line of the file on which the row starts, or 0. */
    default long line(int index) {
        return 0;
    }

    default @Nullable SourceFile file(int index) {
        return null;
    }

    default @Nullable String fileName(int index) {
        SourceFile file = file(index);
        return file == null ? null : file.name();
    }

    /** Null unless bad rows are set aside. */
    default @Nullable Original original(int index) {
        return null;
    }

    /** Whether it and the one before are items that {@code unnest} has made of one row. */
    default boolean sharesRowWithPrevious(int index) {
        return false;
    }

    default String describe(int index) {
        SourceFile file = file(index);
        return "row " + (row(index) - (file == null ? 0 : file.rowsBefore()))
                + (line(index) > 0 ? " (line " + line(index) + ")" : "");
    }

    static Origin after(long rowsBefore) {
        return index -> rowsBefore + index + 1;
    }

    /** The same rows of {@code unnest}, each with a number of its own. */
    default Origin asItems(long itemsBefore) {
        Origin sources = this;
        return new Origin() {
            @Override
            public long row(int index) {
                return itemsBefore + index + 1;
            }

            @Override
            public boolean sharesRowWithPrevious(int index) {
                return sources.row(index) == sources.row(index - 1);
            }
        };
    }

    default Origin select(int[] rows) {
        return new BorrowedOrigin(index -> this, index -> rows[index]);
    }

    default Origin in(SourceFile source) {
        return new BorrowedOrigin(this) {
            @Override
            public SourceFile file(int index) {
                return source;
            }
        };
    }

    default Origin keeping(IntFunction<Original> originals) {
        return new BorrowedOrigin(this) {
            @Override
            public Original original(int index) {
                return originals.apply(index);
            }
        };
    }

    /** That of the rows of these batches, one after another. */
    static Origin join(List<Batch> batches) {
        List<Batch> filled = batches.stream().filter(batch -> batch.size() > 0).toList();
        List<Origin> parts = filled.stream().map(Batch::origin).toList();
        int[] starts = new int[parts.size()];
        Arrays.setAll(
                starts,
                part -> part == 0 ? 0 : starts[part - 1] + filled.get(part - 1).size());
        IntUnaryOperator partOf = index -> {
            int found = Arrays.binarySearch(starts, index);
            return found >= 0 ? found : -found - 2;
        };
        return new BorrowedOrigin(
                index -> parts.get(partOf.applyAsInt(index)), index -> index - starts[partOf.applyAsInt(index)]);
    }
}
