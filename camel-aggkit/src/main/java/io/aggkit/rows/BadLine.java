package io.aggkit.rows;

import io.aggkit.value.AggkitException;
import java.io.Serial;

/** A fault in a text, at a line that is counted from the start of the piece that was parsed. */
final class BadLine extends AggkitException {
    @Serial
    private static final long serialVersionUID = 1L;

    private final long line;
    private final String problem;

    /** @param problem continues a sentence that starts with the record */
    BadLine(long line, String problem) {
        super("The record at line " + line + " " + problem);
        this.line = line;
        this.problem = problem;
    }

    static BadLine overLimit(long line, String what, String option, int limit) {
        return new BadLine(line, what + " the limit " + option + "=" + limit + ". Raise it if that is intended");
    }

    BadLine after(long linesBefore) {
        return new BadLine(linesBefore + line, problem);
    }
}
