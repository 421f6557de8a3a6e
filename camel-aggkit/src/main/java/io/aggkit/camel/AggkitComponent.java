package io.aggkit.camel;

import io.aggkit.identity.RejectedRows;
import io.aggkit.identity.StoredRejectedRows;
import io.aggkit.lineage.Lineage;
import io.aggkit.live.LiveEngine;
import io.aggkit.live.LocalEngine;
import io.aggkit.operator.Definition;
import io.aggkit.operator.LivePlan;
import io.aggkit.operator.Operation;
import io.aggkit.operator.Option;
import io.aggkit.rows.Parallelism;
import io.aggkit.rows.Pipeline;
import io.aggkit.store.Database;
import io.aggkit.value.AggkitException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.ExchangePattern;
import org.apache.camel.ExtendedCamelContext;
import org.apache.camel.Route;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;

/** Makes the endpoints of {@code aggkit:operation:name?options}, and holds what they share. */
@Component(AggkitComponent.SCHEME)
public final class AggkitComponent extends DefaultComponent {
    static final String SCHEME = "aggkit";

    /** How the names of Kafka's secret settings end in {@code kafkaProperties[name]}. */
    private static final String KAFKA_SECRETS = "config],password],passphrase],secret],key],chain],certificates]";

    /** How many threads scan one large CSV or JSON-lines file. 0 stands for all cores. */
    @Metadata(label = "advanced", defaultValue = "0")
    private int scanThreads;

    /** The folder of the SQLite store. It is made when it is first needed. */
    @Metadata(defaultValue = "aggkit-data")
    private String dataDirectory = "aggkit-data";

    /** A PostgreSQL database to use as the store, in place of SQLite. It is never autowired. */
    @Metadata
    private @Nullable DataSource dataSource;

    /** The clock of completionTimeout, maxAge and idRetention. By default, the system's. */
    @Metadata(label = "advanced")
    private Clock clock = Clock.systemUTC();

    /** The Kafka brokers of engine=kafka, as host:port, separated by commas. */
    @Metadata(label = "kafka")
    private @Nullable String brokers;

    /** How many partitions the topics of a new name get. No more instances than that can share its work. */
    @Metadata(label = "kafka", defaultValue = "12")
    private int partitions = 12;

    /** How many replicas the topics of a new name get. -1 stands for the brokers' default. */
    @Metadata(label = "kafka", defaultValue = "-1")
    private int replicationFactor = -1;

    /** Further settings of Kafka's clients and of Kafka Streams, security among them. */
    @Metadata(label = "kafka", secret = true)
    private Map<String, Object> kafkaProperties = new HashMap<>();

    private final LiveNames liveNames = new LiveNames(this);
    private final Map<String, IdempotentKeys> idempotentKeys = new ConcurrentHashMap<>();
    private final EventStores eventStores = new EventStores(this);
    private @Nullable Database database;
    private volatile @Nullable Lineage lineage;
    private volatile boolean closed;

    /** Camel Main logs each option unless it knows what follows the last dot as a secret, and the bracket hides that. */
    @Override
    public void setCamelContext(CamelContext context) {
        super.setCamelContext(context);
        ExtendedCamelContext extension = context.getCamelContextExtension();
        String known = extension.getAdditionalSensitiveKeywords();
        if (known == null || !known.contains(KAFKA_SECRETS)) {
            extension.setAdditionalSensitiveKeywords(known == null ? KAFKA_SECRETS : known + "," + KAFKA_SECRETS);
        }
    }

    /** SQL is taken as typed: URL decoding would change {@code a + b} and {@code n%10}. */
    @Override
    public boolean useRawUri() {
        return true;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) {
        // Camel's own binding of these knows only one class of endpoint.
        ExchangePattern pattern = getAndRemoveParameter(parameters, "exchangePattern", ExchangePattern.class);
        ExceptionHandler handler =
                resolveAndRemoveReferenceParameter(parameters, "exceptionHandler", ExceptionHandler.class);
        DefaultEndpoint endpoint = endpointOf(uri, remaining, parameters);
        if (pattern != null) {
            endpoint.setExchangePattern(pattern);
        }
        if (handler != null) {
            endpoint.setExceptionHandler(handler);
        }
        return endpoint;
    }

    private DefaultEndpoint endpointOf(String uri, String remaining, Map<String, Object> parameters) {
        String[] path = remaining.split(":", 2);
        String name = path.length > 1 ? path[1] : null;
        if (path[0].equals(AggkitEndpoint.FLUSH)) {
            if (name == null || !parameters.isEmpty()) {
                throw new AggkitException(
                        "A flush takes the name of a live aggregation and no options: aggkit:flush:<name>");
            }
            return new AggkitEndpoint(uri, this, null, name);
        }
        if (path[0].equals(RejectedEndpoint.OPERATION)) {
            return new RejectedEndpoint(uri, this, name, parameters);
        }
        if (path[0].equals(StreamEndpoint.OPERATION)) {
            return new StreamEndpoint(uri, this, name, StreamConfiguration.of(getCamelContext(), parameters));
        }
        if (path[0].equals(MergeEndpoint.OPERATION)) {
            Merge merge = MergeConfiguration.of(getCamelContext(), parameters).getDefinition();
            return new MergeEndpoint(uri, this, name, merge);
        }
        Operation operation = Operation.named(path[0]);
        AggkitEndpoint endpoint = new AggkitEndpoint(uri, this, operation, name);
        // Camel's own binding would take a value that starts with # for a bean.
        parameters.forEach((key, value) -> Objects.requireNonNull(getEndpointPropertyConfigurer())
                .configure(getCamelContext(), endpoint, key, checked(operation, key, value), false));
        parameters.clear();
        return endpoint;
    }

