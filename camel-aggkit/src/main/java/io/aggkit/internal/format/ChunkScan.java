package io.aggkit.internal.format;

import io.aggkit.internal.column.Batch;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.exec.WorkerTasks;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.plan.WorkAhead;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.OpeningRows;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Parses and prepares chunks on several threads, and hands them on in order.
 * A chunk is parsed as if a record began at its start; if the chunk before it turns out to
 * end inside a record, the two are joined and parsed again.
 */
public final class ChunkScan implements Scan {
    private static final int FEWEST_RANGES = 4;

    private final InputStream in;
    private final long rowsOfOpening;
    private final Chunks chunks;
    private final ChunkParser parser;
    private final Plan plan;
    private final WorkAhead ahead;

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

    private record Work(Chunk chunk, ChunkParser.Parsed parsed, InputBatch ahead) {}

    private record Job(Supplier<Chunk> chunk, FutureTask<Work> task) {}

    /** @param file the same text, if its threads can read it by themselves */
    public ChunkScan(
            InputStream in,
            @Nullable FileText file,
            ChunkParser parser,
            WorkAhead ahead,
            Parallelism parallelism,
            long rowsBefore,
            long linesBefore) {
        this.in = in;
        this.plan = ahead.plan();
        this.chunks = file != null && file.end() - file.offset() > (long) FEWEST_RANGES * parallelism.chunkBytes()
                ? new FileChunks(file, parallelism.chunkBytes(), maxRecordSize(plan))
                : new Chunker(in, parallelism.chunkBytes(), maxRecordSize(plan));
        this.parser = parser;
        this.ahead = ahead;
        this.rowsOfOpening = rowsBefore + OpeningRows.ROWS;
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
        return job == null ? null : handOn(helpers.await(job.task));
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
        Chunk joined = begun.chunk.join(begun.start, chunkAfter(begun, job));
        return handOn(work(joined));
    }

    private static Chunk chunkAfter(Unfinished begun, Job job) {
        try {
            return job.chunk.get();
        } catch (BadLine e) {
            throw e.after(Chunk.lineAt(begun.chunk.bytes(), begun.chunk.length())
                    - Chunk.lineAt(begun.chunk.bytes(), begun.start));
        }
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
        return handOn(new Work(rest, parsed, new InputBatch(parsed.batch(), null)));
    }

    private InputBatch handOn(Work work) {
        Chunk chunk = work.chunk;
        ChunkParser.Parsed parsed = work.parsed;
        if (rows >= rowsOfOpening && parsed.unfinished() == null) {
            parsed.batch().findings().recycler = () -> chunks.recycle(chunk);
        }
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
        try {
            while (jobs.size() < window && unreadable == null && (jobs.size() < 2 || !chunks.areLarge())) {
                Supplier<Chunk> chunk = chunks.next();
                if (chunk == null) {
                    return;
                }
                jobs.add(new Job(chunk, helpers.submit(() -> work(chunk.get()), !chunks.hasEnded())));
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
        InputBatch worked = parsed.batch().findings().unreadable.isEmpty()
                ? ahead.apply(parsed.batch())
                : new InputBatch(parsed.batch(), null);
        Conventions conventions = parsed.batch().conventions();
        if (worked.prepared() == null && conventions.opening().isReady()) {
            for (int slot : numericSlots) {
                String name = plan.projection().inputs().get(slot) instanceof Input.Field field ? field.name() : "";
                parsed.batch().column(slot).readNumbers(conventions.of(name));
            }
        }
        return new Work(chunk, parsed, worked);
    }

    @Override
    public void close() {
        helpers.dismiss();
        jobs.clear();
        Utf8.close(in);
    }
}
