package io.aggkit.internal.camel.live;

import io.aggkit.internal.exec.Daemons;
import io.aggkit.internal.live.LiveStatus;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks an engine for its status on another thread, since an engine may be waiting for its store. */
public final class StatusProbe {
    private final Supplier<LiveStatus> engine;
    private final Duration patience;
    private volatile LiveStatus last = LiveStatus.NONE;
    private @Nullable CompletableFuture<LiveStatus> question;
    private @Nullable CompletableFuture<LiveStatus> answer;

    public StatusProbe(Supplier<LiveStatus> engine, Duration patience) {
        this.engine = engine;
        this.patience = patience;
    }

    /** Without an answer in time, it gives the last figures with a fault. */
    public LiveStatus read() {
        return ask().join();
    }

    /** Readers share a question that is still open, so an engine that hangs holds one thread and one wait. */
    private synchronized CompletableFuture<LiveStatus> ask() {
        if (question == null || answer == null || question.isDone()) {
            question = CompletableFuture.supplyAsync(
                    this::fetch,
                    task -> Daemons.named("aggkit-status").newThread(task).start());
            answer = question.copy()
                    .completeOnTimeout(
                            last.withFault("No status within " + patience.toMillis() + " ms: the store does not answer,"
                                    + " or one message takes long"),
                            patience.toMillis(),
                            TimeUnit.MILLISECONDS);
        }
        return answer;
    }

    private LiveStatus fetch() {
        try {
            LiveStatus status = engine.get();
            last = status;
            return status;
        } catch (RuntimeException e) {
            return last.withFault(String.valueOf(e.getMessage()));
        }
    }
}
