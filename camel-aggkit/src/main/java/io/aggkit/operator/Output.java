package io.aggkit.operator;

import io.aggkit.value.Batch;
import io.aggkit.value.Column;
import io.aggkit.value.Origin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finished rows, before {@code having}, {@code orderBy} and {@code limit}.
 *
 * @param groups the keys and aggregates behind each row, for those options; null if the operation has none
 */
record Output(Column rows, List<Column> keys, @Nullable Batch groups) {
    static final Origin ORIGIN = new Origin() {
        @Override
        public long row(int index) {
            return index + 1L;
        }

        @Override
        public String describe(int index) {
            return "a row of the result";
        }
    };
}
