package io.aggkit.internal.body;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.SourceFile;
import io.aggkit.internal.format.OutputColumns;
import io.aggkit.internal.format.Scan;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.input.InputCheck;
import io.aggkit.internal.input.Projection;
import io.aggkit.internal.plan.WorkAhead;
import io.aggkit.internal.stage.InputBatch;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.OpeningRows;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** The rows of many files. Each is opened in its turn, and read as it would be alone. */
final class FilesScan implements Scan {
    private final FileList files;
    private final Iterator<FileList.Member> waiting;
    private final BodyReader bodies;
    private final WorkAhead ahead;
    private final Projection projection;
    private final Map<String, String> columns = new LinkedHashMap<>();
    private final ConcurrentMap<String, String> spellings = new ConcurrentHashMap<>();
    private @Nullable OpenFile current;
    private @Nullable String name;
    private long rows;

    private record OpenFile(Scan scan, InputCheck check, OpeningRows opening, long rowsBefore) {}

    /** @param projection its opening rows learn what all files prove, for whatever reads their texts later */
    FilesScan(FileList files, BodyReader bodies, Projection projection, long rowsBefore, WorkAhead ahead) {
        this.ahead = ahead;
        this.files = files;
        this.waiting = files.members().iterator();
        this.bodies = bodies;
        this.projection = projection;
        this.rows = rowsBefore;
        projection.conventions().opening().ready();
    }

    @Override
    public @Nullable InputBatch next() {
        try {
            InputBatch batch = null;
            while (batch == null && (current != null || waiting.hasNext())) {
                if (current == null) {
                    open(waiting.next());
                } else {
                    batch = nextOf(current);
                }
            }
            return batch;
        } catch (AggkitException e) {
            throw e.inFile(name);
        }
    }

    private void open(FileList.Member member) {
        name = files.nameOf(member);
        Body file = member.content().get();
        Path local = FileList.pathOf(file.body());
        if (local == null || !Folders.isEmptyFile(local)) {
            OpeningRows opening = new OpeningRows(projection.names(), null);
            Projection own =
                    projection.with(projection.conventions().with(opening)).of(new SourceFile(name, rows, spellings));
            Scan scan = bodies.openFile(file, own, rows, ahead);
            current = new OpenFile(scan, InputCheck.ofRows(projection.inputs()), opening, rows);
            scan.columns().forEach(column -> columns.putIfAbsent(Names.loose(column), column));
        }
    }

    private @Nullable InputBatch nextOf(OpenFile file) {
        InputBatch batch = file.scan.next();
        if (batch == null) {
            close();
            file.check.requireColumns();
            return null;
        }
        if (rows == file.rowsBefore && batch.input().size() > 0) {
            Set<String> names = new HashSet<>(projection.names());
            names.addAll(OutputColumns.of(file.opening.wholeRows()));
            projection.conventions().opening().addFile(file.opening, names, file.check.crossesRows());
        }
        file.check.addColumns(batch.input());
        rows += batch.input().size();
        return batch;
    }

    @Override
    public List<String> columns() {
        return List.copyOf(columns.values());
    }

    @Override
    public boolean mayWiden() {
        return true;
    }

    @Override
    public void close() {
        OpenFile file = current;
        current = null;
        if (file != null) {
            file.scan.close();
        }
    }
}
