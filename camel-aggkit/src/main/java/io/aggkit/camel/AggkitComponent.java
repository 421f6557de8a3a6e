package io.aggkit.camel;

import io.aggkit.AggkitException;
import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.component.ComponentSettings;
import io.aggkit.internal.camel.component.KafkaSecrets;
import io.aggkit.internal.camel.idempotent.IdempotentKeys;
import io.aggkit.internal.camel.live.LiveNames;
import io.aggkit.internal.camel.merge.MergeEndpoint;
import io.aggkit.internal.camel.rejected.RejectedEndpoint;
import io.aggkit.internal.camel.stream.EventStores;
import io.aggkit.internal.camel.stream.StreamConfiguration;
import io.aggkit.internal.camel.stream.StreamEndpoint;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.ExchangePattern;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/** Makes the endpoints of {@code aggkit:operation:name?options}, and holds what they share. */
@Component(ComponentServices.SCHEME)
public final class AggkitComponent extends ComponentSettings {

    /** How many threads work on one large body. 0 stands for all cores. */
    @Metadata(label = "advanced", defaultValue = "0")
    private int scanThreads;

    /** How many megabytes of the heap all running steps of this JVM may hold together; the rest goes to tempDirectory. 0 stands for 40% of the heap. */
    @Metadata(defaultValue = "0")
    private int maxMemory;

    /** The folder for what is past maxMemory. By default, that of java.io.tmpdir. */
    @Metadata
    private @Nullable String tempDirectory;

    /** The folder of the SQLite store. It is made when it is first needed. */
    @Metadata(defaultValue = "aggkit-data")
    private String dataDirectory = "aggkit-data";

    /** A PostgreSQL database to use as the store, in place of SQLite. It is never autowired. */
    @Metadata
    private @Nullable DataSource dataSource;

    /** For tests: a fresh store that goes with the context, in place of dataDirectory, dataSource and the topics of engine=kafka. */
    @Metadata(defaultValue = "false")
    private boolean temporary;

    /**
     * How many megabytes of the heap live state may take; the rest is on disk. 0 stands for an eighth of the heap, and
     * for up to 128 in a small one.
     */
    @Metadata(label = "advanced", defaultValue = "0")
    private int cacheSize;

    /** The clock of live aggregations, for all their times but eventTime. By default, the system's. */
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

    private final ComponentServices services = ComponentServices.of(this);

    @Override
    public void setCamelContext(CamelContext context) {
        super.setCamelContext(context);
        KafkaSecrets.keepOutOfLog(context);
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
        if (path[0].equals(AggkitEndpoint.FLUSH) || path[0].equals(AggkitEndpoint.GET)) {
            Object key = parameters.remove(AggkitEndpoint.KEY);
            if (name == null || !parameters.isEmpty() || key instanceof Collection) {
                throw new AggkitException(
                        "A " + path[0] + " takes the name of a live aggregation and no option but key: aggkit:"
                                + path[0] + ":<name>?key=<expression>");
            }
            AggkitEndpoint endpoint = new AggkitEndpoint(uri, this, path[0], name);
            endpoint.setKey(Objects.toString(key, null));
            return endpoint;
        }
        if (path[0].equals(RejectedEndpoint.OPERATION)) {
            return new RejectedEndpoint(uri, services, name, parameters);
        }
        if (path[0].equals(StreamEndpoint.OPERATION)) {
            return new StreamEndpoint(uri, services, name, StreamConfiguration.of(getCamelContext(), parameters));
        }
        if (path[0].equals(MergeEndpoint.OPERATION)) {
            Merge merge = MergeConfiguration.of(getCamelContext(), parameters).getDefinition();
            return new MergeEndpoint(uri, services, name, merge == null ? null : merge.definition());
        }
        Operation operation = Operation.named(path[0]);
        AggkitEndpoint endpoint = new AggkitEndpoint(uri, this, operation.toString(), name);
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
        return Definition.of(operation).with(option, value.toString()).text(option);
    }

    /**
     * Flushes one live aggregation that has a consumer and groups to give, the earliest of a chain first. Call it until
     * it returns false to flush them all.
     */
    public boolean flushNext() {
        return LiveNames.of(services).flushNext();
    }

    /**
     * For tests with {@code temporary=true}: moves the clock forward. It returns when the groups that fall due meanwhile have been
     * through their routes.
     */
    public void advanceClock(Duration span) {
        if (span.isNegative()) {
            throw new AggkitException("The clock moves only forward, not by " + span);
        }
        LiveNames.of(services).advanceClock(span.toMillis());
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        services.start();
    }

    @Override
    protected void doStop() throws Exception {
        services.stop(() -> {
            try {
                LiveNames.of(services).close();
                IdempotentKeys.closeAll(services);
            } finally {
                EventStores.of(services).close();
            }
        });
        super.doStop();
    }

    @Override
    public String getDataDirectory() {
        return dataDirectory;
    }

    public void setDataDirectory(String dataDirectory) {
        this.dataDirectory = dataDirectory;
    }

    @Override
    public @Nullable DataSource getDataSource() {
        return dataSource;
    }

    public void setDataSource(@Nullable DataSource dataSource) {
        this.dataSource = dataSource;
    }

    @Override
    public boolean isTemporary() {
        return temporary;
    }

    public void setTemporary(boolean temporary) {
        this.temporary = temporary;
    }

    @Override
    public int getCacheSize() {
        return cacheSize;
    }

    public void setCacheSize(int cacheSize) {
        if (cacheSize < 0) {
            throw new AggkitException("Option cacheSize takes a whole number of megabytes from 0, not " + cacheSize);
        }
        this.cacheSize = cacheSize;
    }

    @Override
    public Clock getClock() {
        return clock;
    }

    public void setClock(Clock clock) {
        this.clock = clock;
    }

    @Override
    public int getScanThreads() {
        return scanThreads;
    }

    public void setScanThreads(int scanThreads) {
        if (scanThreads < 0) {
            throw new AggkitException("Option scanThreads takes a whole number from 0, not " + scanThreads);
        }
        this.scanThreads = scanThreads;
    }

    @Override
    public int getMaxMemory() {
        return maxMemory;
    }

    public void setMaxMemory(int maxMemory) {
        if (maxMemory < 0) {
            throw new AggkitException("Option maxMemory takes a number of megabytes from 0, not " + maxMemory);
        }
        this.maxMemory = maxMemory;
    }

    @Override
    public @Nullable String getTempDirectory() {
        return tempDirectory;
    }

    public void setTempDirectory(@Nullable String tempDirectory) {
        this.tempDirectory = tempDirectory;
    }

    @Override
    public @Nullable String getBrokers() {
        return brokers;
    }

    public void setBrokers(@Nullable String brokers) {
        this.brokers = brokers;
    }

    @Override
    public int getPartitions() {
        return partitions;
    }

    public void setPartitions(int partitions) {
        this.partitions = partitions;
    }

    @Override
    public int getReplicationFactor() {
        return replicationFactor;
    }

    public void setReplicationFactor(int replicationFactor) {
        this.replicationFactor = replicationFactor;
    }

    @Override
    public Map<String, Object> getKafkaProperties() {
        return kafkaProperties;
    }

    public void setKafkaProperties(Map<String, Object> kafkaProperties) {
        this.kafkaProperties = kafkaProperties;
    }
}
