package io.aggkit.internal.store;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.value.Values;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stored blocks of one name, numbered without gaps: first those of its snapshot, then those written since. Only
 * the process that holds the name writes them. One thread uses a journal at a time.
 */
public final class Journal implements AutoCloseable {
    /** The version of the tables and of the records in them. A name of format 1 gets it with its first write. */
    static final int FORMAT = 2;

    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final String MOVE_HEAD =
            "update aggkit_names set claim = ?, format = " + FORMAT + " where name = ? and claim = ?";

    private static final String ALL_BLOCKS =
            "select block, checksum, data from aggkit_blocks where name = ? order by block";

    private final Database database;
    private final String name;
    /** Shows, after a lost connection, whether another process had the name in between. */
    private final String writer = UUID.randomUUID().toString();

    private final RecentWrites recent = new RecentWrites();
    /** The claim that this writer replaced, which a failover may bring back. Null until it has opened the name. */
    private @Nullable String earlierClaim;

    private boolean failedWriteLanded;

    private long firstOwnBlock;
    private long nextBlock;
    private long snapshotBytes;
    private long bytesSinceSnapshot;

    /** @param claim its last writer and, after a slash, the number of its next block; format 1 has only the writer */
    private record Head(String claim, long firstBlock, long firstAfterSnapshot) {
        long nextBlock(long otherwise) {
            int slash = claim.indexOf('/');
            return slash < 0 ? otherwise : Long.parseLong(claim.substring(slash + 1));
        }
    }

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
            return requireAllBlocks(head);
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
        database.run(open -> {
            // Later calls come again and again while another process has the name.
            database.lock(open, name, earlierClaim == null);
            requireKnownFormat(open);
            return Database.inTransaction(open, same -> {
                Head found = head(same);
                boolean isOurs = isOurs(found);
                if (isOurs) {
                    failedWriteLanded = found.nextBlock(0) > nextBlock;
                    restoreLostWrites(same, found);
                } else {
                    failedWriteLanded = false;
                    recent.clear();
                }
                Head head = replay(same, reader);
                setClaim(same, nextBlock);
                if (!isOurs) {
                    earlierClaim = head.claim;
                    firstOwnBlock = nextBlock;
                }
                return head;
            });
        });
    }

    private String claim(long next) {
        return writer + "/" + next;
    }

    private boolean isOurs(Head head) {
        return head.claim.startsWith(writer) || head.claim.equals(earlierClaim);
    }

    /** Whether the write that failed before the last {@link #open} is in the store all the same. */
    boolean hasFailedWrite() {
        return failedWriteLanded;
    }

    /** False if the store has lost commits that are no longer at hand. */
    private boolean restoreLostWrites(Connection open, Head head) throws SQLException {
        long stored = head.nextBlock(firstOwnBlock);
        if (stored >= nextBlock) {
            return true;
        }
        List<RecentWrites.Write> lost = recent.from(stored);
        if (lost.isEmpty()) {
            LOG.error(
                    "{} has lost its blocks {} to {}, as after a failover or a restore. Send their rows again",
                    this,
                    stored,
                    nextBlock - 1);
            recent.clear();
            return false;
        }
        LOG.warn(
                "{} has lost its blocks {} to {}, as after a failover. They are written again",
                this,
                stored,
                nextBlock - 1);
        setClaim(open, lost.get(0).firstBlock());
        for (RecentWrites.Write write : lost) {
            apply(open, write);
        }
        return true;
    }

    private void setClaim(Connection open, long next) throws SQLException {
        Statements.update(
                open,
                "insert into aggkit_names values (?, ?, ?, 0, 0) on conflict (name) do update set claim = excluded.claim",
                name,
                FORMAT,
                claim(next));
    }

    /** It reads nothing else and comes before any write, since another format may have other columns. */
    private void requireKnownFormat(Connection open) throws SQLException {
        for (int format :
                Statements.query(open, "select format from aggkit_names where name = ?", row -> row.getInt(1), name)) {
            if (format < 1 || format > FORMAT) {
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
        return requireAllBlocks(head);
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

    private Head requireAllBlocks(Head head) {
        if (nextBlock < head.nextBlock(head.firstAfterSnapshot)) {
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
        write(new RecentWrites.Write(nextBlock, records.toList(), false));
        bytesSinceSnapshot += records.bytes();
    }

    /** Puts a snapshot in place of all that is stored. */
    void replace(Blocks snapshot) {
        write(new RecentWrites.Write(nextBlock, snapshot.toList(), true));
        snapshotBytes = snapshot.bytes();
        bytesSinceSnapshot = 0;
    }

    /** False, with nothing written, unless the stored journal ends where this write begins. */
    private boolean apply(Connection open, RecentWrites.Write write) throws SQLException {
        String before = claim(write.firstBlock());
        String after = claim(write.nextBlock());
        if (database.isServer() && !write.isSnapshot() && write.blocks().size() == 1) {
            // The usual commit takes one round trip.
            byte[] block = write.blocks().get(0);
            String sql = "with head as (" + MOVE_HEAD
                    + " returning name) insert into aggkit_blocks select name, ?, ?, ? from head";
            long checksum = Blocks.checksum(write.firstBlock(), block);
            return Statements.update(open, sql, after, name, before, write.firstBlock(), checksum, block) > 0;
        }
        return Database.inTransaction(open, same -> {
            if (Statements.update(same, MOVE_HEAD, after, name, before) == 0) {
                return false;
            }
            if (write.isSnapshot()) {
                Statements.update(same, "delete from aggkit_blocks where name = ?", name);
                Statements.update(
                        same,
                        "update aggkit_names set first_block = ?, first_after_snapshot = ? where name = ?",
                        write.firstBlock(),
                        write.nextBlock(),
                        name);
            }
            long number = write.firstBlock();
            for (byte[] block : write.blocks()) {
                Statements.update(
                        same,
                        "insert into aggkit_blocks values (?, ?, ?, ?)",
                        name,
                        number,
                        Blocks.checksum(number, block),
                        block);
                number++;
            }
            return true;
        });
    }

    /** A connection may have died while idle, or just after its commit: one more attempt, on a new one, settles both. */
    private void write(RecentWrites.Write write) {
        Database.Work<Boolean> once = open -> {
            database.lock(open, name, true);
            return apply(open, write) || Database.inTransaction(open, same -> catchUp(same, write));
        };
        boolean written;
        try {
            written = database.run(once);
        } catch (StoreException e) {
            if (!(e.getCause() instanceof SQLException)) {
                throw e;
            }
            written = database.run(once);
        }
        if (!written) {
            throw new StoreException(this + " has lost commits", null);
        }
        nextBlock = write.nextBlock();
        if (database.isServer()) {
            recent.add(write);
        }
    }

    /** The stored journal does not end where it should: it has this write already, has lost others, or is not ours. */
    private boolean catchUp(Connection open, RecentWrites.Write write) throws SQLException {
        Head head = head(open);
        if (!isOurs(head)) {
            database.unlock(name);
            throw new StoreException("Another process used " + this + " while the connection was down", null);
        }
        if (head.claim.equals(claim(write.nextBlock()))) {
            return true;
        }
        if (!restoreLostWrites(open, head)) {
            return false;
        }
        setClaim(open, nextBlock);
        return apply(open, write);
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
