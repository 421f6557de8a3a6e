package io.aggkit.internal.live.local;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.identity.FileVersion;
import io.aggkit.internal.identity.GoneRows;
import io.aggkit.internal.identity.RejectedRow;
import io.aggkit.internal.identity.RejectedRows;
import io.aggkit.internal.live.KeyedProcessor;
import io.aggkit.internal.live.Progress;
import io.aggkit.internal.live.SentRows;
import io.aggkit.internal.plan.LayoutChange;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.plan.StateLayout;
import io.aggkit.internal.store.BlockTable;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.store.StoredName;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * What replicas have taken for a name that another one owns, in blocks of a server's database. A block is the layout of
 * its writer, then records. Its number begins with that of its transaction, so one writer's blocks are in order.
 */
public final class Inbox {
    private static final int BITS_OF_PIECE = 20;
    private static final int BLOCK_BYTES = 1 << 20;
    private static final int MOST_BLOCKS_TAKEN = 500;
    private static final int MOST_BYTES_TAKEN = 2 << 20;
    private static final int ROWS = 0;
    private static final int FILE_ENDED = 1;
    private static final int PROGRESS = 2;

    public final BlockTable table;
    private final StoredName name;
    private final LivePlan plan;
    private final byte[] layout;
    private final Map<ByteBuffer, LayoutChange> senders = new HashMap<>();

    public Inbox(StoredName name, LivePlan plan) {
        this.name = name;
        this.table = name.journal().part(BlockTable.Part.INBOX);
        this.plan = plan;
        this.layout = plan.layout().toBytes();
    }

    /** @param rows as a {@link RowSender} wrote them */
    public static byte[] recordOf(byte[] rows) {
        Encoder out = new Encoder();
        out.writeLong(ROWS);
        out.writeRaw(rows, 0, rows.length);
        return out.toBytes();
    }

    public static byte[] recordOf(FileVersion file, boolean succeeded) {
        Encoder out = new Encoder();
        out.writeLong(FILE_ENDED);
        file.write(out);
        out.writeBoolean(succeeded);
        return out.toBytes();
    }

    public static byte[] recordOf(Progress progress) {
        Encoder out = new Encoder();
        out.writeLong(PROGRESS);
        progress.write(out);
        return out.toBytes();
    }

    /** Commits the records, all or none. */
    public void write(Iterator<byte[]> records) {
        byte[] first = nextBlock(records);
        if (!records.hasNext()) {
            insert(0, first);
            return;
        }
        table.database().transaction(open -> {
            insert(0, first);
            for (int piece = 1; records.hasNext(); piece++) {
                insert(piece, nextBlock(records));
            }
            return true;
        });
    }

    private byte[] nextBlock(Iterator<byte[]> records) {
        Encoder block = new Encoder();
        block.writeBytes(layout);
        while (records.hasNext() && block.size() < layout.length + BLOCK_BYTES) {
            block.writeBytes(records.next());
        }
        return block.toBytes();
    }

    private void insert(int piece, byte[] block) {
        table.database()
                .update(
                        "insert into aggkit_blocks values (?, (txid_current() << " + BITS_OF_PIECE + ") + ?, ?, ?)",
                        table.name(),
                        piece,
                        BlockTable.Block.checksumOf(0, block),
                        block);
    }

    /**
     * Passes the first blocks to the processor, whose state is to be dropped after a failure.
     *
     * @param deleter has a block deleted with the commit of its rows
     * @return the number of the last, or -1 if there is none
     */
    long take(
            KeyedProcessor processor,
            LongConsumer deleter,
            RejectedRows rejected,
            GoneRows gone,
            Consumer<KeyedProcessor.Taken> counter) {
        LongArrayList numbers = new LongArrayList();
        long bytes = 0;
        for (Map.Entry<Long, Long> block : table.sizes(0, MOST_BLOCKS_TAKEN)) {
            if (bytes < MOST_BYTES_TAKEN) {
                numbers.add(block.getKey().longValue());
                bytes += block.getValue();
            }
        }
        if (numbers.isEmpty()) {
            return -1;
        }
        List<RejectedRow> refused = new ArrayList<>();
        try {
            for (BlockTable.Block block : table.readAll(numbers.toLongArray()).stream()
                    .sorted(Comparator.comparingLong(BlockTable.Block::number))
                    .toList()) {
                take(block, processor, gone, taken -> {
                    refused.addAll(taken.rejected);
                    counter.accept(taken);
                });
                deleter.accept(block.number());
            }
            if (!refused.isEmpty()) {
                rejected.keep(refused);
            }
        } catch (RuntimeException e) {
            // Some of a block's rows may have been taken.
            throw e instanceof StoreException
                    ? e
                    : new StoreException("The inbox of " + name + " cannot be read: " + e.getMessage(), e);
        }
        return numbers.getLong(numbers.size() - 1);
    }

    private void take(
            BlockTable.Block block, KeyedProcessor processor, GoneRows gone, Consumer<KeyedProcessor.Taken> results) {
        if (block.checksum() != BlockTable.Block.checksumOf(0, block.data())) {
            results.accept(damaged("Block " + block.number() + " of the inbox is damaged", block.data()));
            return;
        }
        Decoder records = new Decoder(block.data());
        byte[] theirs = records.readBytes();
        LayoutChange sender = senders.computeIfAbsent(
                ByteBuffer.wrap(theirs), bytes -> new LayoutChange(StateLayout.read(theirs), plan.layout()));
        for (int number = 1; records.hasMore(); number++) {
            byte[] record = records.readBytes();
            Decoder in = new Decoder(record);
            String place = "Record " + number + " of block " + block.number() + " from another replica: ";
            long kind = in.readLong();
            if (kind == PROGRESS) {
                processor.note(Progress.read(in));
                continue;
            }
            if (kind == FILE_ENDED) {
                FileVersion file = FileVersion.read(in);
                long rows = processor.endFile(file);
                gone.add(file, in.readBoolean() ? rows : 0);
                continue;
            }
            SentRows rows;
            try {
                rows = SentRows.read(in, plan.plan().projection().conventions());
            } catch (AggkitException e) {
                // It may hold a class that only the other replica has.
                results.accept(damaged(place + e.getMessage(), record));
                continue;
            }
            results.accept(processor.take(rows, sender, place));
        }
    }

    private static KeyedProcessor.Taken damaged(String problem, byte[] bytes) {
        KeyedProcessor.Taken taken = new KeyedProcessor.Taken();
        String id =
                UUID.nameUUIDFromBytes(problem.getBytes(StandardCharsets.UTF_8)).toString();
        taken.rejected.add(
                new RejectedRow(id, RejectedRow.Reason.DAMAGED, problem, new RejectedRow.Content(bytes, Map.of())));
        return taken;
    }
}
