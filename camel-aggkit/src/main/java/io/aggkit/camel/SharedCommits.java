package io.aggkit.camel;

import io.aggkit.live.LiveEngine.Receipt;
import java.util.HashSet;
import java.util.Set;
import org.apache.camel.Exchange;

/**
 * The commits that the rows of one split have not waited for. The split waits for them as it ends, which is before any
 * later step, caller or consumer can acknowledge its input.
 */
final class SharedCommits {
    private static final int MOST_RECEIPTS = 64;

    private final Thread thread = Thread.currentThread();
    private final Object split;
    private final Set<Receipt> receipts = new HashSet<>();
    private volatile boolean ended;

    SharedCommits(Object split) {
        this.split = split;
    }

    boolean isOpenToThisThread() {
        return !ended && thread.equals(Thread.currentThread());
    }

    /** @param last the split's last row waits, since a step that follows it inside the split may acknowledge */
    synchronized void add(Receipt receipt, boolean last) {
        receipts.add(receipt);
        if (last || receipts.size() > MOST_RECEIPTS) {
            awaitAll();
        }
    }

    /** Nested splits leave the waiting to the outermost. */
    synchronized void end(Object endingSplit, Exchange input) {
        if (!split.equals(endingSplit)) {
            return;
        }
        ended = true;
        try {
            awaitAll();
        } catch (RuntimeException e) {
            if (input.getException() == null) {
                input.setException(e);
            }
        }
    }

    /** A failed receipt stays, so that the input fails even if a row's error is handled. */
    private void awaitAll() {
        receipts.forEach(Receipt::await);
        receipts.clear();
    }
}
