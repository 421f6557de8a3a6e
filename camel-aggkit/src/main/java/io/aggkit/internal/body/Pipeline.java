package io.aggkit.internal.body;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.ColumnList;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.input.BadRow;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.input.Snapshots;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.plan.RejectingRuns;
import io.aggkit.internal.plan.WorkAhead;
import io.aggkit.internal.result.ResultRows;
import io.aggkit.internal.result.ResultWriter;
import io.aggkit.internal.spill.Workers;
import io.aggkit.internal.spill.Workspace;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.stage.Run;
import io.aggkit.internal.stage.SiftingState;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.OpeningRows;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A plan between the reading of bodies and the form of its result. Any number of threads can use one. */
public final class Pipeline {
    private static final int MOST_VARIANTS = 32;

    private final Plan plan;
    private final Parallelism parallelism;
    private final BodyReader bodies;
    private final ResultWriter results;
    private final boolean messagesAreBatches;
    private final Surroundings surroundings;
    private final Function<Plan, Pipeline> variant;

    /** The same step, for the results of steps that have set what it leaves open. */
    private final Map<Conventions, Pipeline> variants = new ConcurrentHashMap<>();

    public Pipeline(Plan plan, @Nullable Class<?> outputClass, Parallelism parallelism) {
        this(plan, outputClass, parallelism, Surroundings.PLAIN);
    }

    /** @throws AggkitException if a reading or output option is wrong */
    public Pipeline(Plan plan, @Nullable Class<?> outputClass, Parallelism parallelism, Surroundings surroundings) {
        this.surroundings = surroundings;
        this.plan = plan;
        this.parallelism = parallelism;
        this.variant = other -> new Pipeline(other, outputClass, parallelism, surroundings);
        this.bodies = new BodyReader(plan, parallelism);
        this.results = new ResultWriter(plan, outputClass);
        this.messagesAreBatches = plan.definition().flag(Option.BATCH);
    }

    public Plan plan() {
        return plan;
    }

    /** Whether a message is read as a whole body is. */
    public boolean takesBatches() {
        return messagesAreBatches;
    }

    /** Whether a result reads its body as it is asked for rows. */
    public boolean isLazy() {
        return results.isLazy();
    }

    /**
     * The result for a body that holds all rows: a {@code List} or, with {@code outputFormat}, a {@code String}. With
     * {@code outputType=StreamList} it is an {@code Iterator} or an {@code InputStream}, which the caller closes.
     */
    public Object process(Body body) {
        return resultOf(body).body();
    }

    /** See {@link #process}. */
    public ResultWriter.Result resultOf(Body body) {
        Conventions own = plan.projection().conventions();
        Conventions inherited =
                body.reading() == null ? own : own.after(body.reading().conventions());
        if (!inherited.equals(own)) {
            // A toD may make ever new ones.
            if (variants.size() > MOST_VARIANTS) {
                variants.clear();
            }
            return variants.computeIfAbsent(inherited, earlier -> variant.apply(plan.after(earlier)))
                    .resultOf(body);
        }
        Operation operation = plan.definition().operation();
        if ((operation == Operation.MAP || operation == Operation.LOOKUP)
                && !(body.body() instanceof FileList)
                && body.isOneRow()) {
            ResultWriter.Result result = resultOf(body.holding(Collections.singletonList(body.body())));
            return plan.givesRowForRow() && result.body() instanceof List<?> rows
                    ? new ResultWriter.Result(Objects.requireNonNull(rows.get(0)), result.reading())
                    : result;
        }
        return resultOfRows(surroundings.complete(body, plan));
    }

    private ResultWriter.Result resultOfRows(Body body) {
        try {
            Conventions conventions = bodies.conventionsOf(body);
            WorkAhead ahead = new WorkAhead(plan);
            Scan scan = bodies.open(body, conventions, 0, ahead);
            Workspace space = workspaceFor(body);
            Run run = body.rejects() == null
                    ? plan.start(conventions.opening(), space)
                    : RejectingRuns.start(
                            plan, conventions.opening(), space, OpeningScan.mayWait(scan), body.rejects());
            ahead.feed(run.on(body.occasion()));
            return results.of(run, scan, body, conventions);
        } catch (AggkitException e) {
            throw e.inFile(body.name());
        }
    }

