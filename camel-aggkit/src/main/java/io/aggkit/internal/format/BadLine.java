package io.aggkit.internal.format;

import io.aggkit.AggkitException;

/** A fault in a text, at a line that is counted from the start of the piece that was parsed. */
public final class BadLine extends AggkitException {

    private final long line;
    private final String problem;

    /** @param problem continues a sentence that starts with the record */
    public BadLine(long line, String problem) {
        super("The record at line " + line + " " + problem);
        this.line = line;
        this.problem = problem;
    }

    public static BadLine overLimit(long line, String what, String option, int limit) {
        return new BadLine(line, what + " the limit " + option + "=" + limit + ". Raise it if that is intended");
    }

    public BadLine after(long linesBefore) {
        return new BadLine(linesBefore + line, problem);
    }
}
