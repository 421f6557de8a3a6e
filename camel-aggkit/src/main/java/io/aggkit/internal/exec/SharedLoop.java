package io.aggkit.internal.exec;

import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Numbered tasks that a caller and some helpers take in order. The caller works too, so it never waits for a busy pool. */
final class SharedLoop {
    private final int tasks;
    private final AtomicInteger next = new AtomicInteger();
    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final Semaphore done = new Semaphore(0);

    /** Null at the end, since a helper that never came may still wait in the pool. */
    private volatile @Nullable IntConsumer task;

    private volatile int firstFailed = Integer.MAX_VALUE;
    private @Nullable Throwable fault;

    SharedLoop(int tasks, IntConsumer task) {
        this.tasks = tasks;
        this.task = task;
    }

    void run(Executor executor, int helpers) {
        for (int helper = 0; helper < helpers; helper++) {
            executor.execute(this::help);
        }
        SharedTime.run(this::work);
        done.acquireUninterruptibly(tasks);
        task = null;
        if (fault instanceof Error error) {
            throw error;
        }
        if (fault != null) {
            throw (RuntimeException) fault;
        }
    }

    private void help() {
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(loader);
        try {
            work();
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
    }

    private void work() {
        for (int number = next.getAndIncrement(); number < tasks; number = next.getAndIncrement()) {
            try {
                if (number < firstFailed) {
                    Objects.requireNonNull(task).accept(number);
                }
            } catch (RuntimeException | Error e) {
                fail(number, e);
            } finally {
                done.release();
            }
        }
    }

    private synchronized void fail(int number, Throwable cause) {
        if (number < firstFailed) {
            firstFailed = number;
            fault = cause;
        }
    }
}
