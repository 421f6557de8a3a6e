package io.aggkit.store;

import io.aggkit.value.AggkitException;
import io.aggkit.value.Decoder;
import io.aggkit.value.Values;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * The stored blocks of one name, numbered without gaps: first those of its snapshot, then those written since. Only
 * the process that holds the name writes them. One thread uses a journal at a time.
 */
public final class Journal implements AutoCloseable {
    /** The version of the tables and of the records in them. */
    public static final int FORMAT = 1;

    private static final String ALL_BLOCKS =
            "select block, checksum, data from aggkit_blocks where name = ? order by block";

    private final Database database;
    private final String name;
    /** Shows, after a lost connection, whether another process had the name in between. */
    private String claim = "";

    private long nextBlock;
    private long snapshotBytes;
    private long bytesSinceSnapshot;

    private record Head(String claim, long firstBlock, long firstAfterSnapshot) {}

    @SuppressWarnings("ArrayRecordComponent") // Blocks are never compared.
    private record Block(long number, long checksum, byte[] data) {
        static Block of(ResultSet row) throws SQLException {
            return new Block(row.getLong(1), row.getLong(2), Objects.requireNonNullElse(row.getBytes(3), new byte[0]));
        }
    }

    public Journal(Database database, String name) {
        this.database = database;
        this.name = name;
        database.reserve(name);
    }

    private static void createTables(Database database) {
        database.createTable(
                "aggkit_names",
                "name text primary key, format integer not null, claim text not null, first_block bigint not null, first_after_snapshot bigint not null");
        database.createTable(
                "aggkit_blocks",
                "name text not null, block bigint not null, checksum bigint not null, data BYTES not null, primary key (name, block)");
    }

    /** The names that a store holds. It makes no table. */
    public static List<String> names(Database database) {
        return database.run(open -> Database.hasTable(open, "aggkit_names")
                ? Statements.query(open, "select name from aggkit_names order by name", row -> row.getString(1))
                : List.of());
    }

    /** Passes every stored record to the reader. It writes nothing, and works while another process has the name. */
    public void peek(Consumer<Decoder> reader) {
        database.run(open -> {
            requireKnownFormat(open);
            Head head;
            List<Block> blocks;
            // A snapshot between the two statements would look like damage.
            do {
                head = head(open);
                blocks = Statements.query(open, ALL_BLOCKS, Block::of, name);
            } while (!head.equals(head(open)));
            nextBlock = head.firstBlock;
            for (Block block : blocks) {
                take(block, reader, head);
            }
            return requireWholeSnapshot(head);
        });
    }

    /** Takes the name, and deletes all that is stored under it without reading it. */
    public void discard() {
        database.run(open -> {
            database.lock(open, name, true);
            requireKnownFormat(open);
            return Database.inTransaction(open, same -> {
                Statements.update(same, "delete from aggkit_blocks where name = ?", name);
                return Statements.update(same, "delete from aggkit_names where name = ?", name);
            });
        });
    }

    /** Takes the name, and passes every stored record to the reader. */
    void open(Consumer<Decoder> reader) {
        createTables(database);
        // Later calls come again and again while another process has the name.
        boolean isFirst = claim.isEmpty();
        claim = UUID.randomUUID().toString();
        database.run(open -> {
            database.lock(open, name, isFirst);
            requireKnownFormat(open);
            Statements.update(
                    open,
                    "insert into aggkit_names values (?, ?, ?, 0, 0) on conflict (name) do update set claim = excluded.claim",
                    name,
                    FORMAT,
                    claim);
            return Database.inTransaction(open, same -> replay(same, reader));
        });
    }

    /** It reads nothing else and comes before any write, since another format may have other columns. */
    private void requireKnownFormat(Connection open) throws SQLException {
        for (int format :
                Statements.query(open, "select format from aggkit_names where name = ?", row -> row.getInt(1), name)) {
            if (format != FORMAT) {
                throw new StoreException(
                        this + " has format " + format
                                + ", which this version does not know. Use the version that wrote it",
                        null);
            }
        }
    }

    private Head head(Connection open) throws SQLException {
        return Statements.query(
                        open,
                        "select claim, first_block, first_after_snapshot from aggkit_names where name = ?",
                        row -> new Head(row.getString(1), row.getLong(2), row.getLong(3)),
                        name)
                .stream()
                .findAny()
                .orElse(new Head("", 0, 0));
    }

