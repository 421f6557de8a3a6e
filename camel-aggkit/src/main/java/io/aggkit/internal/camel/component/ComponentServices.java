package io.aggkit.internal.camel.component;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.lineage.LineageTracker;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.identity.FileReceiver;
import io.aggkit.internal.spill.MemoryBudget;
import io.aggkit.internal.state.StateCache;
import io.aggkit.internal.store.Database;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** What all endpoints of one component share. */
public final class ComponentServices {
    public static final String SCHEME = "aggkit";

    private final ComponentSettings settings;
    private final Map<Class<?>, Object> parts = new ConcurrentHashMap<>();
    private final Set<FileReceiver> fileReceivers = ConcurrentHashMap.newKeySet();
    private @Nullable Database database;
    private volatile @Nullable LineageTracker tracker;
    private volatile boolean stopped;

    ComponentServices(ComponentSettings settings) {
        this.settings = settings;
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
            DataSource server = settings.getDataSource();
            database =
                    server != null ? Database.postgres(server) : Database.sqlite(Path.of(settings.getDataDirectory()));
        }
        return database;
    }

    /** Whether there is one, or it would have to be made. */
    public boolean hasStore() {
        return settings.getDataSource() != null || Database.isSqliteIn(Path.of(settings.getDataDirectory()));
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
    }
}
