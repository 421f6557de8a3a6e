package io.aggkit.rows;

import io.aggkit.operator.Plan;
import io.aggkit.value.AggkitException;
import io.aggkit.value.Batch;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Parses and prepares chunks on several threads, and hands them on in order. The caller works too, so a scan never
 * waits for a busy pool. A chunk is parsed as if a record began at its start; if the chunk before it turns out to
 * end inside a record, the two are joined and parsed again.
 */
final class ChunkScan implements Scan {
    private static final int CHUNKS_AHEAD_PER_THREAD = 4;
    private static final int MOST_CHUNKS_AHEAD = 48;

    private final InputStream in;
    private final Chunker chunker;
    private final ChunkParser parser;
    private final Plan plan;
    private final Parallelism parallelism;
    private final Deque<Job> jobs = new ArrayDeque<>();
    private final Queue<Job> unclaimed = new java.util.concurrent.ConcurrentLinkedQueue<>();
    private final java.util.concurrent.Semaphore idleHelpers;
    private @Nullable RuntimeException unreadable;
    private @Nullable Batch previous;
    /** The slots that the operation read as numbers, which helpers then do for it. */
    private volatile int[] numericSlots = {};

    private long rows;
    private long lines;
    private @Nullable Unfinished unfinished;

    private record Unfinished(Chunk chunk, int start, String problem) {}

    private record Work(ChunkParser.Parsed parsed, Plan.Ahead ahead) {}

    private record Job(Chunk chunk, FutureTask<Work> task) {}

    ChunkScan(
            InputStream in, ChunkParser parser, Plan plan, Parallelism parallelism, long rowsBefore, long linesBefore) {
        this.in = in;
        this.chunker = new Chunker(in, parallelism.chunkBytes(), maxRecordSize(plan));
        this.parser = parser;
        this.plan = plan;
        this.parallelism = parallelism;
        this.idleHelpers = new java.util.concurrent.Semaphore(parallelism.threads() - 1);
        this.rows = rowsBefore;
        this.lines = linesBefore;
    }

    private static int maxRecordSize(Plan plan) {
        return plan.projection().conventions().limits().maxRecordSize();
    }

    @Override
    public Plan.@Nullable Ahead next() {
        try {
            learnNumericSlots();
            readAhead();
            return unfinished == null ? nextWhole() : nextJoined(unfinished);
        } catch (BadLine e) {
            throw e.after(lines);
        }
    }

    private Plan.@Nullable Ahead nextWhole() {
        Job job = jobs.poll();
        if (job == null && unreadable != null) {
            throw unreadable;
        }
        return job == null ? null : handOn(job.chunk, await(job.task));
    }

    private Plan.Ahead nextJoined(Unfinished begun) {
        Job job = jobs.poll();
        if (job == null) {
            throw unreadable != null ? unreadable : new BadLine(1, begun.problem);
        }
        if (begun.chunk.length() - begun.start > maxRecordSize(plan)) {
            throw BadLine.overLimit(1, begun.problem + " within", "maxRecordSize", maxRecordSize(plan));
        }
        job.task.cancel(false);
        Chunk joined = begun.chunk.join(begun.start, job.chunk);
        return handOn(joined, work(joined));
    }

    private Plan.Ahead handOn(Chunk chunk, Work work) {
        ChunkParser.Parsed parsed = work.parsed;
        parsed.origin().follow(rows, lines);
        rows += parsed.batch().size();
        lines += parsed.lines();
        unfinished = parsed.unfinished() == null
                ? null
                : new Unfinished(
                        chunk,
                        Chunk.startOfLine(chunk.bytes(), chunk.length(), parsed.lines() + 1),
                        parsed.unfinished());
        previous = parsed.batch();
        return work.ahead;
    }

    private void learnNumericSlots() {
        Batch batch = previous;
        if (batch != null && !jobs.isEmpty()) {
            numericSlots = IntStream.range(0, batch.width())
                    .filter(batch::wasReadAsNumbers)
                    .toArray();
        }
    }

    private void readAhead() {
        int window = parallelism.threads() == 1
                ? 1
                : Math.min(MOST_CHUNKS_AHEAD, parallelism.threads() * CHUNKS_AHEAD_PER_THREAD);
        long bytesAhead = jobs.stream().mapToLong(job -> job.chunk.length()).sum();
        try {
            while (jobs.size() < window && bytesAhead < 2L * window * parallelism.chunkBytes() && unreadable == null) {
                Chunk chunk = chunker.next();
                if (chunk == null) {
                    return;
                }
                Job job = new Job(chunk, new FutureTask<>(() -> work(chunk)));
                jobs.add(job);
                unclaimed.add(job);
                bytesAhead += chunk.length();
                if (!chunker.hasEnded() && idleHelpers.tryAcquire()) {
                    parallelism.executor().execute(this::help);
                }
            }
        } catch (IOException e) {
            unreadable = Utf8.unreadable(e);
        } catch (BadLine e) {
            // It is reported after the chunks before it, when its line is known.
            unreadable = e;
        }
    }

    private void help() {
        try {
            for (Job job = unclaimed.poll(); job != null; job = unclaimed.poll()) {
                job.task.run();
            }
        } finally {
            idleHelpers.release();
        }
    }

    private Work work(Chunk chunk) {
        Utf8.validate(chunk.bytes(), chunk.length());
        ChunkParser.Parsed parsed = parser.parse(chunk);
        Plan.Ahead ahead = plan.workAhead(parsed.batch());
        if (ahead.prepared() == null) {
            for (int slot : numericSlots) {
                parsed.batch().column(slot).readNumbers(parsed.batch().conventions());
            }
        }
        return new Work(parsed, ahead);
    }

    private Work await(FutureTask<Work> task) {
        while (!task.isDone()) {
            Job other = unclaimed.poll();
            if (other == null) {
                break;
            }
            other.task.run();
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

    @Override
    public void close() {
        unclaimed.clear();
        jobs.clear();
        Utf8.close(in);
    }
}
