package io.aggkit.internal.camel.idempotent;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.Journal;
import io.aggkit.internal.store.JournaledState;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** The keys of one repository name: stored when their work is done, and only claimed, in memory, until then. */
public final class IdempotentKeys implements AutoCloseable {
    /** No live aggregation has a colon in its name. */
    private static final String JOURNAL_PREFIX = "idempotent:";

    private static final int LONGEST_NAME = 100;

    private final Settings settings;
    private final JournaledState<KeySet> journaled;
    private final Map<String, String> claimants = new ConcurrentHashMap<>();

    public record Settings(String name, int snapshotInterval, long retentionMillis) {}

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
                .computeIfAbsent(
                        settings.name,
                        name -> new IdempotentKeys(
                                settings, store, services.settings().getClock()));
        if (!keys.settings.equals(settings)) {
            throw new AggkitException("Two idempotent repositories named " + Values.quote(settings.name)
                    + " differ in snapshotInterval or retention");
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
        this.journaled = new JournaledState<>(
                new Journal(database, JOURNAL_PREFIX + settings.name()),
                () -> new KeySet(clock, settings.retentionMillis()),
                new JournaledState.SnapshotRule(
                        settings.snapshotInterval(), JournaledState.SnapshotRule.USUAL.bytes()));
    }

    public void load() {
        journaled.change(stored -> stored);
    }

    public boolean contains(String key) {
        return journaled.change(stored -> claimants.containsKey(key) || stored.contains(key));
    }

    /** False if the key is stored or claimed. */
    public boolean claim(String key, String claimant) {
        return journaled.change(stored -> !stored.contains(key) && claimants.putIfAbsent(key, claimant) == null);
    }

    public boolean isClaimedBy(String key, String claimant) {
        return claimant.equals(claimants.get(key));
    }

    public boolean release(String key) {
        return claimants.remove(key) != null;
    }

    /** Stores a key and ends its claim. If storing fails, the key is free again. */
    public void store(String key) {
        try {
            commit(stored -> stored.contains(key) ? null : stored.add(key));
        } finally {
            release(key);
        }
    }

    public boolean remove(String key) {
        boolean wasClaimed = release(key);
        return commit(stored -> stored.contains(key) ? stored.remove(key) : null) || wasClaimed;
    }

    public void clear() {
        claimants.clear();
        commit(KeySet::clear);
    }

    /** @param change gives its record, or null if there was nothing to change */
    private boolean commit(Function<KeySet, byte @Nullable []> change) {
        record Outcome(boolean changed, JournaledState<KeySet>.Commit commit) {}
        Outcome outcome = journaled.change(stored -> {
            byte[] record = change.apply(stored);
            if (record != null) {
                journaled.record(record);
            }
            return new Outcome(record != null, journaled.latest());
        });
        outcome.commit().await();
        return outcome.changed();
    }

    @Override
    public void close() {
        journaled.close();
    }
}
