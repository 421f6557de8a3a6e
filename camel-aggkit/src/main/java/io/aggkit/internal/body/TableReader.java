package io.aggkit.internal.body;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.ColumnList;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.plan.LookupPlanner;
import io.aggkit.internal.spill.MemoryBudget;
import io.aggkit.internal.stage.LookupTable;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.ResultHints;
import io.aggkit.internal.value.Values;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the other table of a look-up, and keeps it for as long as it is sure to be the same. Any thread may use it. */
public final class TableReader {
    private static final Pattern READS_TWO_WAYS =
            Pattern.compile("\\D{0,4}[1-9]\\d{0,2}[.,]\\d{3}\\D{0,4}|\\d\\d?[./-]\\d\\d?[./-]\\d{2,4}\\b.*");
    private static final int MOST_TRIES = 3;

    private final LookupPlanner lookup;
    private final Pipeline pipeline;
    private volatile @Nullable Kept kept;

    private record Kept(Object version, LookupTable table) {}

    private record FileVersion(
            Path path,
            FileTime modified,
            long size,
            @Nullable Object key) {
        static FileVersion of(Path path) {
            try {
                BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
                return new FileVersion(path, file.lastModifiedTime(), file.size(), file.fileKey());
            } catch (IOException e) {
                throw Utf8.unreadable(e);
            }
        }

        /** A change within the same tick of the file system's clock would not show. */
        boolean isSettled() {
            long tickMillis = modified.to(TimeUnit.MICROSECONDS) % 1_000_000 == 0 ? 2000 : 20;
            return Math.abs(System.currentTimeMillis() - modified.toMillis()) > tickMillis;
        }
    }

    public TableReader(LookupPlanner lookup, Parallelism parallelism) {
        this.lookup = lookup;
        this.pipeline = new Pipeline(lookup.tablePlan(), null, parallelism.with(MemoryBudget.UNLIMITED));
    }

    /** @param name says in messages which table it is */
    public LookupTable read(String name, Body source) {
        try {
            Path file =
                    source.body() instanceof File own ? own.toPath() : source.body() instanceof Path own ? own : null;
            if (file != null && Folders.isEmptyFile(file)) {
                throw new AggkitException("The file is empty, as one is that is still being written");
            }
            if (file != null && !Files.isDirectory(file)) {
                return readFile(file, source);
            }
            // Other bodies can change without a sign.
            return source.body() instanceof String text ? known(text, source, true) : index(source);
        } catch (AggkitException e) {
            throw new AggkitException(
                    "In the table " + name + ": " + e.getMessage()
                            + (String.valueOf(e.getMessage())
                                            .matches("(?s).*\\b[sS]et (?!decimalMark|dateFormat)\\w+.*")
                                    ? ". Options for this table go in withOptions"
                                    : ""),
                    e);
        }
    }

    /** For one that never changes. */
    public LookupTable readOnce(String name, Supplier<Body> source) {
        Kept known = kept;
        if (known == null) {
            known = new Kept(name, read(name, source.get()));
            kept = known;
        }
        return known.table;
    }

    private LookupTable readFile(Path file, Body source) {
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            FileVersion version = FileVersion.of(file);
            Kept known = kept;
            if (known != null && known.version.equals(version)) {
                return known.table;
            }
            LookupTable table = known(version, source, version.isSettled());
            if (version.equals(FileVersion.of(file))) {
                return table;
            }
        }
        throw new AggkitException(
                "The file keeps changing while it is read. Write it under another name, and then rename it");
    }

    private synchronized LookupTable known(Object version, Body source, boolean keeps) {
        Kept known = kept;
        if (known != null && known.version.equals(version)) {
            return known.table;
        }
        LookupTable table = index(source);
        kept = keeps ? new Kept(version, table) : null;
        return table;
    }

    private LookupTable index(Body source) {
        Object body = source.body();
        ColumnList rows = (ColumnList) pipeline.process(body instanceof Map ? Body.of(List.of(body)) : source);
        ResultHints earlier = source.reading();
        Conventions own = pipeline.plan().projection().conventions();
        if (earlier != null && !spellAlike(own, own.after(earlier.conventions()), earlier.conventions())) {
            rows.forEach(row -> Shape.of(row).forEach(row, TableReader::requireOneReading));
        }
        return lookup.index(rows);
    }

    /** The next step reads all columns by the rules of this one. */
    private static boolean spellAlike(Conventions own, Conventions inherited, Conventions earlier) {
        return Stream.of(inherited, earlier.after(own))
                .allMatch(other -> other.decimalMark() == own.decimalMark()
                        && other.dates().equals(own.dates()));
    }

    private static void requireOneReading(String column, @Nullable Object value) {
        if (value instanceof String text && READS_TWO_WAYS.matcher(text).matches()) {
            throw new AggkitException(
                    "In column " + column + ": " + Values.quote(text) + " was read by another decimalMark or"
                            + " dateFormat than this step has. Give both steps the same, or cast the column in the step that makes the table");
        }
    }
}
