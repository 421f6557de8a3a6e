package io.aggkit.internal.column;

/** Where the rows of a batch came from, for messages. */
@FunctionalInterface
public interface Origin {
    /** The row's number in the input, from 1. */
    long row(int index);

    /** The line of the file on which the row starts, or 0. */
    default long line(int index) {
        return 0;
    }

    default String describe(int index) {
        return "row " + row(index) + (line(index) > 0 ? " (line " + line(index) + ")" : "");
    }

    static Origin after(long rowsBefore) {
        return index -> rowsBefore + index + 1;
    }

    default Origin select(int[] rows) {
        Origin all = this;
        return new Origin() {
            @Override
            public long row(int index) {
                return all.row(rows[index]);
            }

            @Override
            public long line(int index) {
                return all.line(rows[index]);
            }
        };
    }
}
