package io.aggkit.camel;

import io.aggkit.operator.Definition;
import io.aggkit.operator.Operation;
import io.aggkit.operator.Option;
import io.aggkit.rows.Parallelism;
import io.aggkit.value.AggkitException;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;

/** Makes the endpoints of {@code aggkit:operation?options}. */
@Component(AggkitComponent.SCHEME)
public final class AggkitComponent extends DefaultComponent {
    static final String SCHEME = "aggkit";

    /** How many threads scan one large CSV or JSON-lines file. 0 stands for all cores. */
    @Metadata(label = "advanced", defaultValue = "0")
    private int scanThreads;

    /** SQL is taken as typed: URL decoding would change {@code a + b} and {@code n%10}. */
    @Override
    public boolean useRawUri() {
        return true;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) {
        Operation operation = Operation.named(remaining);
        AggkitEndpoint endpoint = new AggkitEndpoint(uri, this, operation);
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
}
