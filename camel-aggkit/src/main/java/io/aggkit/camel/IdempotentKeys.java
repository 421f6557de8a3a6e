package io.aggkit.camel;

import io.aggkit.store.Database;
import io.aggkit.store.Journal;
import io.aggkit.store.KeySet;
import io.aggkit.store.Ledger;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys of one repository name: stored when their work is done, and only claimed, in memory, until then. */
final class IdempotentKeys implements AutoCloseable {
    /** No live aggregation has a colon in its name. */
    private static final String JOURNAL_PREFIX = "idempotent:";

    private final Settings settings;
    private final Ledger<KeySet> ledger;
    private final Map<String, String> claimants = new ConcurrentHashMap<>();

    record Settings(String name, int snapshotInterval, long retentionMillis) {}

    IdempotentKeys(Settings settings, Database database, Clock clock) {
        this.settings = settings;
        this.ledger = new Ledger<>(
                new Journal(database, JOURNAL_PREFIX + settings.name()),
                () -> new KeySet(clock, settings.retentionMillis()),
                new Ledger.SnapshotRule(settings.snapshotInterval(), Ledger.SnapshotRule.USUAL.bytes()));
    }

    Settings settings() {
        return settings;
    }

    void load() {
        ledger.change(stored -> stored);
    }

    boolean contains(String key) {
        return ledger.change(stored -> claimants.containsKey(key) || stored.contains(key));
    }

    /** False if the key is stored or claimed. */
    boolean claim(String key, String claimant) {
        return ledger.change(stored -> !stored.contains(key) && claimants.putIfAbsent(key, claimant) == null);
    }

    boolean isClaimedBy(String key, String claimant) {
        return claimant.equals(claimants.get(key));
    }

    boolean release(String key) {
        return claimants.remove(key) != null;
    }

    /** Stores a key and ends its claim. If storing fails, the key is free again. */
    void store(String key) {
        try {
            commit(stored -> stored.contains(key) ? null : stored.add(key));
        } finally {
            release(key);
        }
    }

    boolean remove(String key) {
        boolean wasClaimed = release(key);
        return commit(stored -> stored.contains(key) ? stored.remove(key) : null) || wasClaimed;
    }

    void clear() {
        claimants.clear();
        commit(KeySet::clear);
    }

    /** @param change gives its record, or null if there was nothing to change */
    private boolean commit(Function<KeySet, byte @Nullable []> change) {
        record Outcome(boolean changed, Ledger<KeySet>.Commit commit) {}
        Outcome outcome = ledger.change(stored -> {
            byte[] record = change.apply(stored);
            if (record != null) {
                ledger.record(record);
            }
            return new Outcome(record != null, ledger.latest());
        });
        outcome.commit().await();
        return outcome.changed();
    }

    @Override
    public void close() {
        ledger.close();
    }
}
