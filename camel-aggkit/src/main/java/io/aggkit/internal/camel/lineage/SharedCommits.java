package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.LiveEngine;
import io.aggkit.internal.live.LiveEngine.Receipt;
import io.aggkit.internal.live.MessageTaker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.spi.UnitOfWork;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one split that have not waited for their commits. The split waits for them as it ends, which is before any
 * later step, caller or consumer can acknowledge its input. A row whose commit has failed is sent again.
 */
final class SharedCommits {
    private static final int MOST_ROWS = 10_000;

    private final Thread thread = Thread.currentThread();
    private final @Nullable UnitOfWork inputsWork;
    private final boolean inTransaction;
    private final Map<MessageTaker, Deque<Receipt>> waiting = new HashMap<>();
    private @Nullable Object lastBody;
    private @Nullable RuntimeException failure;
    private boolean closed;

    SharedCommits(Exchange input) {
        this.inputsWork = input.getUnitOfWork();
        this.inTransaction = input.isTransacted();
    }

    /** Not if the end of the row does something, such as storing its key in an idempotent repository. */
    @SuppressWarnings("ReferenceEquality")
    synchronized boolean isOpenTo(Exchange row) {
        UnitOfWork work = row.getUnitOfWork();
        boolean[] hasCompletions = {false};
        if (work != null && work != inputsWork) {
            // The one way to look at them.
            work.handoverSynchronization(row, completion -> {
                hasCompletions[0] = true;
                return false;
            });
        }
        return !closed
                && thread.equals(Thread.currentThread())
                && !hasCompletions[0]
                && row.isTransacted() == inTransaction;
    }

    /** Fails only if the store is still down, and then has not taken the message. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void add(MessageTaker engine, Body message) {
        Deque<Receipt> receipts = waiting.computeIfAbsent(engine, first -> new ArrayDeque<>());
        // A cursor may fill one object again and again, which could then not be sent again.
        Object body = message.body();
        closed |= body == lastBody && !(body instanceof String || body instanceof Number);
        lastBody = body;
        settle(receipts, closed || receipts.size() > MOST_ROWS);
        Receipt receipt;
        try {
            receipt = engine.add(message, receipts.peekLast());
        } catch (LiveEngine.EarlierRowLost e) {
            settle(receipts, true);
            receipt = engine.add(message);
        }
        receipts.add(receipt);
    }

    /** Lets a row that waits for its own commit come after those before it. */
    synchronized void settle(MessageTaker engine) {
        settle(waiting.getOrDefault(engine, new ArrayDeque<>()), true);
    }

    private void settle(Deque<Receipt> receipts, boolean all) {
        while (!receipts.isEmpty() && (all || receipts.getFirst().isDone())) {
            try {
                receipts.getFirst().await();
                receipts.removeFirst();
            } catch (RuntimeException e) {
                sendAgain(receipts, e);
            }
        }
    }

    /** A failed commit takes all later ones with it. */
    private void sendAgain(Deque<Receipt> receipts, RuntimeException cause) {
        if (!receipts.getFirst().canRepeat()) {
            receipts.removeFirst();
            failure = cause;
            return;
        }
        List<Receipt> repeated = new ArrayList<>();
        try {
            while (!receipts.isEmpty()) {
                repeated.add(receipts.getFirst().again(repeated.isEmpty() ? null : repeated.get(repeated.size() - 1)));
                receipts.removeFirst();
            }
            repeated.forEach(Receipt::await);
            repeated.clear();
        } finally {
            for (int place = repeated.size() - 1; place >= 0; place--) {
                receipts.addFirst(repeated.get(place));
            }
        }
    }

    synchronized void end(Exchange input) {
        closed = true;
        for (Deque<Receipt> receipts : waiting.values()) {
            try {
                settle(receipts, true);
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        if (failure != null && input.getException() == null) {
            input.setException(failure);
        }
    }
}
