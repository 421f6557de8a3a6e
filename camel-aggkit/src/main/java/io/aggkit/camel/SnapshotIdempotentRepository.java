package io.aggkit.camel;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.idempotent.IdempotentKeys;
import io.aggkit.internal.value.Values;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.Route;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.processor.idempotent.IdempotentConsumer;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.support.ExchangeHelper;
import org.apache.camel.support.SynchronizationAdapter;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

/**
 * An idempotent repository in the store of the {@code aggkit} component. A key is claimed while its message
 * is worked on, and stored when that has succeeded, so a crash leaves no key locked. Repositories of one name share
 * their keys, on PostgreSQL also between processes.
 */
public final class SnapshotIdempotentRepository implements IdempotentRepository, CamelContextAware {
    private static final int USUAL_SNAPSHOT_INTERVAL = 1000;
    private static final String NO_EXCHANGE = "";

    private final Map<Route, Boolean> keepsFailures = Collections.synchronizedMap(new WeakHashMap<>());
    private String name = "";
    private int snapshotInterval = USUAL_SNAPSHOT_INTERVAL;
    private @Nullable Duration retention;
    private @Nullable CamelContext context;
    private volatile @Nullable IdempotentKeys keys;

    /** For a bean, whose {@code name} is set as a property. */
    public SnapshotIdempotentRepository() {}

    public SnapshotIdempotentRepository(String name) {
        this.name = name;
    }

    /** Claims the key until {@link #confirm(Exchange, String)} or {@link #remove(Exchange, String)}. */
    @Override
    public boolean add(Exchange exchange, String key) {
        if (keys().claim(key, exchange.getExchangeId())) {
            exchange.removeProperty(duplicateMark(key));
            if (keepsFailures(ExchangeHelper.getRoute(exchange))) {
                storeOnFailure(exchange, key);
            }
            return true;
        }
        exchange.setProperty(duplicateMark(key), true);
        return false;
    }

    /** With {@code removeOnFailure=false}, Camel neither confirms nor removes the key of a message that has failed. */
    private boolean keepsFailures(@Nullable Route route) {
        return route != null
                && keepsFailures.computeIfAbsent(
                        route,
                        first -> route.getServices().stream()
                                .flatMap(service -> ServiceHelper.getChildServices(service).stream())
                                .anyMatch(service -> service instanceof IdempotentConsumer step
                                        && equals(step.getIdempotentRepository())
                                        && !step.isRemoveOnFailure()));
    }

    /** A claim that is left when all else is done is that of a failure. */
    private void storeOnFailure(Exchange exchange, String key) {
        String claimant = exchange.getExchangeId();
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                if (keys().isClaimedBy(key, claimant)) {
                    confirm(key);
                }
            }

            @Override
            public int getOrder() {
                return Ordered.LOWEST;
            }
        });
    }

    /** Stores the key, unless the exchange is a duplicate: its original may yet fail. */
    @Override
    public boolean confirm(Exchange exchange, String key) {
        return !isDuplicate(exchange, key) && confirm(key);
    }

    /** Gives up the exchange's claim. A key that another exchange claimed or stored stays. */
    @Override
    public boolean remove(Exchange exchange, String key) {
        return !isDuplicate(exchange, key) && keys().release(key);
    }

    /** Duplicates are known by a property, since the copy that ends an exchange after a queue has another id. */
    private boolean isDuplicate(Exchange exchange, String key) {
        return exchange.getProperty(duplicateMark(key)) != null && !keys().isClaimedBy(key, exchange.getExchangeId());
    }

    private String duplicateMark(String key) {
        return "CamelAggkitDuplicate:" + name + ":" + key;
    }

    /** Stores the key at once. For an eager file consumer, which confirms it later, the key is only claimed. */
    @Override
    public boolean add(String key) {
        boolean confirmedLater = servesEagerFileConsumer();
        boolean isNew = keys().claim(key, NO_EXCHANGE);
        if (isNew && !confirmedLater) {
            keys().store(key);
        }
        return isNew;
    }

    /** File consumers make the same call before their work if eager, and after it if not. */
    private boolean servesEagerFileConsumer() {
        List<Boolean> eagerness = context().getEndpoints().stream()
                .<Boolean>mapMulti((endpoint, found) -> {
                    if (endpoint instanceof GenericFileEndpoint<?> files && equals(files.getIdempotentRepository())) {
                        found.accept(files.isIdempotentEager());
                    }
                })
                .distinct()
                .toList();
        if (eagerness.size() > 1) {
            throw new AggkitException("The file consumers that share the idempotent repository " + Values.quote(name)
                    + " differ in idempotentEager. Give them the same value, or a repository each");
        }
        return eagerness.contains(true);
    }

    @Override
    public boolean confirm(String key) {
        keys().store(key);
        return true;
    }

    @Override
    public boolean contains(String key) {
        return keys().contains(key);
    }

    /** Forgets the key, whether it is claimed or stored. */
    @Override
    public boolean remove(String key) {
        return keys().remove(key);
    }

    @Override
    public void clear() {
        keys().clear();
    }

    @Override
    public void start() {
        open().load();
    }

    /** Camel stops a repository with any one route that uses it, so the keys stay open until the component stops. */
    @Override
    public void stop() {}

    private IdempotentKeys keys() {
        IdempotentKeys opened = keys;
        return opened == null ? open() : opened;
    }

    private IdempotentKeys open() {
        IdempotentKeys opened = IdempotentKeys.open(
                context(),
                new IdempotentKeys.Settings(name, retention == null ? Long.MAX_VALUE : retention.toMillis()));
        keys = opened;
        return opened;
    }

    private CamelContext context() {
        if (context == null) {
            throw new AggkitException("The idempotent repository " + Values.quote(name)
                    + " has no CamelContext. Use it in a route, or pass it to CamelContext.addService");
        }
        return context;
    }

    @Override
    public @Nullable CamelContext getCamelContext() {
        return context;
    }

    @Override
    public void setCamelContext(CamelContext context) {
        this.context = context;
    }

    public String getName() {
        return name;
    }

    /** The name under which the keys are stored. */
    public void setName(String name) {
        this.name = name;
    }

    public int getSnapshotInterval() {
        return snapshotInterval;
    }

    /** It has no effect: each key is stored by itself. */
    public void setSnapshotInterval(int snapshotInterval) {
        if (snapshotInterval < 1) {
            throw new AggkitException("Option snapshotInterval takes a whole number from 1, not " + snapshotInterval);
        }
        this.snapshotInterval = snapshotInterval;
    }

    public @Nullable Duration getRetention() {
        return retention;
    }

    /** How long a key is kept after it was stored. By default, for ever. */
    public void setRetention(@Nullable Duration retention) {
        if (retention != null && retention.toMillis() < 1) {
            throw new AggkitException("Option retention takes a span of a millisecond or more, not " + retention);
        }
        this.retention = retention;
    }
}
