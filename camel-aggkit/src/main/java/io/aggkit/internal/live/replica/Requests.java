package io.aggkit.internal.live.replica;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.store.BlockTable;
import io.aggkit.internal.store.StoredName;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Has whichever replica owns a name do something. A request is a block that stays until it has a reply, so it outlives an owner. */
final class Requests {
    private static final long NANOS_BETWEEN_LOOKS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int MOST_AT_ONCE = 1000;

    final BlockTable asked;
    private final BlockTable answered;

    Requests(StoredName name, BlockTable.Part part) {
        this.asked = name.journal().part(part);
        this.answered = name.journal().part(BlockTable.Part.REPLIES);
    }

    /** Gives the reply, or null once this process has to do it itself. */
    byte @Nullable [] ask(Consumer<Encoder> request, BooleanSupplier isOwner) {
        long number = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE - 1);
        Encoder out = new Encoder();
        request.accept(out);
        asked.insert(List.of(BlockTable.Block.of(number, out.toBytes())));
        while (true) {
            Optional<BlockTable.Block> reply = answered.read(number);
            if (reply.isPresent()) {
                answered.deleteAll(number);
                return reply.get().data();
            }
            if (Thread.currentThread().isInterrupted() || isOwner.getAsBoolean()) {
                asked.deleteAll(number);
                if (Thread.currentThread().isInterrupted()) {
                    throw new AggkitException("The wait for another replica was interrupted");
                }
                return null;
            }
            LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
        }
    }

    /**
     * Replies to all that have asked so far, and to equal requests once. If the store fails, they stay for the next owner.
     *
     * @param first comes after all of them were made, and before any reply
     */
    void answer(Runnable first, Function<Decoder, byte[]> work) {
        List<BlockTable.Block> requests = asked.read(0, Long.MAX_VALUE, MOST_AT_ONCE);
        if (requests.isEmpty()) {
            return;
        }
        first.run();
        Map<ByteBuffer, byte[]> byRequest = new HashMap<>();
        List<BlockTable.Block> replies = requests.stream()
                .map(request -> BlockTable.Block.of(
                        request.number(),
                        byRequest.computeIfAbsent(
                                ByteBuffer.wrap(request.data()), same -> work.apply(new Decoder(request.data())))))
                .toList();
        long[] numbers = requests.stream().mapToLong(BlockTable.Block::number).toArray();
        asked.database().transaction(open -> {
            answered.deleteAll(numbers);
            answered.insert(replies);
            asked.deleteAll(numbers);
            return true;
        });
    }
}
