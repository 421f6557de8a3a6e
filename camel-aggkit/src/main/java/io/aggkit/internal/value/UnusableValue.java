package io.aggkit.internal.value;

import io.aggkit.AggkitException;

/** Says what is wrong with one value. Whoever knows its row and column passes it to {@link Batch#badValue}. */
public final class UnusableValue extends AggkitException {

    private boolean ambiguous;
    private boolean needsOption;

    /** @param problem continues a sentence that starts with the value: "is not a date" */
    public UnusableValue(String problem) {
        super(problem);
    }

    /** For a value that reads two ways. Unlike one that does not fit, it is never taken for missing. */
    static UnusableValue ambiguous(String problem) {
        UnusableValue fault = ofAnotherReading(problem);
        fault.needsOption = true;
        return fault;
    }

    /** For a value that would fit another reading than the declared one. It is never taken for missing either. */
    static UnusableValue ofAnotherReading(String problem) {
        UnusableValue fault = new UnusableValue(problem);
        fault.ambiguous = true;
        return fault;
    }

    /** Whether the fault is in what the step knows of its input, and not in the row. */
    public boolean needsOption() {
        return needsOption;
    }

    public boolean isAmbiguous() {
        return ambiguous;
    }
}
