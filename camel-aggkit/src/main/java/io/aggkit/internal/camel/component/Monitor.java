package io.aggkit.internal.camel.component;

import io.aggkit.AggkitException;
import io.aggkit.internal.object.Shape;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.health.HealthCheckResultBuilder;
import org.apache.camel.spi.ManagementAgent;

/** Shows the figures of one name as a health check and, where the context has JMX or Micrometer, as an MBean and as meters. */
public final class Monitor implements HealthCheck, AutoCloseable {

    private static final boolean HAS_MICROMETER =
            Monitor.class.getResource("/io/micrometer/core/instrument/MeterRegistry.class") != null;

    private final CamelContext context;
    private final String kind;
    private final String name;
    private final Figures figures;
    private Runnable removeMeters = () -> {};
    private volatile boolean enabled = true;

    private Monitor(CamelContext context, String kind, String name, Figures figures) {
        this.context = context;
        this.kind = kind;
        this.name = name;
        this.figures = figures;
    }

    public static Monitor open(CamelContext context, String kind, String name, Figures figures) {
        Monitor monitor = new Monitor(context, kind, name, figures);
        monitor.setShown(true);
        if (HAS_MICROMETER) {
            monitor.removeMeters = MicrometerMeters.register(context, kind, name, figures);
        }
        return monitor;
    }

    @Override
    public void close() {
        removeMeters.run();
        setShown(false);
    }

    private void setShown(boolean shown) {
        HealthCheckRegistry registry = HealthCheckRegistry.get(context);
        if (registry != null && shown) {
            registry.register(this);
        } else if (registry != null) {
            registry.unregister(this);
        }
        ManagementAgent agent = context.getManagementStrategy().getManagementAgent();
        try {
            if (agent != null && shown) {
                agent.register(figures, objectName(agent));
            } else if (agent != null) {
                agent.unregister(objectName(agent));
            }
        } catch (JMException e) {
            throw new AggkitException("JMX refuses " + getId() + ": " + e.getMessage(), e);
        }
    }

    private ObjectName objectName(ManagementAgent agent) throws JMException {
        return new ObjectName(agent.getMBeanObjectDomainName() + ":context="
                + Objects.requireNonNullElse(context.getManagementName(), context.getName()) + ",type=aggkit-" + kind
                + ",name=" + ObjectName.quote(name));
    }

    @Override
    public Result call(Map<String, Object> options) {
        HealthCheckResultBuilder result = HealthCheckResultBuilder.on(this);
        if (!enabled) {
            return result.unknown().detail(CHECK_ENABLED, false).build();
        }
        Map<String, Object> details = new TreeMap<>();
        Shape.of(figures).forEach(figures, (figure, value) -> details.compute(figure, (same, absent) -> value));
        Object fault = details.get("fault");
        result.details(details);
        return (fault == null ? result.up() : result.down().message(fault.toString())).build();
    }

    /** A restart does not bring a store back. */
    @Override
    public boolean isLiveness() {
        return false;
    }

    @Override
    public String getId() {
        return "aggkit-" + kind + ":" + name;
    }

    @Override
    public String getGroup() {
        return "aggkit";
    }

    @Override
    public boolean isEnabled() {
        return enabled;
    }

    @Override
    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }
}
