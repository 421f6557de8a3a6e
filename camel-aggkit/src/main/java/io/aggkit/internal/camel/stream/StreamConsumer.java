package io.aggkit.internal.camel.stream;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.lineage.NaturalIdentity;
import io.aggkit.internal.camel.message.Deliveries;
import io.aggkit.internal.event.Bookmark;
import io.aggkit.internal.event.CategoryReader;
import io.aggkit.internal.event.Event;
import io.aggkit.internal.store.Lead;
import io.aggkit.internal.value.Values;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.camel.Processor;
import org.apache.camel.support.ScheduledPollConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a category in order. Each poll goes on to its end, or to the first event that fails. */
public final class StreamConsumer extends ScheduledPollConsumer {
    private static final int SECONDS_TO_FINISH = 30;

    private final StreamEndpoint endpoint;
    private final CategoryReader.@Nullable Handler merge;
    private final Lock polling = new ReentrantLock();
    private volatile @Nullable CategoryReader reader;
    private volatile boolean failing;
    private List<Object> claim = List.of();

    /** Null for a merge's source, which runs only where the merge does. */
    private volatile @Nullable Lead lead;

    private long term;

    StreamConsumer(StreamEndpoint endpoint, Processor processor, CategoryReader.@Nullable Handler merge) {
        super(endpoint, processor);
        this.endpoint = endpoint;
        this.merge = merge;
    }

    @Override
    protected void doStart() throws Exception {
        CategoryReader.Handler handler = merge != null ? merge : new ToRoute(claimBookmark());
        reader = new CategoryReader(endpoint.store(), endpoint.category(), endpoint.batchSize(), handler);
        super.doStart();
    }

    private String claimBookmark() {
        String name = endpoint.readerName(getRoute());
        List<Object> wanted = List.of(endpoint.store(), endpoint.category(), name);
        if (!endpoint.stores().readers().add(wanted)) {
            throw new AggkitException("Two routes read " + endpoint.category() + " as " + Values.quote(name)
                    + ", and would share a position. Give each its own consumerId");
        }
        claim = wanted;
        lead = endpoint.store().lead("stream:" + endpoint.category() + ":" + name);
        return name;
    }

    @Override
    protected int poll() throws Exception {
        polling.lock();
        try {
            CategoryReader current = Objects.requireNonNull(reader);
            Lead own = lead;
            if (own != null && (!own.isOurs() || own.term() != term)) {
                current.forgetPosition();
                term = own.isOurs() ? own.term() : -1;
            }
            int handled = current.catchUp(this::mayGoOn);
            failing = false;
            return handled;
        } catch (Exception e) {
            failing = true;
            throw e;
        } finally {
            polling.unlock();
        }
    }

    private boolean mayGoOn() {
        return isPollAllowed() && !endpoint.getCamelContext().isStopping() && (lead == null || lead.isStillOurs(term));
    }

    public boolean isFailing() {
        return failing;
    }

    public Duration lag(Clock clock) {
        CategoryReader current = reader;
        Instant since = current == null ? null : current.waitingSince();
        return since == null ? Duration.ZERO : Duration.between(since, clock.instant());
    }

    /** Lets a poll store its position before its thread is interrupted, so that a stop repeats nothing. */
    @Override
    protected void doStop() throws Exception {
        if (polling.tryLock(SECONDS_TO_FINISH, TimeUnit.SECONDS)) {
            polling.unlock();
        }
        endpoint.stores().readers().remove(claim);
        claim = List.of();
        if (lead != null) {
            lead.close();
        }
        super.doStop();
    }

    private final class ToRoute implements CategoryReader.Handler {
        private final String name;

        ToRoute(String name) {
            this.name = name;
        }

        @Override
        public Bookmark open() {
            return endpoint.store().bookmark(endpoint.category(), name);
        }

        @Override
        public void handle(Event event) throws Exception {
            Deliveries.sendNew(StreamConsumer.this, exchange -> {
                EventMessages.fill(exchange.getMessage(), event);
                new NaturalIdentity(
                                () -> "event:" + endpoint.targetName() + ":" + event.id(),
                                0,
                                name,
                                "stream:" + event.stream(),
                                event.position())
                        .giveTo(exchange);
            });
        }

        @Override
        public void commit(Bookmark moved) {
            endpoint.store().write(List.of(), moved);
        }
    }
}
