package io.aggkit.internal.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The results of a condition. */
public final class TruthColumn extends Column {
    public static final byte MISSING = -1;
    public static final byte FALSE = 0;
    public static final byte TRUE = 1;

    private final byte[] truths;

    /** Takes the array over. */
    public TruthColumn(byte[] truths) {
        this.truths = truths;
    }

    @Override
    public int size() {
        return truths.length;
    }

    @Override
    public @Nullable Boolean get(int row) {
        return truths[row] == MISSING ? null : truths[row] == TRUE;
    }

    /** It takes no branch, since no processor can predict a filter. */
    int[] trueRows() {
        int[] rows = new int[truths.length];
        int count = 0;
        for (int row = 0; row < truths.length; row++) {
            rows[count] = row;
            count += (truths[row] + 1) >> 1;
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }
}
