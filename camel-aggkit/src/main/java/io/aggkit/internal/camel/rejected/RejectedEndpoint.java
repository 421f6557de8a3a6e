package io.aggkit.internal.camel.rejected;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.live.LiveNames;
import io.aggkit.internal.camel.message.Deliveries;
import io.aggkit.internal.camel.message.Rejections;
import io.aggkit.internal.camel.stream.EventStores;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RejectedRows;
import io.aggkit.internal.identity.StoredRejectedRows;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.store.Lead;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.ScheduledPollConsumer;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.jspecify.annotations.Nullable;

/** {@code aggkit:rejected:<name>}: the rejected rows of a live aggregation, a stream's category or a merge. */
public final class RejectedEndpoint extends ScheduledPollEndpoint {
    public static final String OPERATION = "rejected";
    private static final int DELAY_MILLIS = 100;
    private static final int POLLS_LEFT_OUT_AFTER_A_FAILURE = 10;

    private final ComponentServices services;
    private final String name;

    public RejectedEndpoint(
            String uri, ComponentServices services, @Nullable String name, Map<String, Object> options) {
        super(uri, services.settings());
        if (name == null || name.isBlank() || !options.isEmpty()) {
            throw new AggkitException(
                    "aggkit:rejected takes the name of a live aggregation, a category or a merge, and no options");
        }
        this.services = services;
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

    /** Where the rows wait. A live aggregation may share its name with a stream or a merge. */
    private List<RejectedRows> rejectedRows() {
        LiveEngine engine = LiveNames.of(services).engineOf(name);
        List<RejectedRows> places = new ArrayList<>(engine == null ? List.of() : List.of(engine.rejected()));
        if (services.hasStore() && places.stream().noneMatch(StoredRejectedRows.class::isInstance)) {
            places.add(EventStores.of(services)
                    .recordsOf(OPERATION + ":" + name, name)
                    .rejected());
        }
        return places;
    }

    private final class RejectedConsumer extends ScheduledPollConsumer {
        private @Nullable Lead lead;

        RejectedConsumer(Processor processor) {
            super(RejectedEndpoint.this, processor);
        }

        @Override
        protected int poll() throws Exception {
            int taken = 0;
            // The name's own route may be yet to start.
            for (RejectedRows rows : getCamelContext().isStarted() ? rejectedRows() : List.<RejectedRows>of()) {
                if (rows instanceof StoredRejectedRows && !leads()) {
                    continue;
                }
                taken += rows.deliver(
                        this::deliver,
                        () -> isPollAllowed() && !getCamelContext().isStopping());
            }
            return taken;
        }

        /** Replicas on one database would each deliver the same rows. */
        private boolean leads() {
            Lead known = lead != null ? lead : new Lead(services.database(), OPERATION + ":" + name);
            lead = known;
            return known.isOurs();
        }

        @Override
        protected void doStop() throws Exception {
            super.doStop();
            if (lead != null) {
                lead.close();
                lead = null;
            }
        }

        private void deliver(RejectedRow row) throws Exception {
            Deliveries.sendNew(this, exchange -> Rejections.fill(exchange.getMessage(), name, row));
        }
    }
}