    private static String checked(Operation operation, String key, Object value) {
        Option option = Option.named(key, operation);
        if (value instanceof Collection) {
            throw new AggkitException("Option " + option + " is given twice");
        }
        return Definition.of(operation).with(option, value.toString()).text(option, "");
    }

    EventStores eventStores() {
        return eventStores;
    }

    /** Has the routes followed from the first call on. */
    Lineage lineage() {
        Lineage known = lineage;
        if (known == null) {
            known = Lineage.install(getCamelContext(), liveNames::localEngines);
            lineage = known;
            getCamelContext().addLifecycleStrategy(new LifecycleStrategySupport() {
                @Override
                public void onRoutesRemove(Collection<Route> routes) {
                    if (!getCamelContext().isStopping()) {
                        liveNames.withdraw(routes);
                    }
                }
            });
        }
        return known;
    }

    /** Where the rejected rows of a name wait. A live aggregation may share its name with a stream or a merge. */
    List<RejectedRows> rejectedRows(String name) {
        LiveEngine engine = liveNames.engineOf(name);
        if (engine == null) {
            return hasStore() ? List.of(storedRejectedRows(name)) : List.of();
        }
        return engine.rejected() instanceof StoredRejectedRows || !hasStore()
                ? List.of(engine.rejected())
                : List.of(engine.rejected(), storedRejectedRows(name));
    }

    private RejectedRows storedRejectedRows(String name) {
        return eventStores
                .recordsOf(RejectedEndpoint.OPERATION + ":" + name, name)
                .rejected();
    }

    LiveNames liveNames() {
        return liveNames;
    }

    LiveEngine newEngine(String name, LivePlan plan, Pipeline pipeline) {
        requireRunning();
        if (plan.plan().definition().text(Option.ENGINE, "").equals("kafka")) {
            plan.requirePartitionable();
            return KafkaEngines.start(name, plan, pipeline, this);
        }
        boolean inMemory = RunningAggregation.isInMemory(plan.plan().definition());
        return new LocalEngine(name, plan, pipeline, inMemory ? null : database(), clock);
    }

    /** The store, which everything in this component shares. */
    synchronized Database database() {
        requireRunning();
        if (database == null) {
            database = dataSource != null ? Database.postgres(dataSource) : Database.sqlite(Path.of(dataDirectory));
        }
        return database;
    }

    /** Whether there is one, or it would have to be made. */
    boolean hasStore() {
        return dataSource != null || Database.isSqliteIn(Path.of(dataDirectory));
    }

    IdempotentKeys idempotentKeys(IdempotentKeys.Settings settings) {
        Database store = database();
        return idempotentKeys.computeIfAbsent(settings.name(), name -> new IdempotentKeys(settings, store, clock));
    }

    private void requireRunning() {
        if (closed) {
            throw new AggkitException("The aggkit component is stopped");
        }
    }

    /**
     * Flushes one live aggregation that has a consumer and groups to give, the earliest of a chain first. Call it until
     * it returns false to flush them all.
     */
    public boolean flushNext() {
        return liveNames.flushNext();
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        closed = false;
    }

    @Override
    protected void doStop() throws Exception {
        closed = true;
        try {
            if (lineage != null) {
                lineage.failedFiles().forgetAll();
            }
            liveNames.close();
            idempotentKeys.values().forEach(IdempotentKeys::close);
        } finally {
            idempotentKeys.clear();
            eventStores.close();
            closeDatabase();
        }
        super.doStop();
    }

    private synchronized void closeDatabase() {
        if (database != null) {
            database.close();
            database = null;
        }
    }

    public String getDataDirectory() {
        return dataDirectory;
    }

    public void setDataDirectory(String dataDirectory) {
        this.dataDirectory = dataDirectory;
    }

    public @Nullable DataSource getDataSource() {
        return dataSource;
    }

    public void setDataSource(@Nullable DataSource dataSource) {
        this.dataSource = dataSource;
    }

    public Clock getClock() {
        return clock;
    }

    public void setClock(Clock clock) {
        this.clock = clock;
    }

    Parallelism parallelism() {
        return scanThreads == 0 ? Parallelism.allCores() : Parallelism.of(scanThreads);
    }

    public int getScanThreads() {
        return scanThreads;
    }

    public void setScanThreads(int scanThreads) {
        if (scanThreads < 0) {
            throw new AggkitException("Option scanThreads takes a whole number from 0, not " + scanThreads);
        }
        this.scanThreads = scanThreads;
    }

    public @Nullable String getBrokers() {
        return brokers;
    }

    public void setBrokers(@Nullable String brokers) {
        this.brokers = brokers;
    }

    public int getPartitions() {
        return partitions;
    }

    public void setPartitions(int partitions) {
        this.partitions = partitions;
    }

    public int getReplicationFactor() {
        return replicationFactor;
    }

    public void setReplicationFactor(int replicationFactor) {
        this.replicationFactor = replicationFactor;
    }

    public Map<String, Object> getKafkaProperties() {
        return kafkaProperties;
    }

    public void setKafkaProperties(Map<String, Object> kafkaProperties) {
        this.kafkaProperties = kafkaProperties;
    }
}
