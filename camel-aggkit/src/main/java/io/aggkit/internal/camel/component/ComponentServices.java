package io.aggkit.internal.camel.component;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.lineage.LineageTracker;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.identity.FileReceiver;
import io.aggkit.internal.spill.MemoryBudget;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.store.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** What all endpoints of one component share. */
public final class ComponentServices {
    public static final String SCHEME = "aggkit";

    private final ComponentSettings settings;
    private final Map<Class<?>, Object> parts = new ConcurrentHashMap<>();
    private final Set<FileReceiver> fileReceivers = ConcurrentHashMap.newKeySet();
    private final MovableClock time;
    private @Nullable Database database;
    private @Nullable Path temporaryFolder;
    private volatile @Nullable LineageTracker tracker;
    private volatile boolean stopped;

    ComponentServices(ComponentSettings settings) {
        this.settings = settings;
        this.time = new MovableClock(settings::getClock);
    }

    public static ComponentServices of(ComponentSettings component) {
        return component.services;
    }

    public static ComponentServices of(CamelContext context) {
        return of(context.getComponent(SCHEME, ComponentSettings.class));
    }

    public ComponentSettings settings() {
        return settings;
    }

    public CamelContext context() {
        return settings.getCamelContext();
    }

    /** The component's one object of this type, which is made when it is first needed. */
    public <T> T part(Class<T> type, Function<ComponentServices, T> make) {
        return type.cast(parts.computeIfAbsent(type, first -> make.apply(this)));
    }

    public Parallelism parallelism() {
        Parallelism threads =
                settings.getScanThreads() == 0 ? Parallelism.allCores() : Parallelism.of(settings.getScanThreads());
        return threads.with(MemoryBudget.of(settings.getMaxMemory(), settings.getTempDirectory()));
    }

    public Clock clock() {
        return time.withZone(ZoneOffset.UTC);
    }

    /** For a test. */
    public MovableClock movableClock() {
        if (!settings.isTemporary()) {
            throw new AggkitException("The clock moves only with temporary=true, since a store keeps its time");
        }
        return time;
    }

    /** Null where the store is SQLite. */
    public @Nullable DataSource dataSource() {
        return settings.isTemporary() ? null : settings.getDataSource();
    }

    public StateCache cache() {
        return part(StateCache.class, own -> new StateCache((long) settings.getCacheSize() << 20));
    }

    /** Has the routes followed from the first call on. */
    public LineageTracker lineage() {
        LineageTracker known = tracker != null ? tracker : LineageTracker.install(context(), () -> fileReceivers);
        tracker = known;
        return known;
    }

    /** Those that can be told of any file at no cost. */
    public Set<FileReceiver> fileReceivers() {
        return fileReceivers;
    }

    public synchronized Database database() {
        requireRunning();
        if (database == null) {
            DataSource server = dataSource();
            database = server != null
                    ? Database.postgres(server)
                    : Database.sqlite(
                            settings.isTemporary() ? newTemporaryFolder() : Path.of(settings.getDataDirectory()));
        }
        return database;
    }

    private Path newTemporaryFolder() {
        try {
            temporaryFolder = Files.createTempDirectory(
                    Files.createDirectories(parallelism().memory().directory()), "aggkit-store");
            return temporaryFolder;
        } catch (IOException e) {
            throw new AggkitException("The folder of the temporary store cannot be made: " + e, e);
        }
    }

    /** Whether there is one, or it would have to be made. */
    public synchronized boolean hasStore() {
        return settings.isTemporary()
                ? database != null
                : dataSource() != null || Database.isSqliteIn(Path.of(settings.getDataDirectory()));
    }

    public void requireRunning() {
        if (stopped) {
            throw new AggkitException("The aggkit component is stopped");
        }
    }

    public void start() {
        stopped = false;
    }

    /** @param closeParts runs while the store is still open */
    public void stop(Runnable closeParts) {
        stopped = true;
        try {
            if (tracker != null) {
                tracker.failedFiles().forgetAll();
            }
            closeParts.run();
        } finally {
            closeDatabase();
        }
    }

    private synchronized void closeDatabase() {
        if (database != null) {
            database.close();
            database = null;
        }
        if (temporaryFolder != null) {
            FileUtils.deleteQuietly(temporaryFolder.toFile());
            temporaryFolder = null;
        }
    }
}
