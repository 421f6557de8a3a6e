package io.aggkit.camel;

import io.aggkit.identity.RejectedRow;
import io.aggkit.identity.RejectedRows;
import io.aggkit.value.AggkitException;
import java.util.List;
import java.util.Map;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.ScheduledPollConsumer;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.jspecify.annotations.Nullable;

/** {@code aggkit:rejected:<name>}: the rejected rows of a live aggregation, a stream's category or a merge. */
public final class RejectedEndpoint extends ScheduledPollEndpoint {
    static final String OPERATION = "rejected";
    private static final int DELAY_MILLIS = 100;
    private static final int POLLS_LEFT_OUT_AFTER_A_FAILURE = 10;

    private final AggkitComponent component;
    private final String name;

    RejectedEndpoint(String uri, AggkitComponent component, @Nullable String name, Map<String, Object> options) {
        super(uri, component);
        if (name == null || name.isBlank() || !options.isEmpty()) {
            throw new AggkitException(
                    "aggkit:rejected takes the name of a live aggregation, a category or a merge, and no options");
        }
        this.component = component;
        this.name = name;
        setInitialDelay(0);
        setDelay(DELAY_MILLIS);
        setGreedy(true);
        setBackoffErrorThreshold(1);
        setBackoffMultiplier(POLLS_LEFT_OUT_AFTER_A_FAILURE);
    }

    @Override
    public Producer createProducer() {
        throw new AggkitException("aggkit:rejected is for from, not for to");
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        Consumer consumer = new RejectedConsumer(processor);
        configureConsumer(consumer);
        return consumer;
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    private final class RejectedConsumer extends ScheduledPollConsumer {
        RejectedConsumer(Processor processor) {
            super(RejectedEndpoint.this, processor);
        }

        @Override
        protected int poll() throws Exception {
            int taken = 0;
            // The name's own route may be yet to start.
            for (RejectedRows rows :
                    getCamelContext().isStarted() ? component.rejectedRows(name) : List.<RejectedRows>of()) {
                taken += rows.deliver(
                        this::deliver,
                        () -> isPollAllowed() && !getCamelContext().isStopping());
            }
            return taken;
        }

        private void deliver(RejectedRow row) throws Exception {
            Exchange exchange = createExchange(false);
            try {
                Rejections.fill(exchange.getMessage(), name, row);
                Deliveries.sendOnOwnThread(this, exchange);
            } finally {
                releaseExchange(exchange, false);
            }
        }
    }
}
