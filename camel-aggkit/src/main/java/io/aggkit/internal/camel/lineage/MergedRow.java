package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.identity.InputRows;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * A row that a merge has cut from a larger message. It goes on as a message of its own, but is one of several of its input.
 *
 * @param content a hash of the row, and of its number among equal rows
 */
public record MergedRow(InputRows input, long content) implements SafeCopyProperty {
    private static final String PROPERTY = "CamelAggkitMergedRow";

    public void giveTo(Exchange exchange) {
        exchange.getExchangeExtension().setSafeCopyProperty(PROPERTY, this);
    }

    static @Nullable MergedRow on(Exchange exchange) {
        return exchange.getExchangeExtension().getSafeCopyProperty(PROPERTY, MergedRow.class);
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }
}
