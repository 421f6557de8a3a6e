package io.aggkit.runner;

import io.aggkit.internal.format.FollowedFile;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.AtomicLong;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.apache.commons.io.input.ProxyInputStream;
import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.spi.SystemStream;
import org.jspecify.annotations.Nullable;

/** A bar on standard error for how much of the input is read. It shows only on a terminal, and after a second. */
final class Progress implements AutoCloseable {
    static final long UNKNOWN_SIZE = -1;

    private static final int QUIET_MILLIS = 1000;
    private static final int STEP_MILLIS = 200;

    private final Timer timer = new Timer("aggkit-progress", true);
    private final AtomicLong bytesRead = new AtomicLong();
    private @Nullable ProgressBar bar;
    private boolean printing;
    private boolean closed;

    /** @param size that of all inputs together */
    void start(long size) {
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        step(size);
                    }
                },
                QUIET_MILLIS,
                STEP_MILLIS);
    }

    InputStream follow(InputStream input) {
        return new ProxyInputStream(input) {
            @Override
            protected void afterRead(int count) {
                bytesRead.addAndGet(Math.max(0, count));
            }
        };
    }

    InputStream follow(Path file) throws IOException {
        return Files.isRegularFile(file)
                ? new FollowedFile(FileChannel.open(file), bytesRead::addAndGet)
                : follow(new FileInputStream(file.toFile()));
    }

    /** The result is printed while the input is still read, so the bar goes if they share the terminal. */
    synchronized void makeWayForOutput() {
        printing = true;
        if (bar != null && isTerminal(SystemStream.Output)) {
            close();
        }
    }

    private synchronized void step(long size) {
        if (closed) {
            return;
        }
        if (bar == null) {
            if (!isTerminal(SystemStream.Error) || (printing && isTerminal(SystemStream.Output))) {
                close();
                return;
            }
            bar = new ProgressBarBuilder()
                    .setTaskName("Reading")
                    .setInitialMax(size)
                    .setUnit(" MB", 1 << 20)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(STEP_MILLIS)
                    .setConsumer(new ConsoleProgressBarConsumer(System.err))
                    .hideEta()
                    .continuousUpdate()
                    .clearDisplayOnFinish()
                    .build();
        }
        bar.stepTo(bytesRead.get());
    }

    private static boolean isTerminal(SystemStream stream) {
        return new ExecTerminalProvider().isSystemStream(stream);
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }
}
