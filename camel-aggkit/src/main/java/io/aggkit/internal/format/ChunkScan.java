package io.aggkit.internal.format;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.exec.WorkerTasks;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.value.Conventions;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Parses and prepares chunks on several threads, and hands them on in order.
 * A chunk is parsed as if a record began at its start; if the chunk before it turns out to
 * end inside a record, the two are joined and parsed again.
 */
public final class ChunkScan implements Scan {
    private final InputStream in;
    private final Chunker chunker;
    private final ChunkParser parser;
    private final Plan plan;
    private final Parallelism parallelism;
    private final Deque<Job> jobs = new ArrayDeque<>();
    private final WorkerTasks helpers;
    private @Nullable RuntimeException unreadable;
    private @Nullable Batch previous;
    /** The slots that the operation read as numbers, which helpers then do for it. */
    private volatile int[] numericSlots = {};

    private @Nullable Piece latest;
    private long rows;
    private long lines;
    private long bytes;
    private @Nullable Unfinished unfinished;

    /** A batch, and the text that it was made of. */
    public record Piece(Chunk chunk, LineOrigin origin, InputBatch ahead) {}

    private record Unfinished(Chunk chunk, int start, String problem) {}

    private record Work(ChunkParser.Parsed parsed, InputBatch ahead) {}

    private record Job(Chunk chunk, FutureTask<Work> task) {}

    public ChunkScan(
            InputStream in, ChunkParser parser, Plan plan, Parallelism parallelism, long rowsBefore, long linesBefore) {
        this.in = in;
        this.chunker = new Chunker(in, parallelism.chunkBytes(), maxRecordSize(plan));
        this.parser = parser;
        this.plan = plan;
        this.parallelism = parallelism;
        this.helpers = new WorkerTasks(parallelism);
        this.rows = rowsBefore;
        this.lines = linesBefore;
    }

    private static int maxRecordSize(Plan plan) {
        return plan.projection().conventions().limits().maxRecordSize();
    }

    @Override
    public @Nullable InputBatch next() {
        try {
            learnNumericSlots();
            readAhead();
            return unfinished == null ? nextWhole() : nextJoined(unfinished);
        } catch (BadLine e) {
            throw e.after(lines);
        }
    }

    /** The next batch that has rows, or a repeated header. */
    public @Nullable Piece nextPiece() {
        InputBatch batch = next();
        while (batch != null
                && batch.input().size() == 0
                && Objects.requireNonNull(latest).origin.headers.isEmpty()) {
            batch = next();
        }
        return batch == null ? null : latest;
    }

    @Override
    public long bytesRead() {
        return bytes;
    }

    private @Nullable InputBatch nextWhole() {
        Job job = jobs.poll();
        if (job == null && unreadable != null) {
            throw unreadable;
        }
        return job == null ? null : handOn(job.chunk, helpers.await(job.task));
    }

    private InputBatch nextJoined(Unfinished begun) {
        Job job = jobs.poll();
        if (job == null) {
            return last(begun);
        }
        if (begun.chunk.length() - begun.start > maxRecordSize(plan)) {
            throw BadLine.overLimit(
                    1, begun.problem.replaceFirst("\\. .*", "") + " within", "maxRecordSize", maxRecordSize(plan));
        }
        job.task.cancel(false);
        Chunk joined = begun.chunk.join(begun.start, job.chunk);
        return handOn(joined, work(joined));
    }

    private InputBatch last(Unfinished begun) {
        if (unreadable != null) {
            throw unreadable;
        }
        Chunk rest = begun.chunk.join(begun.start, new Chunk(new byte[0], 0));
        ChunkParser.Parsed parsed = parser.parseLast(rest);
        if (parsed == null) {
            throw new BadLine(1, begun.problem);
        }
        return handOn(rest, new Work(parsed, new InputBatch(parsed.batch(), null)));
    }

    private InputBatch handOn(Chunk chunk, Work work) {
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
        bytes += chunk.length();
        latest = new Piece(chunk, parsed.origin(), work.ahead);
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
        int window = helpers.window();
        long bytesAhead = jobs.stream().mapToLong(job -> job.chunk.length()).sum();
        try {
            while (jobs.size() < window
                    && bytesAhead < (long) window * parallelism.chunkBytes()
                    && unreadable == null) {
                Chunk chunk = chunker.next();
                if (chunk == null) {
                    return;
                }
                jobs.add(new Job(chunk, helpers.submit(() -> work(chunk), !chunker.hasEnded())));
                bytesAhead += chunk.length();
            }
        } catch (IOException e) {
            unreadable = Utf8.unreadable(e);
        } catch (BadLine e) {
            // It is reported after the chunks before it, when its line is known.
            unreadable = e;
        }
    }

    private Work work(Chunk chunk) {
        Utf8.validate(chunk.bytes(), chunk.length());
        ChunkParser.Parsed parsed = parser.parse(chunk);
        InputBatch ahead = parsed.batch().findings().unreadable.isEmpty()
                ? plan.workAhead(parsed.batch())
                : new InputBatch(parsed.batch(), null);
        Conventions conventions = parsed.batch().conventions();
        if (ahead.prepared() == null && conventions.opening().isReady()) {
            for (int slot : numericSlots) {
                String name = plan.projection().inputs().get(slot) instanceof Input.Field field ? field.name() : "";
                parsed.batch().column(slot).readNumbers(conventions.of(name));
            }
        }
        return new Work(parsed, ahead);
    }

    @Override
    public void close() {
        helpers.dismiss();
        jobs.clear();
        Utf8.close(in);
    }
}