    /** Users' objects may belong to the caller's thread, and their code does. */
    private Workspace workspaceFor(Body body) {
        Object rows = body.body();
        boolean isOnDisk = rows instanceof ColumnList list && list.isOnDisk();
        boolean isInHeap = !isOnDisk && (rows instanceof Collection || rows instanceof Object[]);
        boolean isPlain = isInHeap
                ? ListScan.suits(Objects.requireNonNull(rows), plan.projection())
                : isOnDisk || rows instanceof FileList || body.isText();
        return new Workspace(
                parallelism.memory(), isPlain && !plan.runsUsersCode() ? parallelism : Workers.ONE, isInHeap);
    }

    /** A run over messages. With {@code rejects}, each of them has to have that too. */
    public MessageRun start(@Nullable Consumer<BadRow> rejects) {
        Workspace space = new Workspace(parallelism.memory(), Workers.ONE, false);
        // A lambda has to see its row before the route goes on to the next.
        Run run = rejects == null
                ? plan.start(OpeningRows.NONE, space)
                : RejectingRuns.start(
                        plan,
                        OpeningRows.NONE,
                        space,
                        plan.definition().functions().isEmpty(),
                        rejects);
        return new MessageRun(this, bodies, run.on(surroundings.now(plan)), results.newRows(space));
    }

    /** Whether all that it needs of a message that is one object is some of its values and headers. */
    boolean readsOnlyValues() {
        return !messagesAreBatches
                && !plan.definition().has(Option.REJECTS_TO)
                && plan.lookup() == null
                && plan.unnested().isEmpty()
                && plan.projection().inputs().stream()
                        .allMatch(input -> input instanceof Input.Field
                                || input instanceof Input.Header
                                || input instanceof Input.Computed);
    }

    void add(Body given, Run run) {
        Body message = surroundings.complete(given, plan);
        if (messagesAreBatches) {
            readBatch(message, run.rows(), scan -> drain(scan, copying(message, run::add)));
        } else {
            bodies.readOne(message, run.rows(), copying(message, run::add));
        }
    }

    /**
     * Reads a message as one row or, with {@code batch=true}, as a whole body. Only a batch may have
     * {@link Body#rejects}; the sink then gets its good rows.
     */
    public void read(Body given, long rowsBefore, Consumer<InputBatch> taker) {
        Body message = surroundings.complete(given, plan);
        Consumer<InputBatch> sink = copying(message, taker);
        Consumer<BadRow> rejects = message.rejects();
        if (!messagesAreBatches) {
            bodies.readOne(message, rowsBefore, sink);
        } else if (rejects == null) {
            readBatch(message, rowsBefore, scan -> drain(scan, sink));
        } else {
            readBatch(message, rowsBefore, scan -> {
                SiftingState sieve = RejectingRuns.ofMessage(plan, OpeningScan.mayWait(scan), rejects, sink);
                drain(scan, sieve::add);
                sieve.end();
            });
        }
    }

    /** Rows outlive their message, whose sender may fill the same objects again. */
    @SuppressWarnings("ReferenceEquality")
    private static Consumer<InputBatch> copying(Body message, Consumer<InputBatch> sink) {
        return message.isText()
                ? sink
                : batch -> {
                    Batch copy = Snapshots.of(batch.input());
                    sink.accept(copy == batch.input() ? batch : new InputBatch(copy, null));
                };
    }

    private void readBatch(Body message, long rowsBefore, Consumer<Scan> reader) {
        try (Scan scan = bodies.open(message, bodies.conventionsOf(message), rowsBefore, new WorkAhead(plan))) {
            reader.accept(scan);
        } catch (AggkitException e) {
            throw e.inFile(message.name());
        }
    }

    private static void drain(Scan scan, Consumer<InputBatch> sink) {
        for (InputBatch batch = scan.next(); batch != null; batch = scan.next()) {
            sink.accept(batch);
        }
    }

    /** Ends a run, and gives its result as {@link #process} does. */
    public Object result(Run run) {
        return result(run, results.newRows(run.space()));
    }

    Object result(Run run, ResultRows early) {
        return results.of(run.on(surroundings.now(plan)), early).body();
    }

    /** One result row as a body, by {@code outputClass} and {@code outputFormat}. */
    public @Nullable Object bodyOf(@Nullable Object row) {
        return results.one(row);
    }
}
