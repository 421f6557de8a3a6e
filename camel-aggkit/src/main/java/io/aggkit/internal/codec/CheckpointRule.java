package io.aggkit.internal.codec;

/**
 * When a state that is kept as a checkpoint and a log of changes gets a new checkpoint. The log may grow with the
 * checkpoint, so the cost of a change stays flat however large the state is.
 *
 * @param shortestLog the length of log that is always allowed
 * @param bytesPerUnit how many bytes of the checkpoint allow one more unit of log
 */
public record CheckpointRule(long shortestLog, long bytesPerUnit) {
    public boolean isDue(long checkpointBytes, long log) {
        return log >= Math.max(shortestLog, checkpointBytes / bytesPerUnit);
    }
}
