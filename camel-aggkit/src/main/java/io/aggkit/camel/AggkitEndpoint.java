package io.aggkit.camel;

import io.aggkit.internal.camel.component.ComponentServices;
import io.aggkit.internal.camel.live.ConfiguredEndpoint;
import io.aggkit.internal.camel.stream.StreamConfiguration;
import org.apache.camel.Category;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.jspecify.annotations.Nullable;

/** Group, pivot, deduplicate and cut rows into runs, with SQL expressions. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = ComponentServices.SCHEME,
        title = "Aggkit",
        syntax = "aggkit:operation:name",
        headersClass = AggkitHeaders.class,
        remote = false,
        category = Category.TRANSFORMATION)
public final class AggkitEndpoint extends ConfiguredEndpoint {
    // A scheme has one entry in Camel's catalog, so the options of streams and merges stand here too.
    @UriParam
    private final StreamConfiguration streamOptions = new StreamConfiguration();

    @UriParam
    private final MergeConfiguration mergeOptions = new MergeConfiguration();

    AggkitEndpoint(String uri, AggkitComponent component, String operation, @Nullable String name) {
        super(uri, ComponentServices.of(component), operation, name);
    }

    StreamConfiguration getStreamOptions() {
        return streamOptions;
    }

    MergeConfiguration getMergeOptions() {
        return mergeOptions;
    }
}
