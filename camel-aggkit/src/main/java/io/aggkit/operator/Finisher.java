package io.aggkit.operator;

import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Opening;
import io.aggkit.value.Survey;
import java.util.Arrays;

/** Applies {@code having}, {@code orderBy} and {@code limit} to finished rows. */
final class Finisher {
    private final Plan.Ending ending;
    private final Survey survey;
    private long left;

    private final Opening opening;

    Finisher(Plan.Ending ending) {
        this(ending, Opening.NONE);
    }

    Finisher(Plan.Ending ending, Opening opening) {
        this.opening = opening;
        this.ending = ending;
        this.survey = new Survey(ending.projection().inputs());
        this.left = ending.limit();
    }

    boolean isFull() {
        return left == 0;
    }

    /** With {@code orderBy}, it is given all rows at once. */
    Column apply(Output output) {
        Column rows = output.rows();
        int most = (int) Math.min(left, rows.size());
        int[] chosen = null;
        if (ending.having() != null || !ending.orderBy().isEmpty()) {
            chosen = choose(output, most);
        } else if (most < rows.size()) {
            chosen = Sorter.inOrder(most);
        }
        Column result = chosen == null ? rows : rows.select(chosen);
        left -= result.size();
        return result;
    }

    private int[] choose(Output output, int most) {
        Batch batch = ending.view(output, opening);
        survey.addColumns(batch);
        int[] passing = ending.having() == null
                ? Sorter.inOrder(batch.size())
                : ending.having().rowsWhere(batch);
        int[] chosen;
        if (ending.orderBy().isEmpty()) {
            chosen = Arrays.copyOf(passing, Math.min(most, passing.length));
        } else {
            chosen =
                    Sorter.sort(passing.length == batch.size() ? batch : batch.select(passing), ending.orderBy(), most);
            for (int i = 0; i < chosen.length; i++) {
                chosen[i] = passing[chosen[i]];
            }
        }
        survey.addMarks(batch);
        return chosen;
    }

    void requireColumns() {
        survey.requireColumns();
    }
}
