package io.aggkit.internal.exec;

import io.aggkit.AggkitException;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Has other threads work ahead of one caller. The caller works too, so it never waits for a busy pool. */
public final class WorkerTasks {
    private static final int TASKS_AHEAD_PER_THREAD = 4;
    private static final int MOST_TASKS_AHEAD = 48;

    private final Parallelism parallelism;
    private final Queue<Runnable> unclaimed = new ConcurrentLinkedQueue<>();
    private final Semaphore idle;

    public WorkerTasks(Parallelism parallelism) {
        this.parallelism = parallelism;
        this.idle = new Semaphore(parallelism.threads() - 1);
    }

    /** How many tasks it takes to keep all threads busy. */
    public int window() {
        return parallelism.threads() == 1
                ? 1
                : Math.min(MOST_TASKS_AHEAD, parallelism.threads() * TASKS_AHEAD_PER_THREAD);
    }

    /** @param worthAThread false to leave a last or only task to whoever is working already */
    public <T extends @Nullable Object> FutureTask<T> submit(Callable<T> work, boolean worthAThread) {
        FutureTask<T> task = new FutureTask<>(work);
        unclaimed.add(task);
        if (worthAThread && idle.tryAcquire()) {
            parallelism.executor().execute(this::help);
        }
        return task;
    }

    private void help() {
        try {
            for (Runnable task = unclaimed.poll(); task != null; task = unclaimed.poll()) {
                task.run();
            }
        } finally {
            idle.release();
        }
    }

    public <T extends @Nullable Object> T await(FutureTask<T> task) {
        while (!task.isDone()) {
            Runnable other = unclaimed.poll();
            if (other == null) {
                break;
            }
            SharedTime.run(other);
        }
        try {
            return task.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AggkitException("Reading was interrupted", e);
        }
    }

    public void dismiss() {
        unclaimed.clear();
    }
}
