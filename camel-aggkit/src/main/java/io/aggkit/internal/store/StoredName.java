package io.aggkit.internal.store;

import io.aggkit.internal.value.Values;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The row of a name in {@code aggkit_names}, and the lock that one process holds on it. */
public record StoredName(Database database, String name) {
    /** The version of the tables and of what is in them. */
    static final int FORMAT = 2;

    /**
     * @param claim its last writer, its next block and the number of its checkpoints, with slashes between; format 1 has only the writer
     * @param firstAfterSnapshot in format 1, where the journal begins
     */
    public record Head(int format, String claim, long firstBlock, long firstAfterSnapshot) {
        static final Head NONE = new Head(FORMAT, "", 0, 0);

        public long nextBlock(long otherwise) {
            return part(1, otherwise);
        }

        public long checkpoints() {
            return part(2, 0);
        }

        /** Whether only a version that knows no later format has had it. */
        public boolean isAsFormatOneLeftIt() {
            return format == 1 && claim.indexOf('/') < 0;
        }

        private long part(int place, long otherwise) {
            String[] parts = claim.split("/", -1);
            return place < parts.length ? Long.parseLong(parts[place]) : otherwise;
        }
    }

    public static void createTables(Database database) {
        boolean isNew = database.createTable(
                "aggkit_names",
                "name text primary key, format integer not null, claim text not null, first_block bigint not null, first_after_snapshot bigint not null");
        database.createTable(
                "aggkit_blocks",
                "name text not null, block bigint not null, checksum bigint not null, data BYTES not null, primary key (name, block)");
        if (isNew) {
            SideTables.createAll(database);
        }
    }

    /** The names that a store holds. It makes no table. */
    public static List<String> all(Database database) {
        return database.run(open -> Database.hasTable(open, "aggkit_names")
                ? Statements.query(open, "select name from aggkit_names order by name", row -> row.getString(1))
                : List.of());
    }

    public BlockTable journal() {
        return new BlockTable(database, name);
    }

    /** @throws StoreException if it has a format that this version does not know */
    public Head head() {
        // Another format may have other columns.
        int format =
                database.query("select format from aggkit_names where name = ?", row -> row.getInt(1), name).stream()
                        .findAny()
                        .orElse(FORMAT);
        if (format < 1 || format > FORMAT) {
            throw new StoreException(
                    this + " has format " + format
                            + ", which this version does not know. Use the version that wrote it",
                    null);
        }
        return database
                .query(
                        "select format, claim, first_block, first_after_snapshot from aggkit_names where name = ?",
                        row -> new Head(row.getInt(1), row.getString(2), row.getLong(3), row.getLong(4)),
                        name)
                .stream()
                .findAny()
                .orElse(Head.NONE);
    }

    /** Makes the row if there is none. */
    public void setClaim(String claim) {
        database.update(
                "insert into aggkit_names values (?, ?, ?, 0, 0) on conflict (name) do update set claim = excluded.claim",
                name,
                FORMAT,
                claim);
    }

    /** Gives the name the present format, and drops its blocks before this one. Call it inside a transaction. */
    public void beginAt(long block) {
        database.update(
                "update aggkit_names set format = ?, first_block = ?, first_after_snapshot = ? where name = ?",
                FORMAT,
                block,
                block,
                name);
        journal().delete(0, block);
    }

    /** Passes on the blocks of the journal, which are numbered without gaps, and gives the number of the next. */
    public long replay(Head head, Consumer<BlockTable.Block> reader) {
        long next = head.firstBlock;
        long end = head.nextBlock(Long.MAX_VALUE);
        for (boolean more = true; more; ) {
            // A snapshot of format 1 has large blocks.
            int most = next < head.firstAfterSnapshot ? 8 : 500;
            List<BlockTable.Block> blocks = journal().read(next, end, most);
            for (BlockTable.Block block : blocks) {
                if (block.number() != next || !block.isWhole()) {
                    throw damaged(head, next);
                }
                reader.accept(block);
                next++;
            }
            more = blocks.size() == most;
        }
        if (next < head.nextBlock(head.firstAfterSnapshot)) {
            throw damaged(head, next);
        }
        return next;
    }

    private StoreException damaged(Head head, long block) {
        return damaged(block < head.firstAfterSnapshot ? "snapshot" : "journal", block);
    }

    public StoreException damaged(String part, long block) {
        return new StoreException(
                "The " + part + " of " + this + " is damaged at block " + block
                        + ", and was left as it is. Restore the store from a backup, or give up what the name"
                        + " holds: aggkit state STORE " + name + " --discard",
                null);
    }

    /** Takes the name, and deletes all that is stored under it without reading it. */
    public void discard() {
        database.reserve(name);
        try {
            database.lock(name, true);
            head();
            database.transaction(open -> {
                journal().delete(0, Long.MAX_VALUE);
                Stream.of(BlockTable.Part.values())
                        .forEach(part -> journal().part(part).delete(0, Long.MAX_VALUE));
                if (SideTables.KEYS.isIn(database)) {
                    Statements.update(open, "delete from aggkit_keys where name = ?", name);
                }
                return Statements.update(open, "delete from aggkit_names where name = ?", name);
            });
            database.shrink();
        } finally {
            database.release(name);
        }
    }

    @Override
    public String toString() {
        return Values.quote(name) + " in " + database;
    }
}