    private Head replay(Connection open, Consumer<Decoder> reader) throws SQLException {
        Head head = head(open);
        nextBlock = head.firstBlock;
        snapshotBytes = 0;
        bytesSinceSnapshot = 0;
        Statements.visit(open, ALL_BLOCKS, row -> take(Block.of(row), reader, head), name);
        return requireWholeSnapshot(head);
    }

    private void take(Block block, Consumer<Decoder> reader, Head head) {
        if (block.number != nextBlock || block.checksum != Blocks.checksum(nextBlock, block.data)) {
            throw damaged(head);
        }
        unpack(block.data, reader, head);
        if (nextBlock++ < head.firstAfterSnapshot) {
            snapshotBytes += block.data.length;
        } else {
            bytesSinceSnapshot += block.data.length;
        }
    }

    private Head requireWholeSnapshot(Head head) {
        if (nextBlock < head.firstAfterSnapshot) {
            throw damaged(head);
        }
        return head;
    }

    private void unpack(byte[] block, Consumer<Decoder> reader, Head head) {
        try {
            Blocks.unpack(block, reader);
        } catch (AggkitException e) {
            throw e;
        } catch (RuntimeException e) {
            // The checksum holds, but the records are not what this name's reader wrote.
            StoreException damaged = damaged(head);
            damaged.addSuppressed(e);
            throw damaged;
        }
    }

    private StoreException damaged(Head head) {
        return new StoreException(
                "The " + (nextBlock < head.firstAfterSnapshot ? "snapshot" : "journal") + " of " + this
                        + " is damaged at block " + nextBlock
                        + ", and was left as it is. Restore the store from a backup, or give up what the name"
                        + " holds: aggkit state STORE " + name + " --discard",
                null);
    }

    long snapshotBytes() {
        return snapshotBytes;
    }

    long bytesSinceSnapshot() {
        return bytesSinceSnapshot;
    }

    void append(Blocks records) {
        List<byte[]> blocks = records.toList();
        write(
                blocks,
                open -> blocks.size() == 1
                        ? insert(open, blocks)
                        : Database.inTransaction(open, same -> insert(same, blocks)));
        bytesSinceSnapshot += records.bytes();
    }

    /** Puts a snapshot in place of all that is stored. */
    void replace(Blocks snapshot) {
        List<byte[]> blocks = snapshot.toList();
        write(
                blocks,
                open -> Database.inTransaction(open, same -> {
                    Statements.update(same, "delete from aggkit_blocks where name = ?", name);
                    Statements.update(
                            same,
                            "update aggkit_names set first_block = ?, first_after_snapshot = ? where name = ?",
                            nextBlock,
                            nextBlock + blocks.size(),
                            name);
                    return insert(same, blocks);
                }));
        snapshotBytes = snapshot.bytes();
        bytesSinceSnapshot = 0;
    }

    private int insert(Connection open, List<byte[]> blocks) throws SQLException {
        long number = nextBlock;
        for (byte[] block : blocks) {
            Statements.update(
                    open,
                    "insert into aggkit_blocks values (?, ?, ?, ?)",
                    name,
                    number,
                    Blocks.checksum(number, block),
                    block);
            number++;
        }
        return blocks.size();
    }

    /** A connection may have died while idle, or just after its commit: one more attempt, on a new one, settles both. */
    private void write(List<byte[]> blocks, Database.Work<Integer> work) {
        Database.Work<Integer> once =
                open -> database.lock(open, name, true) && isWrittenAlready(open) ? 0 : work.run(open);
        try {
            database.run(once);
        } catch (StoreException e) {
            if (!(e.getCause() instanceof SQLException)) {
                throw e;
            }
            database.run(once);
        }
        nextBlock += blocks.size();
    }

    private boolean isWrittenAlready(Connection open) throws SQLException {
        if (!head(open).claim.equals(claim)) {
            database.unlock(name);
            throw new StoreException("Another process used " + this + " while the connection was down", null);
        }
        return !Statements.query(
                        open, "select 1 from aggkit_blocks where name = ? and block = ?", row -> true, name, nextBlock)
                .isEmpty();
    }

    @Override
    public void close() {
        database.release(name);
    }

    @Override
    public String toString() {
        return Values.quote(name) + " in " + database;
    }
}
