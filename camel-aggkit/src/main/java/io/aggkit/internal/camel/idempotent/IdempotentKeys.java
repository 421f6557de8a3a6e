package io.aggkit.internal.camel.idempotent;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.IdempotentTable;
import io.aggkit.internal.store.SharedWrites;
import io.aggkit.internal.store.SideTables;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.store.StoredName;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.slf4j.LoggerFactory;

/** The keys of one repository name: stored when their work is done, and only claimed, for as long as this process lives, until then. */
public final class IdempotentKeys implements AutoCloseable {
    /** No live aggregation has a colon in its name. */
    private static final String PREFIX = "idempotent:";

    private static final int LONGEST_NAME = 100;
    private static final long MILLIS_BETWEEN_EXPIRIES = 1000;

    private final Settings settings;
    private final StoredName stored;
    private final IdempotentTable table;
    private final Clock clock;
    private final SharedWrites<IdempotentTable.Hash> writes = new SharedWrites<>(this::write);
    private volatile boolean isLoaded;
    private volatile boolean isClosed;
    private long expiresAt = Long.MIN_VALUE;
    private final Map<String, String> claimants = new ConcurrentHashMap<>();

    public record Settings(String name, long retentionMillis) {}

    private record ByName(Map<String, IdempotentKeys> keys) {
        static Map<String, IdempotentKeys> of(ComponentServices services) {
            return services.part(ByName.class, own -> new ByName(new ConcurrentHashMap<>())).keys;
        }
    }

    /** The keys of a name, which stay open until the component stops. */
    public static IdempotentKeys open(CamelContext context, Settings settings) {
        Names.requirePlain("an idempotent repository", settings.name, LONGEST_NAME);
        ComponentServices services = ComponentServices.of(context);
        Database store = services.database();
        IdempotentKeys keys = ByName.of(services)
                .computeIfAbsent(settings.name, name -> new IdempotentKeys(settings, store, services.clock()));
        if (!keys.settings.equals(settings)) {
            throw new AggkitException(
                    "Two idempotent repositories named " + Values.quote(settings.name) + " differ in retention");
        }
        return keys;
    }

    public static void closeAll(ComponentServices services) {
        try {
            ByName.of(services).values().forEach(IdempotentKeys::close);
        } finally {
            ByName.of(services).clear();
        }
    }

    private IdempotentKeys(Settings settings, Database database, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        this.stored = new StoredName(database, PREFIX + settings.name());
        this.table = new IdempotentTable(database, stored.name());
    }

    /** @throws NameTaken if the store is SQLite, and another process has the name */
    public void load() {
        table();
    }

    private IdempotentTable table() {
        if (isClosed) {
            throw new StoreException("The store is stopped", null);
        }
        Database database = stored.database();
        if (!isLoaded || !(database.isServer() || database.holds(stored.name()))) {
            open(database);
        }
        return table;
    }

    private synchronized void open(Database database) {
        StoredName.createTables(database);
        if (!database.isServer()) {
            database.lock(stored.name(), !isLoaded);
        }
        // A later format is refused before anything is written.
        stored.head();
        SideTables.KEYS.create(database);
        try {
            FormatOneKeys.migrate(stored, table);
        } finally {
            if (database.isServer()) {
                database.unlock(stored.name());
            }
        }
        if (!isLoaded) {
            table.deleteDeadClaims();
        }
        isLoaded = true;
    }

    /** A key that was stored up to this time has expired. */
    private long expiredUpTo() {
        return settings.retentionMillis == Long.MAX_VALUE ? Long.MIN_VALUE : clock.millis() - settings.retentionMillis;
    }

    public boolean isEmpty() {
        return table().isEmpty();
    }

    public boolean contains(String key) {
        return claimants.containsKey(key) || table().contains(IdempotentTable.Hash.of(key), expiredUpTo());
    }

    /** False if the key is stored or claimed. */
    public boolean claim(String key, String claimant) {
        // Another thread here must not take a claim that is yet to be granted for one that holds.
        synchronized (claimants) {
            if (claimants.containsKey(key) || !table().claim(IdempotentTable.Hash.of(key), expiredUpTo())) {
                return false;
            }
            claimants.put(key, claimant);
            return true;
        }
    }

    public boolean isClaimedBy(String key, String claimant) {
        return claimant.equals(claimants.get(key));
    }

    public boolean release(String key) {
        try {
            if (claimants.containsKey(key)) {
                table.release(IdempotentTable.Hash.of(key));
            }
        } catch (StoreException e) {
            LoggerFactory.getLogger(IdempotentKeys.class)
                    .debug("A claim in {} has ended with its connection", stored, e);
        }
        return claimants.remove(key) != null;
    }

    /** Stores a key and ends its claim. If storing fails, the key is free again. */
    public void store(String key) {
        try {
            writes.add(IdempotentTable.Hash.of(key)).await();
            claimants.remove(key);
        } finally {
            release(key);
        }
    }

    private void write(List<IdempotentTable.Hash> keys) {
        long now = clock.millis();
        if (settings.retentionMillis < Long.MAX_VALUE && now >= expiresAt) {
            expiresAt = table().expire(expiredUpTo()) ? now : now + MILLIS_BETWEEN_EXPIRIES;
        }
        table().store(keys, now, expiredUpTo());
    }

    public boolean remove(String key) {
        boolean wasStored = table().remove(IdempotentTable.Hash.of(key), expiredUpTo());
        return claimants.remove(key) != null || wasStored;
    }

    public void clear() {
        claimants.clear();
        table().clear();
    }

    @Override
    public void close() {
        isClosed = true;
        table.close();
        stored.database().unlock(stored.name());
    }
}
