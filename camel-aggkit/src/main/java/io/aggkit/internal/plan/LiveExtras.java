package io.aggkit.internal.plan;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.operator.Grouper;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.value.Values;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a live group reads of a row beside its operation. These are the last inputs and slots, which format 1 lacks.
 *
 * @param bytesSlot the sizes for {@code completionBytes}
 * @param headersSlot the headers that go with the result
 */
public record LiveExtras(int bytesSlot, int headersSlot, boolean keepsLastHeaders) {
    static final LiveExtras NONE = new LiveExtras(Grouper.UNUSED, Grouper.UNUSED, false);

    static LiveExtras of(DefinitionCompiler compiler) {
        Definition definition = compiler.definition();
        return new LiveExtras(
                definition.has(Option.COMPLETION_BYTES)
                        ? compiler.prepareExtra(Option.COMPLETION_BYTES, Input.Whole.ROW, LiveExtras::sizes)
                        : Grouper.UNUSED,
                definition.has(Option.KEEP_HEADERS)
                                || LivePlan.passesFirstRow(definition)
                                || definition.operation() == Operation.MAP
                                || definition.operation() == Operation.LOOKUP
                        ? compiler.prepareExtra(
                                Option.KEEP_HEADERS, new Input.Header(Envelope.ALL_HEADERS), headers -> headers)
                        : Grouper.UNUSED,
                definition.is(Option.KEEP_HEADERS, "last"));
    }

    private static Column sizes(Column rows) {
        NumberColumn sizes = new NumberColumn(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            Object body = Objects.requireNonNullElse(rows.get(row), "");
            sizes.set(
                    row,
                    (body instanceof byte[] raw ? raw : Values.text(body).getBytes(StandardCharsets.UTF_8)).length,
                    0);
        }
        return sizes;
    }

    /** A row from a definition without {@code completionBytes} has none. */
    public long bytesOf(Batch row) {
        return bytesSlot != Grouper.UNUSED && row.column(bytesSlot).get(0) instanceof Long bytes ? bytes : 0;
    }

    public byte @Nullable [] headersOf(Batch row) {
        return headersSlot != Grouper.UNUSED && row.column(headersSlot).get(0) instanceof byte[] headers
                ? headers
                : null;
    }
}
