package io.aggkit.internal.column;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Where the rows of a batch came from, for messages. */
@FunctionalInterface
public interface Origin {
    /** That of result rows, which have no numbers. */
    Origin RESULT = new Origin() {
        @Override
        public long row(int index) {
            return index + 1L;
        }

        @Override
        public String describe(int index) {
            return "a row of the result";
        }

        @Override
        public Origin select(int[] rows) {
            return this;
        }

        @Override
        public Origin slice(int from, int to) {
            return this;
        }
    };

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

    default Origin slice(int from, int to) {
        return new BorrowedOrigin(index -> this, index -> from + index);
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
}
