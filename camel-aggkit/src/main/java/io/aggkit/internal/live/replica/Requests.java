package io.aggkit.internal.live.replica;

import io.aggkit.AggkitException;
import io.aggkit.internal.store.BlockTable;
import io.aggkit.internal.store.StoreException;
import io.aggkit.internal.store.StoredName;
import io.aggkit.internal.value.Unavailable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Has whichever replica owns a name flush it. A request is a block that stays until it has a reply, so it outlives an owner. */
final class Requests {
    private static final long NANOS_BETWEEN_LOOKS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int MOST_AT_ONCE = 1000;

    final BlockTable asked;
    private final BlockTable answered;

    /** The ordinals are stored. */
    enum Kind {
        /** To deliver what has closed, once the inbox is taken. */
        DRAIN,
        FLUSH
    }

    Requests(StoredName name) {
        this.asked = name.journal().part(BlockTable.Part.REQUESTS);
        this.answered = name.journal().part(BlockTable.Part.REPLIES);
    }

    /**
     * Returns when it is done, or false once this process has to do it itself.
     *
     * @throws Unavailable with the owner's message, if that has failed
     */
    boolean ask(Kind kind, BooleanSupplier isOwner) {
        long number = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE - 1);
        asked.insert(List.of(BlockTable.Block.of(number, new byte[] {(byte) kind.ordinal()})));
        while (true) {
            Optional<BlockTable.Block> reply = answered.read(number);
            if (reply.isPresent()) {
                answered.deleteAll(number);
                if (reply.get().data().length > 0) {
                    throw new Unavailable(new String(reply.get().data(), StandardCharsets.UTF_8), null);
                }
                return true;
            }
            if (Thread.currentThread().isInterrupted() || isOwner.getAsBoolean()) {
                asked.deleteAll(number);
                if (Thread.currentThread().isInterrupted()) {
                    throw new AggkitException("The flush waits for another replica, and the wait was interrupted");
                }
                return false;
            }
            LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
        }
    }

    /** Does the work once for all that have asked so far. If the store fails, they stay for the next owner. */
    void answer(Consumer<Kind> work) {
        List<BlockTable.Block> requests = asked.read(0, Long.MAX_VALUE, MOST_AT_ONCE);
        if (requests.isEmpty()) {
            return;
        }
        String problem = "";
        try {
            work.accept(
                    requests.stream().anyMatch(request -> request.data()[0] == Kind.FLUSH.ordinal())
                            ? Kind.FLUSH
                            : Kind.DRAIN);
        } catch (StoreException e) {
            throw e;
        } catch (AggkitException e) {
            problem = String.valueOf(e.getMessage());
        }
        byte[] reply = problem.getBytes(StandardCharsets.UTF_8);
        long[] numbers = requests.stream().mapToLong(BlockTable.Block::number).toArray();
        asked.database().transaction(open -> {
            answered.deleteAll(numbers);
            answered.insert(LongStream.of(numbers)
                    .mapToObj(number -> BlockTable.Block.of(number, reply))
                    .toList());
            asked.deleteAll(numbers);
            return true;
        });
    }
}
