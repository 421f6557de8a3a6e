package io.aggkit.internal.identity;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.SideTables;
import io.aggkit.internal.store.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows that a stream or a merge has taken, in a table of the store and for ever. Any thread or process may use it. */
public final class StoredSeenRows implements FileReceiver {
    private final Supplier<Database> database;
    private final String name;
    private final GoneRows gone;
    private final Entries entries = new Entries();
    private final SeenRows seen = new SeenRows(entries);
    private volatile boolean hasTable;

    /** @param database is not asked until a row needs it */
    public StoredSeenRows(Supplier<Database> database, String name, GoneRows gone) {
        this.database = database;
        this.name = name;
        this.gone = gone;
    }

    /** Does the work in one transaction, which is also that of its writes to the same store. */
    public <T> T use(Function<SeenRows, T> work) {
        Database store = database.get();
        if (!hasTable) {
            SideTables.IDENTITIES.create(store);
            hasTable = true;
        }
        try {
            return store.transaction(open -> {
                store.lockForTransaction(open, "rows:" + name);
                if (entries.hasFailed) {
                    seen.files().forgetCopies();
                }
                entries.read.clear();
                entries.changed.clear();
                T result = work.apply(seen);
                entries.hasFailed = false;
                entries.write(open);
                return result;
            });
        } catch (RuntimeException | Error e) {
            entries.hasFailed = true;
            throw e;
        }
    }

    /** Call it when another process may have taken rows. */
    public void forgetCopies() {
        entries.hasFailed = true;
    }

    private boolean mayHaveRows() {
        return hasTable || SideTables.IDENTITIES.isIn(database.get());
    }

    @Override
    public void endFile(FileVersion file, boolean succeeded) {
        if (mayHaveRows()) {
            long rows = use(known -> known.files().end(file));
            gone.add(file, succeeded ? rows : 0);
        }
    }

    @Override
    public List<FileVersion> openFiles() {
        return mayHaveRows() ? use(known -> known.files().list()) : List.of();
    }

    /** The entries that one transaction uses. The database lets one thread in at a time. */
    private final class Entries implements IdentityStore {
        final Map<Identity, Optional<long[]>> read = new HashMap<>();
        final Set<Identity> changed = new LinkedHashSet<>();
        volatile boolean hasFailed;

        @Override
        public long @Nullable [] get(Identity key) {
            return read.computeIfAbsent(
                            key.withoutPlace(),
                            hash -> database
                                    .get()
                                    .query(
                                            "select words from aggkit_identities where name = ? and high = ? and low = ?",
                                            row -> IdentityStore.readWords(new Decoder(row.getBytes(1))),
                                            name,
                                            hash.high(),
                                            hash.low())
                                    .stream()
                                    .findAny())
                    .orElse(null);
        }

        @Override
        public void put(Identity key, long @Nullable [] words) {
            read.put(key.withoutPlace(), Optional.ofNullable(words));
            changed.add(key.withoutPlace());
        }

        void write(Connection open) throws SQLException {
            for (Identity key : changed) {
                long[] words = get(key);
                if (words == null) {
                    Statements.update(
                            open,
                            "delete from aggkit_identities where name = ? and high = ? and low = ?",
                            name,
                            key.high(),
                            key.low());
                } else {
                    Encoder out = new Encoder();
                    IdentityStore.writeWords(words, out);
                    Statements.update(
                            open,
                            "insert into aggkit_identities values (?, ?, ?, ?) on conflict (name, high, low) do update set words = excluded.words",
                            name,
                            key.high(),
                            key.low(),
                            out.toBytes());
                }
            }
        }
    }
}
