package io.aggkit.internal.store.pages;

import io.aggkit.internal.store.BlockTable;
import io.aggkit.internal.store.Database;
import io.aggkit.internal.store.GroupCommits;
import io.aggkit.internal.store.NameTaken;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.store.StoredName;
import io.aggkit.internal.value.Values;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the commits and checkpoints of one name. Each moves the name's claim on from where this writer left it, so one
 * that has lost the name writes nothing. All its fields are used in the database's turn.
 */
final class Journal implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final String MOVE_CLAIM = "update aggkit_names set claim = ? where name = ? and claim = ?";

    final StoredName name;
    private final Database database;

    /** Shows, after a lost connection, whether another process had the name in between. */
    private final String writer = UUID.randomUUID().toString();

    private final RecentAppends recent = new RecentAppends();

    /** The claim that this writer replaced, which a failover may bring back. Null until it has opened the name. */
    private @Nullable String earlierClaim;

    private boolean isReserved;
    private boolean hasTables;
    private long firstOwnBlock;
    private long nextBlock;
    private long checkpoints;

    /** The session in which the stored claim was last seen to be ours. */
    private long checkedSession = -1;

    /** A step whose answer has not come. */
    private @Nullable Step unanswered;

    /** Stands for the state that was last read. Null once the store may no longer have its checkpoint. */
    private volatile @Nullable Object tenure;

    /** One commit: an append, or a checkpoint. */
    static final class Step {
        private final List<byte[]> blocks;
        private final LongArrayList takenFromInbox;
        private final @Nullable Runnable checkpoint;
        private @Nullable Append made;
        volatile GroupCommits.Outcome outcome = GroupCommits.Outcome.LOST;

        private Step(List<byte[]> blocks, LongArrayList takenFromInbox, @Nullable Runnable checkpoint) {
            this.blocks = blocks;
            this.takenFromInbox = takenFromInbox;
            this.checkpoint = checkpoint;
        }

        static Step appending(List<byte[]> blocks, LongArrayList takenFromInbox) {
            return new Step(blocks, takenFromInbox, null);
        }

        /** @param work is part of its transaction */
        static Step checkpoint(List<byte[]> blocks, LongArrayList takenFromInbox, Runnable work) {
            return new Step(blocks, takenFromInbox, work);
        }

        /** A checkpoint that appends nothing. */
        static Step checkpoint(Runnable work) {
            return checkpoint(List.of(), new LongArrayList(), work);
        }

        /** The number of the block after it, once it is made. */
        long nextBlock() {
            return Objects.requireNonNull(made).nextBlock();
        }
    }

    /** @param writes false for one that is only read, beside the name's own */
    Journal(StoredName name, boolean writes) {
        this.name = name;
        this.database = name.database();
        this.isReserved = writes;
        if (writes) {
            database.reserve(name.name());
        }
    }

    /**
     * Takes the name, and gives its head, up to which the journal is to be read.
     *
     * @param reader stands for this reading, in {@link #isReadBy}
     */
    StoredName.Head open(Object reader) {
        if (!hasTables) {
            StoredName.createTables(database);
            hasTables = true;
        }
        return database.run(open -> {
            database.lock(name.name(), earlierClaim == null && !database.isServer());
            return database.transaction(same -> {
                StoredName.Head found = name.head();
                if (!isOurs(found) || !catchUp(found)) {
                    takeOver(found);
                }
                name.setClaim(claim(nextBlock, checkpoints));
                checkedSession = database.session();
                tenure = reader;
                return name.head();
            });
        });
    }

    private void takeOver(StoredName.Head found) {
        if (unanswered != null) {
            unanswered.outcome = GroupCommits.Outcome.UNKNOWN;
            unanswered = null;
        }
        recent.clear();
        earlierClaim = found.claim();
        nextBlock = found.nextBlock(
                found.format() == 1
                        ? Math.max(found.firstAfterSnapshot(), name.journal().last() + 1)
                        : 0);
        checkpoints = found.checkpoints();
        firstOwnBlock = nextBlock;
        if (found.claim().isEmpty()
                && (name.journal().last() >= 0
                        || name.journal().part(BlockTable.Part.PAGES).last() >= 0)) {
            earlierClaim = null;
            throw name.damaged("journal", 0);
        }
    }

    private String claim(long next, long checkpoint) {
        return writer + "/" + next + "/" + checkpoint;
    }

    private boolean isOurs(StoredName.Head head) {
        return head.claim().startsWith(writer) || head.claim().equals(earlierClaim);
    }

    /** Whether what this reader has in memory is still what the store has. */
    boolean isReadBy(Object reader) {
        return reader.equals(tenure);
    }

    boolean isHeld() {
        return database.holds(name.name());
    }

    /** Makes sure that the name is still ours, and that the store has all our commits. */
    void hold() {
        database.run(open -> {
            if (checkedSession == database.session() && isHeld()) {
                return true;
            }
            database.lock(name.name(), false);
            return database.transaction(same -> {
                StoredName.Head head = name.head();
                if (!isOurs(head)) {
                    release();
                    throw new NameTaken("Another process used " + name + " while the connection was down");
                }
                if (!catchUp(head)) {
                    tenure = null;
                    throw new StoreException(name + " has lost commits", null);
                }
                name.setClaim(claim(nextBlock, checkpoints));
                checkedSession = database.session();
                return true;
            });
        });
    }

    /** Settles a step whose answer was lost, and writes again what a failover has lost. False if that is no longer at hand. */
    private boolean catchUp(StoredName.Head head) {
        Step step = unanswered;
        if (step != null && head.claim().equals(claimAfter(step))) {
            finish(step);
        } else if (step != null) {
            step.outcome = GroupCommits.Outcome.LOST;
            unanswered = null;
        }
        if (head.checkpoints() != checkpoints) {
            checkpoints = head.checkpoints();
            tenure = null;
        }
        long stored = head.nextBlock(firstOwnBlock);
        if (stored >= nextBlock) {
            return true;
        }
        List<Append> lost = recent.from(stored);
        if (lost.isEmpty()) {
            LOG.error(
                    "{} has lost its blocks {} to {}, as after a failover or a restore. Send their rows again",
                    name,
                    stored,
                    nextBlock - 1);
            return false;
        }
        LOG.warn(
                "{} has lost its blocks {} to {}, as after a failover. They are written again",
                name,
                stored,
                nextBlock - 1);
        lost.forEach(this::insert);
        return true;
    }

    private String claimAfter(Step step) {
        return claim(step.nextBlock(), checkpoints + (step.checkpoint == null ? 0 : 1));
    }

    /** A connection may have died while idle, or just after its commit: one more attempt, on a new one, settles both. */
    void write(Step step) {
        try {
            attempt(step);
        } catch (StoreException e) {
            if (Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                    .noneMatch(SQLException.class::isInstance)) {
                throw e;
            }
            attempt(step);
        }
    }

    private void attempt(Step step) {
        database.run(open -> {
            hold();
            if (step.outcome != GroupCommits.Outcome.LANDED) {
                Append append = new Append(nextBlock, step.blocks, step.takenFromInbox);
                step.made = append;
                step.outcome = GroupCommits.Outcome.UNKNOWN;
                unanswered = step;
                boolean moved = false;
                try {
                    moved = commit(step, append);
                } finally {
                    checkedSession = moved ? checkedSession : -1;
                }
                if (!moved) {
                    throw new SQLException("The claim of " + Values.quote(name.name()) + " is not as it was left");
                }
                finish(step);
            }
            return true;
        });
    }

    private boolean commit(Step step, Append append) {
        String before = claim(nextBlock, checkpoints);
        String after = claimAfter(step);
        if (database.isServer()
                && step.checkpoint == null
                && append.blocks().size() == 1
                && append.takenFromInbox().isEmpty()) {
            // The usual commit takes one round trip.
            BlockTable.Block block =
                    BlockTable.Block.of(nextBlock, append.blocks().get(0));
            String sql = "with head as (" + MOVE_CLAIM
                    + " returning name) insert into aggkit_blocks select name, ?, ?, ? from head";
            return database.updateOften(sql, after, name.name(), before, nextBlock, block.checksum(), block.data()) > 0;
        }
        return database.transaction(same -> {
            if (database.updateOften(MOVE_CLAIM, after, name.name(), before) == 0) {
                return false;
            }
            insert(append);
            if (step.checkpoint != null) {
                step.checkpoint.run();
            }
            return true;
        });
    }

    private void insert(Append append) {
        name.journal()
                .insert(IntStream.range(0, append.blocks().size())
                        .mapToObj(place -> BlockTable.Block.of(
                                append.firstBlock() + place, append.blocks().get(place)))
                        .toList());
        if (!append.takenFromInbox().isEmpty()) {
            name.journal()
                    .part(BlockTable.Part.INBOX)
                    .deleteAll(append.takenFromInbox().toLongArray());
        }
    }

    private void finish(Step step) {
        Append append = Objects.requireNonNull(step.made);
        nextBlock = append.nextBlock();
        checkpoints += step.checkpoint == null ? 0 : 1;
        step.outcome = GroupCommits.Outcome.LANDED;
        unanswered = null;
        if (step.checkpoint != null && !append.blocks().isEmpty()) {
            // Its changes are in pages alone, which are not at hand.
            recent.clear();
        } else if (step.checkpoint == null && database.isServer()) {
            recent.add(append);
        }
    }

    /** The number of the next block, and that of the checkpoints. Call them in the database's turn. */
    long nextBlock() {
        return nextBlock;
    }

    long checkpoints() {
        return checkpoints;
    }

    /** Lets another process have the name. */
    void release() {
        tenure = null;
        database.unlock(name.name());
    }

    @Override
    public void close() {
        tenure = null;
        if (isReserved) {
            isReserved = false;
            database.release(name.name());
        }
    }
}
