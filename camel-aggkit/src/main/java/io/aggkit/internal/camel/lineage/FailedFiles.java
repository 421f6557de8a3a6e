package io.aggkit.internal.camel.lineage;

import io.aggkit.internal.exec.Daemons;
import io.aggkit.internal.identity.FileReceiver;
import io.aggkit.internal.identity.FileVersion;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches the local files that have failed, since one that is taken away is not mended: the next at its path is new. */
public final class FailedFiles {
    private static final Logger LOG = LoggerFactory.getLogger(FailedFiles.class);
    private static final long NANOS_BETWEEN_LOOKS = TimeUnit.MILLISECONDS.toNanos(50);
    /** An editor may take a file away for a moment as it saves it. */
    private static final int LOOKS_UNTIL_GONE = 3;

    private final Map<Watched, Integer> missedLooks = new HashMap<>();
    private final Map<String, FileAttempt.Series> series = new HashMap<>();
    private boolean watching;

    private record Watched(FileVersion file, FileReceiver receiver) {}

    /** Watches the files that were open when the receiver last stopped. */
    public void resume(FileReceiver receiver) {
        for (FileVersion file : receiver.openFiles()) {
            if (isMissing(file)) {
                receiver.endFile(file, false);
            } else {
                watch(file, receiver);
            }
        }
    }

    synchronized void watch(FileVersion file, FileReceiver receiver) {
        missedLooks.put(new Watched(file, receiver), 0);
        if (!watching) {
            watching = true;
            Daemons.named("aggkit-failed-files").newThread(this::run).start();
        }
    }

    /** What a pass that begins now shares with the failed ones before it. */
    synchronized FileAttempt.Series seriesOf(String path, long reader) {
        FileAttempt.Series failed = series.remove(reader + ":" + path);
        return failed != null ? failed : new FileAttempt.Series();
    }

    synchronized void keep(FileVersion file, FileAttempt.Series passes) {
        series.put(file.reader() + ":" + file.path(), passes);
    }

    /** A new pass has begun, and will tell how it ends. */
    synchronized void forget(String path, long reader) {
        missedLooks
                .keySet()
                .removeIf(watched ->
                        watched.file.reader() == reader && watched.file.path().equals(path));
    }

    public synchronized void forgetAll() {
        missedLooks.clear();
        series.clear();
    }

    private void run() {
        while (look()) {
            LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
        }
    }

    private synchronized boolean look() {
        missedLooks.replaceAll((watched, missed) -> isMissing(watched.file) ? missed + 1 : 0);
        missedLooks.entrySet().removeIf(entry -> entry.getValue() >= LOOKS_UNTIL_GONE && end(entry.getKey()));
        watching = !missedLooks.isEmpty();
        return watching;
    }

    /** Where its folder cannot be seen, as on another host or a lost mount, nothing shows that it is gone. */
    private static boolean isMissing(FileVersion file) {
        File local = new File(file.path());
        return !file.path().startsWith("//")
                && !local.exists()
                && !new File(file.movedTo()).isFile()
                && local.getAbsoluteFile().getParentFile().isDirectory();
    }

    private boolean end(Watched watched) {
        series.remove(watched.file.reader() + ":" + watched.file.path());
        try {
            watched.receiver.endFile(watched.file, false);
            return true;
        } catch (RuntimeException e) {
            LOG.debug("The end of {} is noted later", watched.file.path(), e);
            return false;
        }
    }
}
