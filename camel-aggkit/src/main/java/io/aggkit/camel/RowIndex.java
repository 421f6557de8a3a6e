package io.aggkit.camel;

import java.util.Objects;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.spi.CamelInternalProcessorAdvice;
import org.jspecify.annotations.Nullable;

/**
 * Notes a row's place as it sets out, where rows come back in any order. Camel's own index cannot be trusted on
 * return: a nested split or multicast overwrites it.
 */
final class RowIndex implements CamelInternalProcessorAdvice<Object> {
    private static final String PROPERTY = "CamelAggkitRowIndex";

    private final ExchangePropertyKey camelIndex;

    private record Note(int index) {}

    RowIndex(ExchangePropertyKey camelIndex) {
        this.camelIndex = camelIndex;
    }

    /** A note that the row has only inherited from its input is the very same object, and does not count. */
    @SuppressWarnings("ReferenceEquality")
    static int of(Exchange row, Exchange input, int otherwise) {
        return row.getProperty(PROPERTY) instanceof Note note && note != input.getProperty(PROPERTY)
                ? note.index()
                : otherwise;
    }

    @Override
    public @Nullable Object before(Exchange row) {
        row.setProperty(PROPERTY, new Note(Objects.requireNonNull(row.getProperty(camelIndex, Integer.class))));
        return null;
    }

    @Override
    public void after(Exchange row, @Nullable Object state) {}

    @Override
    public boolean hasState() {
        return false;
    }
}
