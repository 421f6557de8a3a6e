package io.aggkit.internal.camel.strategy;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Processor;
import org.apache.camel.processor.RecipientList;
import org.apache.camel.spi.CamelInternalProcessorAdvice;
import org.jspecify.annotations.Nullable;

/**
 * Notes a row's place as it sets out, where rows come back in any order. Camel's own index cannot be trusted on
 * return: a nested split or multicast overwrites it.
 */
final class RowIndex implements CamelInternalProcessorAdvice<Object> {
    private static final String PROPERTY = "CamelAggkitRowIndex";

    private final ExchangePropertyKey camelIndex;

    /** @param isDense whether the rows of one input count from 0, without gaps */
    record Note(long index, boolean isDense) {}

    /** With {@code streaming}, replies are handed in as they come. Recipients are prepared in order, but not told their index. */
    static void noteRecipients(RecipientList list) {
        if (list.isStreaming() && list.isParallelProcessing()) {
            Processor users = list.getOnPrepare();
            AtomicLong prepared = new AtomicLong();
            list.setOnPrepare(row -> {
                row.setProperty(PROPERTY, new Note(prepared.getAndIncrement(), false));
                if (users != null) {
                    users.process(row);
                }
            });
        }
    }

    RowIndex(ExchangePropertyKey camelIndex) {
        this.camelIndex = camelIndex;
    }

    /** A note that the row has only inherited from its input is the very same object, and does not count. */
    @SuppressWarnings("ReferenceEquality")
    static @Nullable Note of(Exchange row, Exchange input) {
        return row.getProperty(PROPERTY) instanceof Note note && note != input.getProperty(PROPERTY) ? note : null;
    }

    @Override
    public @Nullable Object before(Exchange row) {
        row.setProperty(PROPERTY, new Note(Objects.requireNonNull(row.getProperty(camelIndex, Integer.class)), true));
        return null;
    }

    @Override
    public void after(Exchange row, @Nullable Object state) {}

    @Override
    public boolean hasState() {
        return false;
    }
}
