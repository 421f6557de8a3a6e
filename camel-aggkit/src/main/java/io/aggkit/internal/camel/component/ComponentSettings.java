package io.aggkit.internal.camel.component;

import java.time.Clock;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.support.DefaultComponent;
import org.jspecify.annotations.Nullable;

/** The component's options, for the parts that work with them. */
public abstract class ComponentSettings extends DefaultComponent {
    final ComponentServices services = new ComponentServices(this);

    public abstract String getDataDirectory();

    public abstract @Nullable DataSource getDataSource();

    public abstract int getCacheSize();

    public abstract Clock getClock();

    public abstract int getScanThreads();

    public abstract int getMaxMemory();

    public abstract @Nullable String getTempDirectory();

    public abstract @Nullable String getBrokers();

    public abstract int getPartitions();

    public abstract int getReplicationFactor();

    public abstract Map<String, Object> getKafkaProperties();

    public abstract boolean isTemporary();
}
