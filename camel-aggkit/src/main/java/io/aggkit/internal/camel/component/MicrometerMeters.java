package io.aggkit.internal.camel.component;

import io.aggkit.internal.exec.Stopwatch;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.Registry;

/** The one place that touches Micrometer, so that all else works without it. */
final class MicrometerMeters implements Figures.Meters {
    private final Set<MeterRegistry> registries;
    private final String prefix;
    private final Tags tags;
    private final List<Runnable> removals = new ArrayList<>();

    /** Micrometer refers to these only weakly. */
    private final List<Object> sources = new ArrayList<>();

    private MicrometerMeters(CamelContext context, String kind, String name) {
        Registry beans = context.getRegistry();
        // Of several, Spring gives the composite one that feeds the others.
        MeterRegistry primary = beans.findSingleByType(MeterRegistry.class);
        this.registries = primary != null ? Set.of(primary) : beans.findByType(MeterRegistry.class);
        this.prefix = "aggkit." + kind + ".";
        this.tags = Tags.of("camelContext", context.getName(), "name", name);
    }

    /** Gives what takes them out again. */
    static Runnable register(CamelContext context, String kind, String name, Figures figures) {
        MicrometerMeters meters = new MicrometerMeters(context, kind, name);
        figures.offerTo(meters);
        meters.gauge("fault", "1 while it cannot work", () -> figures.getFault() == null ? 0 : 1);
        return meters::remove;
    }

    private void remove() {
        removals.forEach(Runnable::run);
        sources.clear();
    }

    private void add(Object source, Function<MeterRegistry, Meter> register) {
        sources.add(source);
        for (MeterRegistry registry : registries) {
            Meter meter = register.apply(registry);
            removals.add(() -> registry.remove(meter));
        }
    }

    @Override
    public void counter(String name, String help, LongSupplier count) {
        add(
                count,
                FunctionCounter.builder(prefix + name, count, own -> (double) own.getAsLong())
                        .description(help)
                        .tags(tags)::register);
    }

    @Override
    public void gauge(String name, String help, DoubleSupplier value) {
        add(
                value,
                Gauge.builder(prefix + name, value, DoubleSupplier::getAsDouble)
                        .description(help)
                        .tags(tags)::register);
    }

    @Override
    public void time(String name, String help, DoubleSupplier millis) {
        add(
                millis,
                TimeGauge.builder(prefix + name, millis, TimeUnit.MILLISECONDS, DoubleSupplier::getAsDouble)
                        .description(help)
                        .tags(tags)::register);
    }

    @Override
    public void timer(String name, String help, Supplier<Stopwatch.Reading> reading) {
        add(
                reading,
                FunctionTimer.builder(
                                prefix + name,
                                reading,
                                own -> own.get().count(),
                                own -> (double) own.get().nanos(),
                                TimeUnit.NANOSECONDS)
                        .description(help)
                        .tags(tags)::register);
    }
}
